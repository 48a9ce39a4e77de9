package scheduler

// A Workspace is temporary memory whose size does not depend on the tile's.
type Workspace[T any] struct {
	perWorker *[]*T
	owner     *system
}

// NewWorkspace declares a T for each worker, which create makes. Unlike [Scratch], it does not limit the size of tiles.
func NewWorkspace[T any](s *Setup, create func() *T) Workspace[T] {
	w := Workspace[T]{new([]*T), s.system()}
	w.owner.hooks.grow = append(w.owner.hooks.grow, func(workers, _ int) {
		for len(*w.perWorker) < workers {
			*w.perWorker = append(*w.perWorker, create())
		}
	})
	return w
}

// In returns the memory for a tile or task. It holds leftovers from others, on which no result may depend.
func (w Workspace[T]) In(at Context) *T { return (*w.perWorker)[placeOf(at, w.owner).index] }
