package wire

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/swath-ecs/swath/internal/core"
)

// A Sharing finds the memory that the values of one file have in common, and
// gives their references marks. Add all the values, call Settle, and then encode them.
type Sharing struct {
	spans  []span
	walked map[elements]bool
	root   *Shape // of the values being added

	arrays  []array // those that are shared, in order
	marked  map[*Shape]bool
	entries map[unsafe.Pointer][]byte // of the maps that have been written
	lastID  uint64
	peeking bool // marks take no new ids
}

// An address is in memory if its space is zero. Otherwise the space names an
// array that a placeholder refers to, and the offset is an index.
type address struct{ space, offset uint64 }

func (a address) compare(b address) int {
	if a.space != b.space {
		return cmp.Compare(a.space, b.space)
	}
	return cmp.Compare(a.offset, b.offset)
}

func inMemory(p unsafe.Pointer) address { return address{offset: uint64(uintptr(p))} }

// address returns that of the elements of a placeholder's reference. Without
// a mark, only an outermost one can be shared: with the clones of its entity,
// which have the very same bytes.
func (s site) address() (a address, shareable bool) {
	switch {
	case s.id != 0:
		return address{s.id, uint64(s.start)}, true
	case s.depth > 0, s.n == 0, s.shape.kind != kindMap && s.shape.elem.size == 0, s.shape.elem.resembles(zoneShape()):
		return address{}, false
	}
	return address{space: maxID + 1 + inMemory(unsafe.Pointer(&s.from[0])).offset}, true
}

// A span is what one reference refers to, or the world's own storage.
type span struct {
	address
	end  uint64
	root *Shape
	via  *Shape // the reference in memory; nil for storage and placeholders
}

// elem returns the type and size of the span's elements. A map or a placeholder has no type.
func (s *span) elem() (reflect.Type, uint64) {
	if s.via == nil || s.via.kind == kindMap {
		return nil, 1
	}
	return s.via.elem.goType, uint64(s.via.elem.memory)
}

func (s *span) isStorage() bool { return s.via == nil && s.space == 0 }

type elements struct {
	first  unsafe.Pointer
	n      int
	goType reflect.Type
}

// An array is the union of spans that overlap.
type array struct {
	address
	end, stride uint64
	id          uint64 // zero until it is first written
}

// Add notes Go values that have passed CheckDepth. It fails for those that would not load as equal.
func (h *Sharing) Add(s *Shape, values core.Array) error {
	if s.memory == 0 {
		return nil
	}
	start := inMemory(values.At(0))
	if h.root = s; s.refers {
		h.spans = slices.Grow(h.spans, 1+values.Len())
	}
	h.spans = append(h.spans, span{start, start.offset + uint64(values.Len())*uint64(s.memory), s, nil})
	return h.addMany(s, values.At(0), values.Len())
}

// AddEncoded notes the values of a placeholder.
func (h *Sharing) AddEncoded(s *Shape, values core.Array) {
	if !s.refers {
		return
	}
	for _, value := range core.Elements[core.Opaque](values) {
		s.eachSite(value, func(ref site) {
			if a, ok := ref.address(); ok {
				h.spans = append(h.spans, span{a, a.offset + uint64(ref.n), s, nil})
			}
		})
	}
}

func (h *Sharing) addMany(s *Shape, first unsafe.Pointer, n int) error {
	for i := 0; s.refers && i < n; i++ {
		if err := h.add(s, s.at(first, i)); err != nil {
			return err
		}
	}
	return nil
}

func (h *Sharing) add(s *Shape, p unsafe.Pointer) (err error) {
	switch s.kind {
	case kindArray:
		return h.addMany(s.elem, p, s.length)
	case kindStruct:
		for _, f := range s.fields {
			if err := h.addMany(f.shape, unsafe.Add(p, f.offset), 1); err != nil {
				return inField(f.name, err)
			}
		}
		return nil
	}
	target, n := *(*unsafe.Pointer)(p), 1
	if s.kind == kindSlice {
		n = (*sliceHeader)(p).len
	}
	switch {
	case target == nil, s.described.IsZone():
	case s.described.IsInterned():
		return s.checkInterned()
	case !h.note(s, target, n):
	case s.kind != kindMap:
		return h.addMany(s.elem, target, n)
	default:
		s.entries(p, func(key, elem unsafe.Pointer) bool {
			if err = h.addMany(s.key, key, 1); err == nil {
				err = h.addMany(s.elem, elem, 1)
			}
			return err == nil
		})
	}
	return err
}

// note adds the span of a reference, and reports whether it holds others that are yet to be added.
func (h *Sharing) note(s *Shape, target unsafe.Pointer, n int) bool {
	added := span{address: inMemory(target), root: h.root, via: s}
	goType, size := added.elem()
	if n == 0 || size == 0 {
		return false
	}
	added.end = added.offset + uint64(n)*size
	// Neighbours often refer to the same thing, and twice is enough to tell.
	if last := len(h.spans) - 1; last < 1 || h.spans[last] != added || h.spans[last-1] != added {
		h.spans = append(h.spans, added)
	}
	key := elements{target, n, goType}
	if !s.elem.refers && (s.key == nil || !s.key.refers) || h.walked[key] {
		return false
	}
	if h.walked == nil {
		h.walked = make(map[elements]bool)
	}
	h.walked[key] = true
	return true
}

var errInterior = errors.New("it points into another saved value, and would load as a copy")

// Settle finds the shared arrays. With an error it returns the shape of the values at fault.
func (h *Sharing) Settle() (*Shape, error) {
	h.marked, h.entries = make(map[*Shape]bool), make(map[unsafe.Pointer][]byte)
	h.spans = dropLonely(h.spans)
	slices.SortFunc(h.spans, func(a, b span) int {
		if order := a.compare(b.address); order != 0 {
			return order
		}
		return cmp.Compare(b.end, a.end)
	})
	for rest := h.spans; len(rest) > 0; {
		first, end, n := &rest[0], rest[0].end, 1
		goType, stride := first.elem()
		for ; n < len(rest) && rest[n].space == first.space && rest[n].offset < end; n++ {
			next := &rest[n]
			if next.isStorage() {
				return first.root, first.root.blame(first.via, errInterior)
			}
			if other, _ := next.elem(); other != goType || first.isStorage() || (next.offset-first.offset)%stride != 0 {
				return next.root, next.root.blame(next.via, errInterior)
			}
			end = max(end, next.end)
		}
		if n > 1 {
			h.arrays = append(h.arrays, array{address: first.address, end: end, stride: stride})
			for _, s := range rest[:n] {
				h.marked[s.root] = true
			}
		}
		rest = rest[n:]
	}
	h.spans, h.walked = nil, nil
	return nil, nil
}

// Marks reports whether the values of shape s are written with marks.
func (h *Sharing) Marks(s *Shape) bool { return h.marked[s] }

// Any reports whether anything is shared.
func (h *Sharing) Any() bool { return len(h.arrays) > 0 }

// markAt returns the mark of a reference to the elements from a on. Arrays are
// numbered as they are written, so addresses leave no trace in the file.
func (h *Sharing) markAt(a address) mark {
	i, found := slices.BinarySearchFunc(h.arrays, a, func(shared array, a address) int { return shared.compare(a) })
	if !found {
		i--
	}
	if i < 0 || h.arrays[i].space != a.space || h.arrays[i].end <= a.offset {
		return mark{}
	}
	shared := &h.arrays[i]
	if shared.id == 0 && !h.peeking {
		h.lastID++
		shared.id = h.lastID
	}
	return mark{shared.id, int((shared.end - shared.offset) / shared.stride), int((a.offset - shared.offset) / shared.stride)}
}

// appendMark appends that of a reference to size bytes. A nil Sharing appends nothing.
func (h *Sharing) appendMark(b []byte, target unsafe.Pointer, size uintptr) []byte {
	switch {
	case h == nil:
		return b
	case size == 0:
		return mark{}.append(b)
	}
	return h.markAt(inMemory(target)).append(b)
}

// AppendEncoded appends a placeholder's value, with the marks that it has in this file.
func (h *Sharing) AppendEncoded(b []byte, s *Shape, value core.Opaque) []byte {
	marks := h.Marks(s)
	if !marks && !s.marked {
		return append(b, value...)
	}
	rest := []byte(value)
	s.eachSite(value, func(ref site) {
		b, rest = append(b, rest[:len(rest)-len(ref.atMark)]...), ref.afterMark
		var m mark
		if a, ok := ref.address(); ok {
			m = h.markAt(a)
		}
		if marks {
			b = m.append(b)
		}
	})
	return append(b, rest...)
}
