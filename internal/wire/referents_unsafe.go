package wire

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"time"
	"unsafe"
)

// ErrInvalid is wrapped by the errors about values that Check passes, but that no program wrote.
var ErrInvalid = errors.New("invalid value")

// Referents are the shared arrays, maps and time zones that one load has made.
type Referents struct {
	room    int64 // the elements that the file can still have
	lengths map[uint64]int
	made    map[referentKey]*referent
	zones   map[string]*time.Location // by their encodings
}

// NewReferents returns those for a load of a file of size bytes.
func NewReferents(size int64) *Referents {
	return &Referents{size, make(map[uint64]int), make(map[referentKey]*referent), make(map[string]*time.Location)}
}

// A referentKey has the type, since two references to one array may have come to differ in it.
type referentKey struct {
	id    uint64
	elem  reflect.Type
	isMap bool
}

// A referent is a shared array. A shared map is its one element.
type referent struct {
	first  unsafe.Pointer
	filled []bool
	// encodings are those of the elements, if these hold references. That their
	// copies must agree keeps a small file from making a cycle or an endless tree.
	encodings [][]byte
}

// referent returns the array of elements of shape s that m names.
func (d *decoder) referent(m mark, s *Shape, key referentKey) (*referent, error) {
	all := d.referents
	if length, known := all.lengths[m.id]; known && length != m.length {
		return nil, fmt.Errorf("%w: a shared array has two lengths", ErrInvalid)
	} else if !known {
		if int64(m.length) > all.room {
			return nil, fmt.Errorf("%w: the shared arrays are longer than the file", ErrInvalid)
		}
		all.lengths[m.id], all.room = m.length, all.room-int64(m.length)
	}
	if r := all.made[key]; r != nil {
		return r, nil
	}
	const overhead, encodingSize = 160, 24
	size := s.memory + 1
	if s.refers {
		size += encodingSize
	}
	if err := errors.Join(d.budget.Spend(1, overhead), d.budget.Spend(m.length, size)); err != nil {
		return nil, ErrBudget
	}
	r := &referent{first: reflect.MakeSlice(reflect.SliceOf(s.goType), m.length, m.length).UnsafePointer(), filled: make([]bool, m.length)}
	if s.refers {
		r.encodings = make([][]byte, m.length)
	}
	all.made[key] = r
	return r, nil
}

// sharedElements decodes those of n marked elements that are new, and returns the first.
func (d *decoder) sharedElements(p *Plan, m mark, n int) (unsafe.Pointer, error) {
	r, err := d.referent(m, p.to, referentKey{m.id, p.to.goType, false})
	if err != nil {
		return nil, err
	}
	for lo, end := m.start, m.start+n; lo < end && err == nil; {
		hi := lo + 1
		for r.encodings == nil && hi < end && r.filled[hi] == r.filled[lo] {
			hi++
		}
		err = d.fill(r, lo, hi,
			func() error { return d.decodeMany(p, p.to.at(r.first, lo), hi-lo) },
			func() { d.skipMany(p.from, hi-lo, 0) })
		lo = hi
	}
	return p.to.at(r.first, m.start), err
}

// sharedMap makes dst the marked map of n entries, which it decodes if that is new.
func (d *decoder) sharedMap(p *Plan, dst unsafe.Pointer, m mark, n int) error {
	r, err := d.referent(m, p.to, referentKey{m.id, reflect.MapOf(p.to.key.goType, p.to.elem.goType), true})
	if err != nil {
		return err
	}
	shared := p.to.at(r.first, m.start)
	err = d.fill(r, m.start, m.start+1,
		func() error { return d.decodeEntries(p, shared, n) },
		func() { d.skipEntries(p.from, n, 0) })
	*(*unsafe.Pointer)(dst) = *(*unsafe.Pointer)(shared)
	return err
}

// fill calls decode for elements that are new, and skip for those that are filled.
func (d *decoder) fill(r *referent, lo, hi int, decode func() error, skip func()) error {
	from := d.data
	if r.filled[lo] {
		// An element that is still being decoded has no encoding.
		if skip(); r.encodings != nil && (r.encodings[lo] == nil || !bytes.Equal(r.encodings[lo], d.since(from))) {
			return fmt.Errorf("%w: the copies of a shared value differ", ErrInvalid)
		}
		return nil
	}
	for i := lo; i < hi; i++ {
		r.filled[i] = true
	}
	err := decode()
	if r.encodings != nil {
		r.encodings[lo] = d.since(from)
	}
	return err
}
