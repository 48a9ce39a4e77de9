package lattice

import (
	"fmt"
	"reflect"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// A Field is the handle to a value for each cell of a lattice. To its world it is a resource.
type Field[T any] struct {
	resource store.Resource[contents[T]]
	shape    Shape
	blank    T
}

// contents is the value of a field's resource. Snapshots hold its fields by name.
type contents[T any] struct {
	Shape Shape
	Cells []T
}

// Register returns the field of that name, on the terms of [store.RegisterResource].
// Its cells start as blank, and a stencil reads blank beyond a bounded edge.
//
// It is an error if the shape makes no sense or is too large, if T is empty or
// holds strings or pointers, or if the field exists or was loaded with another shape.
func Register[T any](w *store.World, name string, shape Shape, blank T, options ...store.Option) (*Field[T], error) {
	if err := shape.check(); err != nil {
		return nil, err
	}
	layout := core.LayoutOf[T]()
	size := reflect.TypeFor[T]().Size()
	if layout.HasPointers() || size == 0 {
		return nil, fmt.Errorf("lattice: the cells of %q cannot be of type %v; use numbers, booleans, and structs and arrays of those", name, layout.GoType())
	}
	fresh, initial := w.Lookup(name) == nil, contents[T]{Shape: shape}
	if fresh {
		// The world keeps a second copy, for Restart.
		if err := checkMemory(fmt.Sprintf("the field %q of %v", name, shape), 2*float64(size)*float64(shape.Len())); err != nil {
			return nil, err
		}
		initial.Cells = core.NewPlain[T](shape.Len())
		fill(initial.Cells, blank)
	}
	f := &Field[T]{store.RegisterResource(w, name, initial, options...), shape, blank}
	if fresh {
		bytes := int64(size) * int64(shape.Len())
		f.core().Watch(&core.Watcher{
			Admit: func(value core.Array) error { return f.check(&core.Elements[contents[T]](value)[0]) },
			Bytes: func() (used, reserved int64) { return bytes, 2 * bytes },
		})
	}
	if err := f.check(core.ResourceValue[contents[T]](f.core())); err != nil {
		return nil, err
	}
	return f, nil
}

func fill[T any](cells []T, value T) {
	for i := range cells {
		cells[i] = value
	}
}

func (f *Field[T]) core() *core.Type { return (*core.Type)(f.resource.Type()) }

// check refuses contents that do not fit the handle, as a snapshot's may not.
func (f *Field[T]) check(c *contents[T]) error {
	if c.Shape != f.shape || len(c.Cells) != f.shape.Len() {
		return fmt.Errorf("lattice: the field %q holds %d cells as %v, but is used as %v; register it with the shape that it was saved with",
			f.core().Name(), len(c.Cells), c.Shape, f.shape)
	}
	return nil
}

func (f *Field[T]) cellsOf(c *contents[T]) []T {
	if c.Shape != f.shape || len(c.Cells) != f.shape.Len() {
		panic(f.check(c).Error())
	}
	return c.Cells
}

// Type describes the field's resource.
func (f *Field[T]) Type() *store.Type { return f.resource.Type() }

// Shape returns the shape that the field was registered with.
func (f *Field[T]) Shape() Shape { return f.shape }

// Read returns all cells, which the caller must not change. The slice lasts until
// the next load, rewind, restart or transaction.
func (f *Field[T]) Read() []T {
	f.core().LiveWorld()
	return f.cellsOf(core.ResourceValue[contents[T]](f.core()))
}

// Write is [Field.Read] for changing the cells in place. In a transaction each
// call copies the whole field, so use [Field.Set] for a few cells.
func (f *Field[T]) Write() []T {
	cells := f.Read()
	f.checkWritable("Write")
	opened := f.resource.Ptr()
	if f.core().Recorded() {
		// The journal holds the old slice, which must keep its values.
		opened.Cells = core.NewPlain[T](len(cells))
		copy(opened.Cells, cells)
	}
	return opened.Cells
}

func (f *Field[T]) checkWritable(op string) {
	if f.core().World().Frozen() {
		panic(fmt.Sprintf("lattice: %s of the field %q during a step; write to the slice from All of what lattice.Writes returns", op, f.core().Name()))
	}
}

// Get returns the value of a cell, or the blank value if there is no such cell.
func (f *Field[T]) Get(c Cell) T {
	if cells := f.Read(); uint(c) < uint(len(cells)) {
		return cells[c]
	}
	return f.blank
}

// Set replaces the value of a cell, and reports whether there is such a cell.
func (f *Field[T]) Set(c Cell, value T) bool {
	cells, t := f.Read(), f.core()
	f.checkWritable("Set")
	if !f.shape.has(c) {
		return false
	}
	if t.Recorded() {
		old := cells[c]
		t.World().RecordCustom(func() { f.Set(c, old) })
	}
	t.NoteView()
	cells[c] = value
	return true
}
