package wire

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
)

// Every unsafe.Pointer in this package is the address of a value of the Go type
// that the shape beside it describes. Pointers are stored only through typed
// assignments, which have write barriers.

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// LittleEndian reports whether numbers in memory have the byte order of the encoding.
func LittleEndian() bool { return littleEndian }

func bytesAt(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

func (s *Shape) valueAt(p unsafe.Pointer) reflect.Value { return reflect.NewAt(s.goType, p).Elem() }

func (s *Shape) at(first unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(first, uintptr(i)*s.memory)
}

// sliceHeader is the layout of every slice.
type sliceHeader struct {
	first    unsafe.Pointer
	len, cap int
}

// entries calls f with copies of each key and value of a map, which it reuses.
func (s *Shape) entries(p unsafe.Pointer, f func(key, elem unsafe.Pointer) bool) {
	key, elem := reflect.New(s.goType.Key()), reflect.New(s.goType.Elem())
	for iter := s.valueAt(p).MapRange(); iter.Next(); {
		key.Elem().SetIterKey(iter)
		elem.Elem().SetIterValue(iter)
		if !f(key.UnsafePointer(), elem.UnsafePointer()) {
			return
		}
	}
}

// Encode appends values that have passed CheckDepth. The plan must be from
// their shape to itself, and h must have settled with them.
func (p *Plan) Encode(b []byte, values core.Array, h *Sharing) []byte {
	s, n := p.to, values.Len()
	if !h.Marks(s) {
		h = nil
	}
	if p.moves == nil || n == 0 {
		for i := range n {
			b = s.encode(b, values.At(i), h)
		}
		return b
	}
	start := len(b)
	b = slices.Grow(b, n*s.size)[:start+n*s.size]
	for _, m := range p.moves {
		copyStrided(unsafe.Pointer(&b[start+m.encoded]), uintptr(s.size), unsafe.Add(values.At(0), m.memory), s.memory, m.size, n)
	}
	return b
}

// copyStrided copies n runs of size bytes.
func copyStrided(dst unsafe.Pointer, dstStride uintptr, src unsafe.Pointer, srcStride uintptr, size, n int) {
	if dstStride == uintptr(size) && srcStride == uintptr(size) {
		copy(bytesAt(dst, n*size), bytesAt(src, n*size))
		return
	}
	switch size {
	case 1:
		copyEach[[1]byte](dst, dstStride, src, srcStride, n)
	case 4:
		copyEach[[4]byte](dst, dstStride, src, srcStride, n)
	case 8:
		copyEach[[8]byte](dst, dstStride, src, srcStride, n)
	case 16:
		copyEach[[16]byte](dst, dstStride, src, srcStride, n)
	default:
		for i := range uintptr(n) {
			copy(bytesAt(unsafe.Add(dst, i*dstStride), size), bytesAt(unsafe.Add(src, i*srcStride), size))
		}
	}
}

func copyEach[T any](dst unsafe.Pointer, dstStride uintptr, src unsafe.Pointer, srcStride uintptr, n int) {
	for i := range uintptr(n) {
		*(*T)(unsafe.Add(dst, i*dstStride)) = *(*T)(unsafe.Add(src, i*srcStride))
	}
}

func (s *Shape) encodeMany(b []byte, first unsafe.Pointer, n int, h *Sharing) []byte {
	if s.verbatim {
		return append(b, bytesAt(first, n*s.size)...)
	}
	for i := range n {
		b = s.encode(b, s.at(first, i), h)
	}
	return b
}

// encode appends a value, with marks unless h is nil.
func (s *Shape) encode(b []byte, p unsafe.Pointer, h *Sharing) []byte {
	if s.verbatim {
		return append(b, bytesAt(p, s.size)...)
	}
	switch s.kind {
	case kindString:
		return AppendText(b, *(*string)(p))
	case kindArray:
		return s.elem.encodeMany(b, p, s.length, h)
	case kindStruct:
		if s.described.IsTime() {
			p = s.described.At(p).WallTime().Address()
		}
		for _, f := range s.fields {
			b = f.shape.encode(b, unsafe.Add(p, f.offset), h)
		}
		return b
	case kindSlice:
		slice := (*sliceHeader)(p)
		if slice.first == nil {
			return append(b, 0)
		}
		b = h.appendMark(s.appendLength(b, slice.len), slice.first, uintptr(slice.len)*s.elem.memory)
		return s.elem.encodeMany(b, slice.first, slice.len, h)
	case kindMap:
		return s.encodeMap(b, p, h)
	case kindPointer:
		target := *(*unsafe.Pointer)(p)
		if target == nil {
			return append(b, 0)
		}
		if s.described.IsZone() {
			target = unsafe.Pointer(gotype.PortableZone((*time.Location)(target)))
		}
		return s.elem.encode(h.appendMark(append(b, 1), target, s.elem.memory), target, h)
	}
	return binary.LittleEndian.AppendUint64(b, s.number(p))[:len(b)+s.size]
}

// number returns a number whose size or byte order differs from the file's.
func (s *Shape) number(p unsafe.Pointer) uint64 {
	switch {
	case s.memory == 1:
		return uint64(*(*uint8)(p))
	case s.memory == 2:
		return uint64(*(*uint16)(p))
	case s.memory == 4 && s.kind.isSigned():
		return uint64(*(*int32)(p))
	case s.memory == 4:
		return uint64(*(*uint32)(p))
	}
	return *(*uint64)(p)
}

func (s *Shape) appendLength(b []byte, n int) []byte {
	b = binary.AppendUvarint(b, uint64(n)+1)
	if _, padded := s.stride(); padded {
		b = append(b, make([]byte, n)...)
	}
	return b
}

func (s *Shape) encodeMap(b []byte, p unsafe.Pointer, h *Sharing) []byte {
	m := s.valueAt(p)
	if m.IsNil() {
		return append(b, 0)
	}
	if b = h.appendMark(s.appendLength(b, m.Len()), m.UnsafePointer(), 1); m.Len() == 0 {
		return b
	}
	if h != nil && !h.peeking && (s.key.refers || s.elem.refers) {
		return s.encodeMarkedEntries(b, p, h)
	}
	// The entries are encoded after b as they come, then again in order.
	start, spans := len(b), make([][2]int, 0, m.Len())
	s.entries(p, func(key, elem unsafe.Pointer) bool {
		lo := len(b)
		b = s.elem.encode(s.key.encode(b, key, h), elem, h)
		spans = append(spans, [2]int{lo, len(b)})
		return true
	})
	slices.SortFunc(spans, func(x, y [2]int) int { return bytes.Compare(b[x[0]:x[1]], b[y[0]:y[1]]) })
	end := len(b)
	for _, span := range spans {
		b = append(b, b[span[0]:span[1]]...)
	}
	return append(b[:start], b[end:]...)
}

// encodeMarkedEntries sorts the entries before it writes them, so that the
// map's own order does not number the arrays that they share. It sorts a map
// only once, because new numbers could give a second copy another order.
func (s *Shape) encodeMarkedEntries(b []byte, p unsafe.Pointer, h *Sharing) []byte {
	target := *(*unsafe.Pointer)(p)
	if written, ok := h.entries[target]; ok {
		return append(b, written...)
	}
	type entry struct {
		rank      []byte
		key, elem unsafe.Pointer
	}
	var entries []entry
	h.peeking = true
	for key, elem := range s.described.At(p).Entries {
		rank := s.elem.encode(s.key.encode(nil, key.Address(), h), elem.Address(), h)
		entries = append(entries, entry{rank, key.Address(), elem.Address()})
	}
	h.peeking = false
	slices.SortFunc(entries, func(x, y entry) int { return bytes.Compare(x.rank, y.rank) })
	start := len(b)
	for _, e := range entries {
		b = s.elem.encode(s.key.encode(b, e.key, h), e.elem, h)
	}
	h.entries[target] = bytes.Clone(b[start:])
	return b
}
