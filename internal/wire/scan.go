package wire

import (
	"errors"
	"math"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/mix"
)

// This file walks encoded values without a Go type.

var errBool = errors.New("a flag is neither 0 nor 1")

// Check returns an error unless data is exactly n valid values.
func (s *Shape) Check(data []byte, n int) error {
	r := s.reader(data)
	r.skipMany(s, n, 0)
	return r.End()
}

// Split cuts data, which has passed Check, into its values.
func (s *Shape) Split(values []core.Opaque, data []byte) {
	r := s.reader(data)
	for i := range values {
		start := r.data
		r.skip(s, 0)
		values[i] = r.since(start)
	}
}

// stride returns the least size of an element of a slice or an entry of a map.
// One that would have none is given a byte, so that no length is free to claim.
func (s *Shape) stride() (size int, padded bool) {
	if size = s.elem.size; s.key != nil {
		size += min(s.key.size, math.MaxInt32-size)
	}
	return max(size, 1), size == 0
}

// length reads the length of a slice or map, which is -1 if that is nil.
func (r *Reader) length(s *Shape) int {
	n := r.Uvarint()
	if n == 0 {
		return -1
	}
	size, padded := s.stride()
	length := r.fitting(n-1, size)
	if padded {
		r.take(length)
	}
	return length
}

// reference reads a slice, map or pointer up to its n elements or entries. For nil, n is -1.
func (r *Reader) reference(s *Shape, depth int) (n int, m mark) {
	from := r.data
	switch {
	case s.kind != kindPointer:
		n = r.length(s)
	case r.flag():
		n = 1
	default:
		n = -1
	}
	if n < 0 {
		return n, mark{}
	}
	elements, atMark := n, r.data
	if s.kind == kindMap {
		elements = 1
	}
	m = r.mark(elements)
	if r.onSite != nil {
		r.onSite(site{s, m, elements, depth, from, atMark, r.data})
	}
	return n, m
}

func (r *Reader) flag() bool {
	b := r.Uint(1)
	if b > 1 {
		r.Fail(errBool)
	}
	return b == 1
}

func (r *Reader) skipMany(s *Shape, n, depth int) {
	switch {
	case s.size == 0:
	case s.plain:
		r.take(r.fitting(uint64(n), s.size) * s.size)
	default:
		for ; n > 0 && r.err == nil; n-- {
			r.skip(s, depth)
		}
	}
}

func (r *Reader) skip(s *Shape, depth int) {
	if s.plain {
		r.take(s.size)
		return
	}
	if depth > maxDepth {
		r.Fail(errTooDeep)
	}
	switch s.kind {
	case kindBool:
		r.flag()
	case kindString:
		r.take(r.Count(1))
	case kindArray:
		r.skipMany(s.elem, s.length, depth)
	case kindStruct:
		for i := 0; i < len(s.fields) && r.err == nil; i++ {
			r.skip(s.fields[i].shape, depth)
		}
	case kindSlice:
		n, _ := r.reference(s, depth)
		r.skipMany(s.elem, max(n, 0), depth+1)
	case kindMap:
		n, _ := r.reference(s, depth)
		r.skipEntries(s, n, depth+1)
	case kindPointer:
		if n, _ := r.reference(s, depth); n > 0 {
			r.skip(s.elem, depth+1)
		}
	}
}

func (r *Reader) skipEntries(s *Shape, n, depth int) {
	for ; n > 0 && r.err == nil; n-- {
		r.skip(s.key, depth)
		r.skip(s.elem, depth)
	}
}

// Hash adds a valid value to h as the world's checksum would add the Go value
// that it was made from.
func (s *Shape) Hash(h uint64, value core.Opaque) uint64 {
	r := s.reader(value)
	return r.hash(h, s, s.varies)
}

// hash follows the checksum in extending signs only in a type with pointers.
func (r *Reader) hash(h uint64, s *Shape, extend bool) uint64 {
	switch {
	case s.size == 0:
		return h
	case s.kind == kindFloat32:
		return mix.Fold(h, core.FloatBits(float64(math.Float32frombits(uint32(r.Uint(4))))))
	case s.kind == kindFloat64:
		return mix.Fold(h, core.FloatBits(math.Float64frombits(r.Uint(8))))
	case s.kind.isSigned() && extend:
		spare := 64 - 8*s.size
		return mix.Fold(h, uint64(int64(r.Uint(s.size)<<spare)>>spare))
	case s.kind.isNumber():
		return mix.Fold(h, r.Uint(s.size))
	case s.kind == kindString:
		return mix.String(h, r.Text())
	case s.kind == kindStruct:
		for _, f := range s.fields {
			h = r.hash(h, f.shape, extend)
		}
		return h
	case s.kind == kindArray:
		for range s.length {
			h = r.hash(h, s.elem, extend)
		}
		return h
	case s.kind == kindPointer:
		if n, _ := r.reference(s, 0); n < 0 {
			return mix.Fold(h, 0)
		}
		return mix.Fold(mix.Fold(h, 1), r.hashTarget(s.elem))
	}
	n, _ := r.reference(s, 0)
	n = max(n, 0)
	if h = mix.Fold(h, uint64(n)); n == 0 {
		return h
	}
	var contents uint64
	for range n {
		if s.kind == kindMap {
			contents += r.hash(r.hash(0, s.key, true), s.elem, true)
		} else {
			contents = r.hash(contents, s.elem, true)
		}
	}
	return mix.Fold(h, contents)
}

func (r *Reader) hashTarget(s *Shape) uint64 {
	if s.resembles(zoneShape()) {
		if name, alone := r.zoneName(s); alone {
			r.skip(s, 0)
			return mix.String(0, name)
		}
	}
	return r.hash(0, s, true)
}
