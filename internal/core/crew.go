package core

// A Crew is the workers of the scheduler whose frame is in progress.
type Crew interface {
	// Parts returns how many parts a chore is best cut into, if it takes one worker about that many nanoseconds.
	Parts(nanoseconds int) int
	// Spread calls chore with each number below parts, on any workers, and waits for them all.
	Spread(parts int, chore func(part int))
}

// SetCrew lends the world workers, or none, and returns those that it had.
func (w *World) SetCrew(c Crew) (outer Crew) {
	outer, w.crew = w.crew, c
	return outer
}

// Parts is [Crew.Parts], which is 1 outside a frame. No result may depend on it.
func (w *World) Parts(nanoseconds int) int {
	if w.crew == nil {
		return 1
	}
	return w.crew.Parts(nanoseconds)
}

// Spread is [Crew.Spread]. To allocate nothing, keep the chore in a field.
func (w *World) Spread(parts int, chore func(part int)) {
	if w.crew != nil && parts > 1 {
		w.crew.Spread(parts, chore)
		return
	}
	for part := range parts {
		chore(part)
	}
}
