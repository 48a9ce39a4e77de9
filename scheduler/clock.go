package scheduler

import "github.com/swath-ecs/swath/store"

// Clock is the resource in which a world keeps its place in time.
type Clock struct {
	Frame uint64  // the number of frames completed
	Dt    float64 // the time step of the frame in progress, or of the last one
}

// ClockOf returns the clock of w. It does not count towards the checksum.
func ClockOf(w *store.World) store.Resource[Clock] {
	return store.RegisterResource(w, "swath.clock", Clock{}, store.Transient())
}
