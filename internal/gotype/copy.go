package gotype

import "reflect"

// A Copier makes deep copies. It keeps cycles of pointers, but no other sharing.
type Copier struct {
	// Rename, unless nil, maps each entity.
	Rename func(uint64) uint64
	// Keep, unless nil, names the pointers that are to stay as they are.
	Keep func(pointer *Type) bool

	open map[Value]reflect.Value // the variables being copied, and pointers to their copies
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
	case v.Kind == Slice:
		fresh := reflect.MakeSlice(v.Go, v.Parts(), v.Parts())
		reflect.Copy(fresh, v.Reflect())
		v.Reflect().Set(fresh)
		c.detachParts(v)
	case v.Kind == Map:
		fresh := reflect.MakeMapWithSize(v.Go, v.Parts())
		for key, value := range v.Entries {
			c.Detach(key)
			c.Detach(value)
			fresh.SetMapIndex(key.Reflect(), value.Reflect())
		}
		v.Reflect().Set(fresh)
	case v.Kind == Interface:
		held := v.Inner()
		c.Detach(held)
		v.Reflect().Set(held.Reflect())
	case c.Keep == nil || !c.Keep(v.Type):
		v.Reflect().Set(c.follow(v.Inner()))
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

// follow returns a pointer to a deep copy of target.
func (c *Copier) follow(target Value) reflect.Value {
	if p, inCycle := c.open[target]; inCycle {
		return p
	}
	fresh := target.copyOf(target.Reflect())
	p := fresh.Reflect().Addr()
	if target.Refers {
		if c.open == nil {
			c.open = make(map[Value]reflect.Value)
		}
		c.open[target] = p
		defer delete(c.open, target)
	}
	c.Detach(fresh)
	return p
}
