package gotype

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// A Copier makes deep copies. What is shared within one call is shared in the
// copy too, and handles stay as they are.
type Copier struct {
	// Rename, unless nil, maps each entity.
	Rename func(uint64) uint64

	extents map[reference]*extent
	maps    map[unsafe.Pointer]reflect.Value // the copies; invalid until made
}

// A reference is the value of a slice, map or pointer.
type reference struct {
	target Value
	length int
}

// An extent is the elements that a slice or pointer refers to.
type extent struct {
	first Value
	size  uintptr
	whole *extent        // that it lies in, which may be itself
	fresh unsafe.Pointer // the copy of a whole, once made
}

func (e *extent) start() uintptr { return uintptr(e.first.address) }

// Detach replaces all that v refers to by copies.
func (c *Copier) Detach(v Value) { c.DetachAll(v, 1) }

// DetachAll is Detach for the n elements of an array that begins with first.
func (c *Copier) DetachAll(first Value, n int) {
	c.extents, c.maps = nil, nil
	if first.Refers {
		c.extents, c.maps = make(map[reference]*extent), make(map[unsafe.Pointer]reflect.Value)
		for i := range n {
			c.survey(first.next(i))
		}
		c.join()
	}
	c.detachMany(first, n)
}

// survey notes all that v refers to.
func (c *Copier) survey(v Value) {
	switch {
	case !v.Refers:
	case v.Kind == Struct, v.Kind == Array:
		for i := range v.Parts() {
			c.survey(v.Part(i))
		}
	case v.Target() == nil, v.IsHandle():
	case v.Kind == Interface:
		c.survey(v.Inner())
	case v.Kind == Map:
		if _, seen := c.maps[v.Target()]; !seen {
			c.maps[v.Target()] = reflect.Value{}
			for key, value := range v.Entries {
				c.survey(key)
				c.survey(value)
			}
		}
	default:
		ref := elementsOf(v)
		size := uintptr(ref.length) * v.Elem.Size
		if size == 0 || c.extents[ref] != nil {
			return
		}
		c.extents[ref] = &extent{first: ref.target, size: size}
		for i := 0; v.Elem.Refers && i < ref.length; i++ {
			c.survey(ref.target.next(i))
		}
	}
}

// elementsOf returns what a slice or pointer refers to.
func elementsOf(v Value) reference {
	if v.Kind == Pointer {
		return reference{v.Inner(), 1}
	}
	return reference{v.Elem.At(v.Target()), v.Parts()}
}

// join gives extents that overlap one whole.
func (c *Copier) join() {
	all := make([]*extent, 0, len(c.extents))
	for _, e := range c.extents {
		all = append(all, e)
	}
	slices.SortFunc(all, func(a, b *extent) int {
		return cmp.Or(cmp.Compare(a.start(), b.start()), cmp.Compare(b.size, a.size), cmp.Compare(a.first.Size, b.first.Size))
	})
	whole := new(extent)
	for _, e := range all {
		switch offset := e.start() - whole.start(); {
		case offset+e.size <= whole.size:
		case offset < whole.size && e.first.Type == whole.first.Type && offset%e.first.Size == 0:
			whole.size = offset + e.size
		default:
			whole = e
		}
		e.whole = whole
	}
}

func (c *Copier) detachMany(first Value, n int) {
	for i := 0; (first.Refers || c.Rename != nil) && i < n; i++ {
		c.detach(first.next(i))
	}
}

func (c *Copier) detach(v Value) {
	switch {
	case !v.Refers && c.Rename == nil, v.Size == 0:
	case v.Kind == Entity:
		v.Reflect().SetUint(c.Rename(v.Bits()))
	case v.Kind == Array:
		c.detachMany(v.Part(0), v.Len)
	case v.Kind == Struct:
		for i := range v.Parts() {
			c.detach(v.Part(i))
		}
	case !v.Refers, v.Target() == nil, v.IsHandle():
	case v.Kind == Interface:
		held := v.Inner()
		c.detach(held)
		v.Reflect().Set(held.Reflect())
	case v.Kind == Map:
		c.detachMap(v)
	default:
		c.detachElements(v)
	}
}

func (c *Copier) detachMap(v Value) {
	fresh := c.maps[v.Target()]
	if !fresh.IsValid() {
		fresh = reflect.MakeMapWithSize(v.Go, v.Parts())
		c.maps[v.Target()] = fresh
		for key, value := range v.Entries {
			c.detach(key)
			c.detach(value)
			fresh.SetMapIndex(key.Reflect(), value.Reflect())
		}
	}
	v.Reflect().Set(fresh.Convert(v.Go))
}

func (c *Copier) detachElements(v Value) {
	ref := elementsOf(v)
	e := c.extents[ref]
	if e == nil { // it takes no memory
		if v.Kind == Slice {
			v.Reflect().Set(reflect.MakeSlice(v.Go, ref.length, ref.length))
		}
		return
	}
	whole := e.whole
	if elem := whole.first.Type; whole.fresh == nil {
		n := int(whole.size / elem.Size)
		whole.fresh = elem.newArray(n)
		reflect.Copy(reflect.SliceAt(elem.Go, whole.fresh, n), reflect.SliceAt(elem.Go, whole.first.address, n))
		c.detachMany(elem.At(whole.fresh), n)
	}
	first := unsafe.Add(whole.fresh, e.start()-whole.start())
	if v.Kind == Slice {
		v.Reflect().Set(reflect.SliceAt(v.Elem.Go, first, ref.length))
	} else {
		*(*unsafe.Pointer)(v.address) = first
	}
}
