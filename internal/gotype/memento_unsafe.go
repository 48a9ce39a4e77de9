package gotype

import (
	"bytes"
	"reflect"
	"unsafe"
)

// A Memento holds the contents of all that some values refer to, and puts them
// back where they were. So pointers keep their identity, and what was shared
// stays shared. It does not follow handles. The zero Memento is empty.
type Memento struct {
	seen   map[reference]bool
	blocks []block
	walked int // the blocks before it have had their references noted
}

// A block is the elements of a slice, the target of a pointer, or the entries of a map.
type block struct {
	elem, key *Type
	live      reflect.Value // a slice or the map
	keys      reflect.Value // a slice, for a map
	values    reflect.Value // a slice
}

// Keep adds what v refers to, however far.
func (m *Memento) Keep(v Value) {
	for m.note(v); m.walked < len(m.blocks); m.walked++ {
		b := m.blocks[m.walked]
		if m.noteAll(b.elem, b.values); b.key != nil {
			m.noteAll(b.key, b.keys)
		}
	}
}

// Seal frees the memory that only Keep needs.
func (m *Memento) Seal() { m.seen = nil }

func (m *Memento) noteAll(t *Type, slice reflect.Value) {
	for i := 0; t.Refers && i < slice.Len(); i++ {
		m.note(t.At(unsafe.Add(slice.UnsafePointer(), uintptr(i)*t.Size)))
	}
}

// note copies what v refers to directly.
func (m *Memento) note(v Value) {
	switch {
	case !v.Refers:
	case v.Kind == Struct, v.Kind == Array:
		for i := range v.Parts() {
			m.note(v.Part(i))
		}
	case v.Target() == nil, v.IsHandle():
	case v.Kind == Interface:
		m.note(v.Inner())
	default:
		if ref := (reference{v.At(v.Target()), v.Parts()}); !m.seen[ref] {
			if m.seen == nil {
				m.seen = make(map[reference]bool)
			}
			m.seen[ref], m.blocks = true, append(m.blocks, blockOf(v))
		}
	}
}

func blockOf(v Value) block {
	b, n := block{elem: v.Elem, key: v.Key}, v.Parts()
	if v.Kind == Pointer {
		n = 1
	}
	b.values = reflect.MakeSlice(reflect.SliceOf(v.Elem.Go), n, n)
	if v.Kind != Map {
		b.live = reflect.SliceAt(v.Elem.Go, v.Target(), n)
		reflect.Copy(b.values, b.live)
		return b
	}
	b.live, b.keys = v.copyOf(v.Reflect()).Reflect(), reflect.MakeSlice(reflect.SliceOf(v.Key.Go), n, n)
	for i, entry := 0, b.live.MapRange(); entry.Next(); i++ {
		b.keys.Index(i).SetIterKey(entry)
		b.values.Index(i).SetIterValue(entry)
	}
	return b
}

// Restore puts the contents back. It writes only what has changed, since other
// worlds may be reading the rest.
func (m *Memento) Restore() {
	for _, b := range m.blocks {
		switch {
		case b.key == nil && !b.same(b.live.UnsafePointer(), b.values.UnsafePointer(), b.values.Len()):
			reflect.Copy(b.live, b.values)
		case b.key != nil && !b.sameEntries():
			b.live.Clear()
			for i := range b.keys.Len() {
				b.live.SetMapIndex(b.keys.Index(i), b.values.Index(i))
			}
		}
	}
}

func (b block) same(p, q unsafe.Pointer, n int) bool {
	size := n * int(b.elem.Size)
	return bytes.Equal(unsafe.Slice((*byte)(p), size), unsafe.Slice((*byte)(q), size))
}

func (b block) sameEntries() bool {
	now := reflect.New(b.elem.Go)
	for i := range b.keys.Len() {
		value := b.live.MapIndex(b.keys.Index(i))
		if !value.IsValid() {
			return false
		}
		if now.Elem().Set(value); !b.same(now.UnsafePointer(), b.values.Index(i).Addr().UnsafePointer(), 1) {
			return false
		}
	}
	return b.live.Len() == b.keys.Len()
}
