// Package pagelog provides append-only logs that share their memory.
//
// Parallel work fills several logs in shares that change from frame to frame.
// Growing each on its own would allocate whenever one log beat its own record.
// Drawing pages from one pool allocates only when the total does.
package pagelog

import (
	"reflect"
	"sync"

	"github.com/swath-ecs/swath/internal/core"
)

const pageBytes = 2048

type page[T any] struct {
	items []T
	next  *page[T]
}

// Set is a row of logs over one pool of pages. Each log may be written by a
// different goroutine. The zero Set has no logs.
type Set[T any] struct {
	logs     []Log[T]
	pageSize int

	mu   sync.Mutex // guards free and made
	free *page[T]
	made int
}

// Log is a sequence of items.
type Log[T any] struct {
	tail        []T // the last page's items
	first, last *page[T]
	set         *Set[T]
	earlier     int      // the items before tail
	_           [72]byte // keeps neighbouring logs off each other's cache lines
}

// Grow adds logs until there are that many. Earlier results of Log go stale.
func (s *Set[T]) Grow(logs int) {
	s.pageSize = max(1, pageBytes/max(1, int(reflect.TypeFor[T]().Size())))
	for len(s.logs) < logs {
		s.logs = append(s.logs, Log[T]{set: s})
	}
}

// Len returns the number of logs.
func (s *Set[T]) Len() int { return len(s.logs) }

// Log returns log i.
func (s *Set[T]) Log(i int) *Log[T] { return &s.logs[i] }

// Reset empties the logs, and stocks enough pages to hold as many items again
// however they are shared out.
func (s *Set[T]) Reset() {
	items := 0
	for i := range s.logs {
		l := &s.logs[i]
		if l.first == nil {
			continue
		}
		l.last.items = l.tail
		for p := l.first; p != nil; p = p.next {
			clear(p.items)
			items += s.pageSize
		}
		items -= s.pageSize - len(l.tail)
		l.last.next, s.free = s.free, l.first
		l.tail, l.first, l.last, l.earlier = nil, nil, nil, 0
	}
	if needed := items/s.pageSize + len(s.logs); items > 0 && s.made < needed {
		s.stock(needed + needed/8 - s.made)
	}
}

// stock adds n free pages.
func (s *Set[T]) stock(n int) {
	pages, items := make([]page[T], n), make([]T, n*s.pageSize)
	for i := range pages {
		pages[i] = page[T]{items[i*s.pageSize:][:0:s.pageSize], s.free}
		s.free = &pages[i]
	}
	s.made += n
}

func (s *Set[T]) take() *page[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.free == nil {
		s.stock(1 + s.made/4)
	}
	p := s.free
	s.free, p.next = p.next, nil
	return p
}

// Extend appends n adjacent zero items and returns them. They must fit a page.
func (l *Log[T]) Extend(n int) []T {
	if len(l.tail)+n > cap(l.tail) {
		l.turnPage()
	}
	l.tail = l.tail[:len(l.tail)+n]
	return l.tail[len(l.tail)-n:]
}

// Push appends one item.
func (l *Log[T]) Push(item T) {
	core.Inline(func() struct{} {
		if len(l.tail) == cap(l.tail) {
			l.turnPage()
		}
		l.tail = l.tail[:len(l.tail)+1]
		l.tail[len(l.tail)-1] = item
		return struct{}{}
	})
}

// Append appends the items, which need not stay adjacent.
func (l *Log[T]) Append(items []T) {
	for len(items) > 0 {
		if len(l.tail) == cap(l.tail) {
			l.turnPage()
		}
		n := copy(l.tail[len(l.tail):cap(l.tail)], items)
		l.tail, items = l.tail[:len(l.tail)+n], items[n:]
	}
}

// Len returns the number of items.
func (l *Log[T]) Len() int { return l.earlier + len(l.tail) }

// Empty reports whether the log has no items.
func (l *Log[T]) Empty() bool { return l.first == nil }

//go:noinline
func (l *Log[T]) turnPage() {
	p := l.set.take()
	if l.first == nil {
		l.first = p
	} else {
		l.last.items, l.last.next = l.tail, p
	}
	l.earlier += len(l.tail)
	l.last, l.tail = p, p.items[:0]
}

// Reader walks a log that is no longer being written.
type Reader[T any] struct {
	rest []T
	next *page[T]
}

// Reader returns a reader at the start of l.
func (l *Log[T]) Reader() Reader[T] {
	if l.last != nil {
		l.last.items = l.tail
	}
	return Reader[T]{next: l.first}
}

// More reports whether any item is left.
func (r *Reader[T]) More() bool { return len(r.rest) > 0 || r.next != nil }

// Page returns what is left of the page that holds the next item, if any.
func (r *Reader[T]) Page() []T {
	if len(r.rest) == 0 && r.next != nil {
		return r.next.items
	}
	return r.rest
}

// Next returns the next n items, which were appended together.
func (r *Reader[T]) Next(n int) []T {
	if len(r.rest) == 0 {
		r.rest, r.next = r.next.items, r.next.next
	}
	items := r.rest[:n]
	r.rest = r.rest[n:]
	return items
}

// Pages yields the items of every log in order, a page at a time.
func (s *Set[T]) Pages(yield func([]T) bool) {
	for i := range s.logs {
		for p := s.logs[i].Reader().next; p != nil; p = p.next {
			if !yield(p.items) {
				return
			}
		}
	}
}
