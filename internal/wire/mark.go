package wire

import (
	"encoding/binary"
	"errors"
	"math"
)

// A mark says that a reference is to part of an array that others refer to as
// well. A map counts as an array of one. The zero mark says that nothing is shared.
//
// The contents follow every mark, not just the first. So each value can be
// checked, hashed, kept or dropped without the others.
type mark struct {
	id            uint64 // of the array, within a file
	length, start int
}

const maxID = 1<<63 - 1

func (m mark) append(b []byte) []byte {
	if b = binary.AppendUvarint(b, m.id); m.id == 0 {
		return b
	}
	return binary.AppendUvarint(binary.AppendUvarint(b, uint64(m.length)), uint64(m.start))
}

// Marked reports whether the encoded values say which references they share.
func (s *Shape) Marked() bool { return s.marked }

// reader returns a reader of values of the outermost shape s.
func (s *Shape) reader(data []byte) Reader { return Reader{data: data, marked: s.marked} }

// mark reads that of a reference to n elements, if the values have marks.
func (r *Reader) mark(n int) mark {
	if !r.marked {
		return mark{}
	}
	id := r.Uvarint()
	if id == 0 {
		return mark{}
	}
	length, start := r.Uvarint(), r.Uvarint()
	if id > maxID || n == 0 || length > math.MaxInt || start > length || uint64(n) > length-start {
		r.Fail(errors.New("a reference lies outside the array that it shares"))
		return mark{}
	}
	return mark{id, int(length), int(start)}
}

// A site is an encoded reference that is not nil.
type site struct {
	shape *Shape
	mark
	n     int // the elements that it refers to, as a mark counts them
	depth int // of the references around it

	// These are the rest of the value from the reference, from the place of its mark, and after that.
	from, atMark, afterMark []byte
}

// eachSite calls f with the references of a valid value, in order.
func (s *Shape) eachSite(value []byte, f func(site)) {
	r := s.reader(value)
	r.onSite = f
	r.skip(s, 0)
}
