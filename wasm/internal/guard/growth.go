package guard

import (
	"math"

	"github.com/swath-ecs/swath/internal/modlimit"
)

// Arguments of Exhausted.
const (
	exhaustedMemory = 0
	exhaustedTable  = 1
)

// bounds are the initial and greatest size of a memory or table.
type bounds struct{ initial, most uint32 }

// bounds reads sizes that the format allows up to ceiling.
func (r *reader) bounds(ceiling uint32) bounds {
	const hasMost, shared, wide = 1, 2, 4
	flags := r.byte()
	switch {
	case flags > hasMost|shared|wide:
		r.failf("unknown size flags %#x", flags)
	case flags&wide != 0:
		r.unsupported(memory64)
	case flags&shared != 0:
		r.unsupported(threads)
	}
	b := bounds{r.u32(), ceiling}
	if flags&hasMost != 0 {
		if b.most = r.u32(); b.initial > b.most || b.most > ceiling {
			r.failf("maximum size %d is not between %d and %d", b.most, b.initial, ceiling)
		}
	}
	return b
}

func appendBounds(out []byte, b bounds, most uint32) []byte {
	return appendU32(appendU32(append(out, 1), b.initial), min(b.most, most))
}

func (m *module) memorySection(r *reader) []byte {
	n := r.count("memories", math.MaxUint32)
	if n == 0 {
		return []byte{0}
	}
	if n > 1 {
		r.unsupported(multiMemory)
	}
	b := r.bounds(formatPages)
	if initial, most := uint64(b.initial)<<16, uint64(m.MaxPages)<<16; initial > most {
		r.failf("%w: %d bytes of initial memory (see %w), at most %d", ErrLimit, initial, modlimit.ErrMemory, most)
	}
	return appendBounds([]byte{1}, b, m.MaxPages)
}

// tableSection shares the entries left under MaxTableEntries evenly among the
// tables that can grow.
func (m *module) tableSection(r *reader) []byte {
	n := r.count("tables", MaxTables)
	m.tables = n
	types, sizes := make([]byte, n), make([]bounds, n)
	var total uint64
	var growable uint32
	for i := range n {
		types[i], sizes[i] = r.refType(), r.bounds(math.MaxUint32)
		total += uint64(sizes[i].initial)
		if sizes[i].most > sizes[i].initial {
			growable++
		}
	}
	r.limit("table entries", total, MaxTableEntries)
	share := uint32(MaxTableEntries-total) / max(growable, 1)
	out := appendU32(nil, n)
	for i, b := range sizes {
		out = appendBounds(append(out, types[i]), b, b.initial+share)
	}
	return out
}

// grown follows a grow instruction and reports its failure to the host.
func (f *function) grown(what byte) {
	f.emitIndexed(opLocalTee, f.scratch())
	f.emit(opI32Const, 0x7f, opI32Eq, opIf, typeEmpty, opI32Const, what) // 0x7f is -1
	f.emitIndexed(opCall, f.exhaustedFunc())
	f.emit(opEnd)
	f.addBlocks(blocksPerIf)
	f.countCall(signature{})
	f.emitIndexed(opLocalGet, f.scratch())
	f.poll() // growth may have copied everything, and moved it
}
