package pagelog

import "sync/atomic"

// A shelf is a stack of free pages, from which several goroutines may take at
// once. No page returns to a shelf while they do, which is why that needs no lock.
type shelf[T any] struct{ top atomic.Pointer[page[T]] }

// take returns the top page, or nil if there is none.
func (s *shelf[T]) take() *page[T] {
	for {
		if p := s.top.Load(); p == nil || s.top.CompareAndSwap(p, p.below) {
			return p
		}
	}
}

// moveTo puts all the pages on another shelf. No one may be taking from either.
func (s *shelf[T]) moveTo(other *shelf[T]) {
	top := s.top.Load()
	if top == nil {
		return
	}
	bottom := top
	for bottom.below != nil {
		bottom = bottom.below
	}
	bottom.below = other.top.Load()
	other.top.Store(top)
	s.top.Store(nil)
}
