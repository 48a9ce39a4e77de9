package core

import (
	"fmt"
	"reflect"
)

// Layout describes a Go type to code that does not know it.
type Layout struct {
	size     uintptr
	shape    shape
	goType   reflect.Type
	typed    typedOps
	leaves   []leaf    // the numbers in a pointer-free type
	entities []uintptr // offsets of Entity fields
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

// A leaf is a run of numbers of one kind.
type leaf struct {
	offset uintptr
	kind   reflect.Kind
	size   uintptr
	count  uintptr
}

// LayoutOf describes T.
func LayoutOf[T any]() Layout {
	t := reflect.TypeFor[T]()
	l := Layout{size: t.Size(), goType: t, typed: opsOf[T]{}}
	switch l.size {
	case 4:
		l.shape = shape4
	case 8:
		l.shape = shape8
	case 12:
		l.shape = shape12
	case 16:
		l.shape = shape16
	case 24:
		l.shape = shape24
	}
	l.scan(t, 0)
	return l
}

func (l *Layout) scan(t reflect.Type, offset uintptr) {
	if t.Size() == 0 {
		return
	}
	if t == reflect.TypeFor[Entity]() {
		l.entities = append(l.entities, offset)
	}
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for field := range t.Fields() {
			l.scan(field.Type, offset+field.Offset)
		}
	case kind == reflect.Array:
		for i := range t.Len() {
			l.scan(t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
	case kind == reflect.Complex64:
		l.scan(reflect.TypeFor[[2]float32](), offset)
	case kind == reflect.Complex128:
		l.scan(reflect.TypeFor[[2]float64](), offset)
	case kind <= reflect.Float64:
		l.addLeaf(leaf{offset, kind, t.Size(), 1})
	default:
		l.shape = shapePointers
	}
}

func (l *Layout) addLeaf(next leaf) {
	if n := len(l.leaves); n > 0 {
		last := &l.leaves[n-1]
		if last.kind == next.kind && last.offset+last.size*last.count == next.offset {
			last.count++
			return
		}
	}
	l.leaves = append(l.leaves, next)
}

// GoType returns the described type.
func (l *Layout) GoType() reflect.Type { return l.goType }

// Size returns the size of a value in bytes.
func (l *Layout) Size() uintptr { return l.size }

// HasPointers reports whether the garbage collector must see the values.
func (l *Layout) HasPointers() bool { return l.shape == shapePointers }

// LaneCount returns how many values of type F make up one value of t. It
// panics if t holds anything else.
func LaneCount[F ~float32 | ~float64](t *Type) int {
	l, lane := &t.layout, reflect.TypeFor[F]()
	if l.HasPointers() || len(l.leaves) != 1 || l.leaves[0].kind != lane.Kind() ||
		l.leaves[0].count*lane.Size() != l.size {
		panic(fmt.Sprintf("store: %q (%v) is not made of %v alone, so it has no such lanes; use its typed column",
			t.name, l.goType, lane))
	}
	return int(l.leaves[0].count)
}
