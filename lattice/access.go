package lattice

import "github.com/swath-ecs/swath/scheduler"

// An Access gives a step the cells of a field that it has declared.
type Access[T any] struct {
	field    *Field[T]
	contents *contents[T]
}

// Reads declares that a step reads f.
func Reads[T any](s *scheduler.Setup, f *Field[T]) Access[T] {
	return Access[T]{f, scheduler.ReadsResource(s, f.resource)}
}

// Writes declares that a task or a [Sweep] reads and writes f. A transaction
// uses f itself, since it cannot roll back writes through the result.
func Writes[T any](s *scheduler.Setup, f *Field[T]) Access[T] {
	return Access[T]{f, scheduler.WritesResource(s, f.resource)}
}

// All returns all cells. The slice lasts until the step returns.
func (a Access[T]) All() []T { return a.field.cellsOf(a.contents) }

// In returns the cells of one line. It panics unless the field has the sweep's shape.
func (a Access[T]) In(line *Line) []T {
	if err := line.sweep.checkField(a.field.Type(), a.field.shape); err != nil {
		panic(err.Error())
	}
	end := int(line.first) + a.field.shape.Width
	return a.All()[line.first:end:end]
}

// Table is a [scheduler.Input] that gives an entity's kernel all cells as a slice.
func (f *Field[T]) Table(s *scheduler.Setup) func(scheduler.Tile) []T {
	access := Reads(s, f)
	return func(scheduler.Tile) []T { return access.All() }
}
