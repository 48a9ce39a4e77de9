package core

import (
	"fmt"
	"reflect"

	"github.com/swath-ecs/swath/internal/gotype"
)

// Layout describes a Go type to code that does not know it.
type Layout struct {
	size      uintptr
	shape     shape
	described *gotype.Type
	typed     typedOps
	leaves    []leaf
	entities  []uintptr // offsets of Entity fields

	inside, outside *form // of Values in a world, and elsewhere
}

// A shape selects the way to copy a value.
type shape uint8

const (
	shapeBytes shape = iota
	shape4
	shape8
	shape12
	shape16
	shape24
	shapePointers
)

var shapes = map[uintptr]shape{4: shape4, 8: shape8, 12: shape12, 16: shape16, 24: shape24}

// A leaf is a run of parts of one kind, which are neither structs nor arrays.
type leaf struct {
	*gotype.Type
	offset, count uintptr
}

// LayoutOf describes T.
func LayoutOf[T any]() Layout {
	t := gotype.Of(reflect.TypeFor[T]())
	l := Layout{size: t.Size, described: t, typed: opsOf[T]{}, shape: shapePointers}
	l.inside, l.outside = &form{t, t.Size, false}, &form{t, t.Size, true}
	if !t.HasPointers {
		l.shape = shapes[t.Size]
	}
	t.Leaves(0, l.addLeaf)
	return l
}

func (l *Layout) addLeaf(t *gotype.Type, offset uintptr) {
	if t.Kind == gotype.Entity {
		l.entities = append(l.entities, offset)
	}
	if n := len(l.leaves); n > 0 {
		if last := &l.leaves[n-1]; last.Go.Kind() == t.Go.Kind() && last.offset+last.Size*last.count == offset {
			last.count++
			return
		}
	}
	l.leaves = append(l.leaves, leaf{t, offset, 1})
}

// Described returns the description of the Go type.
func (l *Layout) Described() *gotype.Type { return l.described }

// GoType returns the described type.
func (l *Layout) GoType() reflect.Type { return l.described.Go }

// Size returns the size of a value in bytes.
func (l *Layout) Size() uintptr { return l.size }

// HasPointers reports whether the garbage collector must see the values.
func (l *Layout) HasPointers() bool { return l.shape == shapePointers }

// LaneCount returns how many values of type F make up one value of t. It
// panics if t holds anything else.
func LaneCount[F ~float32 | ~float64](t *Type) int {
	l, lane := &t.layout, reflect.TypeFor[F]()
	if l.HasPointers() || len(l.leaves) != 1 || l.leaves[0].Go.Kind() != lane.Kind() ||
		l.leaves[0].count*lane.Size() != l.size {
		panic(fmt.Sprintf("store: %q (%v) is not made of %v alone, so it has no such lanes; ask for its own precision, or use its typed column",
			t.name, l.GoType(), lane))
	}
	return int(l.leaves[0].count)
}
