package scheduler

import (
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/store"
)

// An Input is where a compiled kernel's system finds a value or slice
// parameter. It declares what it reads, as Create does, and returns a function
// that is called for each tile, from several goroutines at once.
type Input[T any] func(*Setup) func(Tile) T

// Dt is the [Input] of the time step.
func Dt[F kernels.Float](*Setup) func(Tile) F {
	return func(t Tile) F { return F(t.Dt()) }
}

// Const returns the [Input] of a value that never changes.
func Const[T any](value T) Input[T] {
	return func(*Setup) func(Tile) T {
		return func(Tile) T { return value }
	}
}

// ValueOf returns the [Input] of a resource.
func ValueOf[T any](r store.Resource[T]) Input[T] {
	return func(s *Setup) func(Tile) T {
		reader := ReadsResource(s, r)
		return func(Tile) T { return *reader }
	}
}
