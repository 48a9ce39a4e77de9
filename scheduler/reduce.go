package scheduler

import (
	"fmt"
	"reflect"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler/internal/pagelog"
	"github.com/swath-ecs/swath/store"
)

// spanRows is the number of rows that share a partial result. Work is never
// split inside a span, so rounding does not depend on workers. Changing it
// changes users' results.
const spanRows = 16 * core.BlockRows

// A Reducer lets tiles contribute to one result.
type Reducer[T any] struct{ r *reduction[T] }

type reduction[T any] struct {
	owner *system
	start T
	parts *pagelog.Set[T]
	open  []openPart[T] // per job
}

type openPart[T any] struct {
	table *core.Table
	span  int
	part  *T
	_     [104]byte // keeps jobs off each other's cache lines
}

// Reduces declares that a tile step computes the resource r afresh each frame.
//
// Every 1,024 rows of a table have a partial result, which begins as a copy of
// start. When the step has run, r becomes start with each partial result merged
// into it in row order. The step's tiles are single blocks, so even a sum of
// floats has the same bits however the frame is run.
//
// Merging start must change nothing, as with zero for a sum. It is copied by
// assignment, so it may not refer to memory: make a histogram an array. With
// [Setup.Changed], the result covers just the rows that were visited.
func Reduces[T any](s *Setup, r store.Resource[T], start T, merge func(total, part *T)) Reducer[T] {
	sys, t := s.system(), s.own(r)
	if sharesMemory(reflect.ValueOf(&start).Elem()) {
		s.Fail(fmt.Errorf("reduces %q from a start that holds a slice, map or pointer, which all partial results would share; use an array", t.Name()))
	}
	s.hasRows, sys.reduces = true, true
	sys.declare(t.Name(), writeResource)
	red := &reduction[T]{owner: sys, start: start, parts: newLogs[T](sys)}
	sys.hooks.grow = append(sys.hooks.grow, func(_, jobs int) { red.open = make([]openPart[T], jobs) })
	sys.hooks.before = append(sys.hooks.before, func() { clear(red.open) })
	sys.hooks.after = append(sys.hooks.after, func() {
		total := core.ResourceValue[T](t)
		*total = start
		for page := range red.parts.Pages {
			for i := range page {
				merge(total, &page[i])
			}
		}
		red.parts.Reset()
		t.NoteView()
	})
	return Reducer[T]{red}
}

// sharesMemory reports whether copies of v could change each other.
func sharesMemory(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Slice, reflect.Map, reflect.Pointer:
		return !v.IsNil()
	case reflect.Interface:
		return sharesMemory(v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			if sharesMemory(field) {
				return true
			}
		}
	case reflect.Array:
		for i := range v.Len() {
			if sharesMemory(v.Index(i)) {
				return true
			}
		}
	}
	return false
}

// In returns the partial result for the tile to add its rows to.
func (r Reducer[T]) In(t Tile) *T {
	at := placeOf(t, r.r.owner)
	open := &r.r.open[at.job]
	table, span := at.table, at.first/spanRows
	if at.system.journey != nil {
		table, span = nil, at.span
	}
	if open.part == nil || open.table != table || open.span != span {
		open.table, open.span, open.part = table, span, &r.r.parts.Log(at.job).Extend(1)[0]
		*open.part = r.r.start
	}
	return open.part
}

// Sum is the merge function for adding numbers.
func Sum[N ~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~float32 | ~float64](total, part *N) {
	*total += *part
}

// Min is the merge function for keeping the least number.
func Min[N Number](total, part *N) { *total = min(*total, *part) }

// Max is the merge function for keeping the greatest number.
func Max[N Number](total, part *N) { *total = max(*total, *part) }
