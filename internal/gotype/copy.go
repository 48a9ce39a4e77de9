package gotype

import "reflect"

// A Copier makes deep copies. It keeps cycles and handles, but no other sharing.
type Copier struct {
	// Rename, unless nil, maps each entity.
	Rename func(uint64) uint64

	open map[reference]reflect.Value // those being copied, and their copies
}

// A reference is the value of a slice, map or pointer.
type reference struct {
	target Value
	length int
}

// Detach replaces all that v refers to by copies.
func (c *Copier) Detach(v Value) {
	switch {
	case !v.Refers && c.Rename == nil:
	case v.Kind == Entity:
		v.Reflect().SetUint(c.Rename(v.Bits()))
	case v.Kind == Struct, v.Kind == Array:
		c.detachParts(v)
	case !v.Refers || v.Target() == nil:
	case v.Kind == Interface:
		held := v.Inner()
		c.Detach(held)
		v.Reflect().Set(held.Reflect())
	case !v.IsHandle():
		c.follow(v)
	}
}

func (c *Copier) detachParts(v Value) {
	if v.Kind != Struct && !v.Elem.Refers && c.Rename == nil {
		return
	}
	for i := range v.Parts() {
		c.Detach(v.Part(i))
	}
}

// follow makes a slice, map or pointer refer to a deep copy.
func (c *Copier) follow(v Value) {
	ref, old := reference{v.At(v.Target()), v.Parts()}, v.Reflect()
	if fresh, inCycle := c.open[ref]; inCycle {
		old.Set(fresh)
		return
	}
	var fresh reflect.Value
	switch v.Kind {
	case Slice:
		fresh = reflect.MakeSlice(v.Go, ref.length, ref.length)
		reflect.Copy(fresh, old)
	case Map:
		fresh = reflect.MakeMapWithSize(v.Go, ref.length)
	default:
		fresh = v.Elem.copyOf(old.Elem()).Reflect().Addr()
	}
	if v.Elem.Refers || v.Kind == Map && v.Key.Refers {
		if c.open == nil {
			c.open = make(map[reference]reflect.Value)
		}
		c.open[ref] = fresh
		defer delete(c.open, ref)
	}
	if v.Kind == Map {
		for key, value := range v.Entries {
			c.Detach(key)
			c.Detach(value)
			fresh.SetMapIndex(key.Reflect(), value.Reflect())
		}
	}
	if old.Set(fresh); v.Kind == Slice {
		c.detachParts(v)
	} else if v.Kind == Pointer {
		c.Detach(v.Inner())
	}
}
