package core

import (
	"bytes"
	"unsafe"

	"github.com/swath-ecs/swath/internal/hugepage"
)

// columnAlign is a cache line, and the widest vector.
const columnAlign = 64

// nothing stands in for the rows of a tag and of a column without capacity.
var nothing struct{ _ uint64 }

// typedOps are the operations that need write barriers or a type's pointer map.
type typedOps interface {
	allocate(n int) unsafe.Pointer
	copyOne(dst, src unsafe.Pointer)
	copyMany(dst, src unsafe.Pointer, n int)
	zero(p unsafe.Pointer, n int)
	swap(a, b unsafe.Pointer)
}

type opsOf[T any] struct{}

func (opsOf[T]) allocate(n int) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(make([]T, n)))
}
func (opsOf[T]) copyOne(dst, src unsafe.Pointer) { *(*T)(dst) = *(*T)(src) }
func (opsOf[T]) copyMany(dst, src unsafe.Pointer, n int) {
	copy(unsafe.Slice((*T)(dst), n), unsafe.Slice((*T)(src), n))
}
func (opsOf[T]) zero(p unsafe.Pointer, n int) { clear(unsafe.Slice((*T)(p), n)) }
func (opsOf[T]) swap(a, b unsafe.Pointer)     { *(*T)(a), *(*T)(b) = *(*T)(b), *(*T)(a) }

// Structs, unlike arrays, are copied through registers.
type (
	bytes12 struct{ _a, _b, _c uint32 }
	bytes16 struct{ _a, _b uint64 }
	bytes24 struct{ _a, _b, _c uint64 }
)

func bytesAt(p unsafe.Pointer, n uintptr) []byte { return unsafe.Slice((*byte)(p), n) }

// copySmall copies the commonest values without a call, and reports whether it did.
func (l *Layout) copySmall(dst, src unsafe.Pointer) bool {
	switch l.shape {
	case shape12:
		*(*bytes12)(dst) = *(*bytes12)(src)
	case shape4:
		*(*uint32)(dst) = *(*uint32)(src)
	case shape8:
		*(*uint64)(dst) = *(*uint64)(src)
	default:
		return false
	}
	return true
}

// Copy copies one value.
func (l *Layout) Copy(dst, src unsafe.Pointer) {
	if l.copySmall(dst, src) {
		return
	}
	switch l.shape {
	case shape16:
		*(*bytes16)(dst) = *(*bytes16)(src)
	case shape24:
		*(*bytes24)(dst) = *(*bytes24)(src)
	case shapePointers:
		l.typed.copyOne(dst, src)
	default:
		copy(bytesAt(dst, l.size), bytesAt(src, l.size))
	}
}

// New returns a zero value on the heap.
func (l *Layout) New() unsafe.Pointer { return l.typed.allocate(1) }

// Zero zeroes one value.
func (l *Layout) Zero(p unsafe.Pointer) { l.typed.zero(p, 1) }

// clone returns a heap copy of n values.
func (l *Layout) clone(src unsafe.Pointer, n int) unsafe.Pointer {
	dst := l.typed.allocate(n)
	l.typed.copyMany(dst, src, n)
	return dst
}

func (l *Layout) at(base unsafe.Pointer, row int) unsafe.Pointer {
	return unsafe.Add(base, uintptr(row)*l.size)
}

// fill sets n values to a copy of src, doubling the filled part until it
// outgrows the first-level cache.
func (l *Layout) fill(dst, src unsafe.Pointer, n int) {
	l.Copy(dst, src)
	stride := max(1, 8<<10/int(l.size))
	for done := 1; done < n; {
		step := min(done, n-done, stride)
		l.typed.copyMany(l.at(dst, done), dst, step)
		done += step
	}
}

func (l *Layout) sameBytes(a, b unsafe.Pointer) bool {
	return bytes.Equal(bytesAt(a, l.size), bytesAt(b, l.size))
}

// HasEntities reports whether the values have Entity fields.
func (l *Layout) HasEntities() bool { return len(l.entities) > 0 }

// MapEntities replaces each Entity field of the value at p.
func (l *Layout) MapEntities(p unsafe.Pointer, f func(Entity) Entity) {
	for _, offset := range l.entities {
		e := (*Entity)(unsafe.Add(p, offset))
		*e = f(*e)
	}
}

// newColumn returns room for n values.
func (t *Type) newColumn(n int) unsafe.Pointer {
	return t.world.tables.slab.column(&t.layout, n, len(t.world.tables.all))
}

// pageBytes is the distance at which addresses compete for one set of a first-level cache.
const pageBytes = 4096

// newStaggeredColumn is newColumn for a table's i'th column. Large blocks all begin at
// a page, so one row of a wide table would not fit in the cache unless its columns began apart.
func (t *Type) newStaggeredColumn(n, i int) unsafe.Pointer {
	const columnsPerSet = 4
	l, offset := &t.layout, uintptr(i/columnsPerSet)*columnAlign%pageBytes
	if offset == 0 || l.HasPointers() || uintptr(n)*l.size < pageBytes {
		return t.newColumn(n)
	}
	return unsafe.Add(t.newColumn(n+int(offset/l.size)+1), offset)
}

// A slab packs the small columns of a world with many tables into huge pages. Scattered over
// the heap they would cost a sweep a TLB miss every 4 KB. A slab lives as long
// as any column in it, but tables double, so what is dead in it is less than
// what they use.
type slab struct {
	rest  []byte
	total uintptr // bytes of small columns allocated so far
}

const (
	maxSlabbed       = 1 << 20
	minSlab, maxSlab = 4 << 20, 16 << 20
	minSlabbedTables = 64
)

func (s *slab) take(size uintptr, tables int) []byte {
	if size > maxSlabbed || tables < minSlabbedTables {
		return AlignedBytes(size)
	}
	if s.total += size; s.total < minSlab/2 {
		return AlignedBytes(size)
	}
	if uintptr(len(s.rest)) <= size {
		s.rest = AlignedBytes(min(max(s.total, minSlab), maxSlab))
	}
	block := s.rest[:size]
	s.rest = s.rest[size:]
	return block
}

// AlignedBytes returns memory that begins at a cache line.
func AlignedBytes(size uintptr) []byte {
	// The allocator aligns such sizes as a rule, but does not promise to.
	block := make([]byte, size)
	if uintptr(unsafe.Pointer(&block[0]))%columnAlign != 0 {
		block = make([]byte, size+columnAlign)
		block = block[-uintptr(unsafe.Pointer(&block[0]))%columnAlign:]
	}
	hugepage.Advise(block)
	return block
}

// Resized returns a copy of the pointer-free s with the given capacity.
func Resized[T Slot | Entity | Tick | uint64](s []T, capacity int) []T {
	grown := make([]T, len(s), capacity)
	hugepage.Advise(grown)
	copy(grown, s)
	return grown
}

// unescaped hides p from escape analysis, which would otherwise move every
// value given to Spawn or Add to the heap. That is sound on two conditions:
// p is not kept after the call that received it, and whatever the value at p
// points to is already on the heap, which ValueOf sees to. The result needs a
// variable of its own, as the analysis ignores the order of assignments.
//
//go:nosplit
//go:nocheckptr
func unescaped[T any](p *T) *T {
	address := uintptr(unsafe.Pointer(p))
	return *(**T)(unsafe.Pointer(&address))
}
