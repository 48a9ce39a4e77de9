package core

import "unsafe"

// A Packing lays the values of a spawn out one after another, without their types. Begin with Clear or Reset.
type Packing struct {
	n           int
	words       int // zero until it is laid out
	hasEntities bool
	parts       [maxPacked]packedPart
}

type packedPart struct {
	typ    *Type
	offset uint16
	shape  shape
}

// The limits of a packing.
const (
	maxPacked      = 16
	maxPackedBytes = 512
)

// Reset makes p the packing of values like these. It only notes their types,
// since many spawns are not followed by a like one.
func (p *Packing) Reset(given []Value) {
	values := unescapedValues(given)
	p.Clear()
	if len(values) <= maxPacked {
		p.n = len(values)
		for i := range values {
			p.parts[i].typ = values[i].typ
		}
	}
}

// Clear makes p pack nothing.
func (p *Packing) Clear() { p.n, p.words = -1, 0 }

// LayOut must precede the use of p. It reports false, and clears p, if the values are too large or hold pointers.
func (p *Packing) LayOut() bool { return p.words > 0 || p.findOffsets() }

func (p *Packing) findOffsets() bool {
	var offset uintptr
	p.hasEntities = false
	for i := range p.n {
		part := &p.parts[i]
		l := &part.typ.layout
		align := uintptr(4)
		if l.size%8 == 0 {
			align = 8
		}
		offset = (offset + align - 1) &^ (align - 1)
		part.offset, part.shape = uint16(offset), l.shape
		offset += max(l.size, 1) // even a tag needs an address inside the words
		p.hasEntities = p.hasEntities || l.HasEntities()
		if l.HasPointers() || offset > maxPackedBytes {
			p.Clear()
			return false
		}
	}
	p.words = max(1, int(offset+7)/8)
	return true
}

// Words returns the number of 8-byte words that the values take.
func (p *Packing) Words() int { return p.words }

// Fits reports whether the values have the types of p.
func (p *Packing) Fits(values []Value) bool {
	if p.n != len(values) {
		return false
	}
	for i := range values {
		if p.parts[i%maxPacked].typ != values[i].typ {
			return false
		}
	}
	return true
}

// matches reports whether the recipe is for p's values, and keeps them all in plain columns.
func (p *Packing) matches(r *recipe) bool {
	if p.words == 0 || p.n != len(r.parts) {
		return false
	}
	for i, part := range r.parts {
		if part.typ != p.parts[i].typ || part.typ.switched {
			return false
		}
	}
	return true
}

// Pack copies values that fit.
func (p *Packing) Pack(packed unsafe.Pointer, given []Value) {
	values := unescapedValues(given)
	for i := range values {
		part := &p.parts[i%maxPacked]
		switch dst, src := unsafe.Add(packed, part.offset), values[i].address(); part.shape {
		case shape12:
			*(*bytes12)(dst) = *(*bytes12)(src)
		case shape4:
			*(*uint32)(dst) = *(*uint32)(src)
		case shape8:
			*(*uint64)(dst) = *(*uint64)(src)
		case shape16:
			*(*bytes16)(dst) = *(*bytes16)(src)
		default:
			part.typ.layout.Copy(dst, src)
		}
	}
}

// HasEntities reports whether any of the values has Entity fields.
func (p *Packing) HasEntities() bool { return p.hasEntities }

// MapEntities replaces each Entity field of packed values.
func (p *Packing) MapEntities(packed unsafe.Pointer, f func(Entity) Entity) {
	for _, part := range p.parts[:p.n] {
		part.typ.layout.MapEntities(unsafe.Add(packed, part.offset), f)
	}
}

// unpack returns packed values, in the memory of room.
func (p *Packing) unpack(packed unsafe.Pointer, room *[maxPacked]Value) []Value {
	for i, part := range p.parts[:p.n] {
		room[i] = ValueAt(part.typ, unsafe.Add(packed, part.offset))
	}
	return room[:p.n]
}
