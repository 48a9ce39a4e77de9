package delta

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/swath-ecs/swath/delta/internal/shadow"
	"github.com/swath-ecs/swath/internal/wire"
	"github.com/swath-ecs/swath/store"
)

// This file encodes the two kinds of list in a delta: of slots or cells, and of links.

var (
	errRange  = errors.New("a slot or cell is out of range")
	errHandle = errors.New("a handle is impossible")
	errLinks  = errors.New("links are out of order")
)

// appendSet appends ascending numbers as runs.
func appendSet(b []byte, set []uint32) []byte {
	b = binary.AppendUvarint(b, uint64(len(set)))
	for end := uint32(0); len(set) > 0; {
		n := shadow.RunLength(set)
		b = appendRun(b, set[0]-end, n)
		end, set = set[n-1]+1, set[n:]
	}
	return b
}

// appendRuns is appendSet for numbers that are runs already.
func appendRuns(b []byte, runs []shadow.Run) []byte {
	var count, end uint32
	for _, run := range runs {
		count += run.End - run.First
	}
	b = binary.AppendUvarint(b, uint64(count))
	for _, run := range runs {
		b = appendRun(b, run.First-end, int(run.End-run.First))
		end = run.End
	}
	return b
}

func appendRun(b []byte, gap uint32, n int) []byte {
	if n == 1 {
		return binary.AppendUvarint(b, uint64(gap)<<1)
	}
	return binary.AppendUvarint(binary.AppendUvarint(b, uint64(gap)<<1|1), uint64(n-2))
}

// A reader takes the parts of a delta from bytes that may be anything.
type reader struct {
	wire.Reader
	budget wire.Budget
}

// spend reports whether all is well, and there is room for n things of that size.
func (r *reader) spend(n int, size uintptr) bool {
	if err := r.budget.Spend(n, size); err != nil {
		r.Fail(err)
	}
	return r.Err() == nil
}

// set reads numbers below limit, into the memory of room.
func (r *reader) set(room []uint32, limit int) []uint32 {
	count := r.Uvarint()
	if count > uint64(limit) {
		r.Fail(errRange)
	}
	if !r.spend(int(min(count, uint64(limit))), 4) {
		return room[:0]
	}
	// Runs can be long, but a count alone must not cost memory.
	set := slices.Grow(room[:0], min(int(count), len(r.Rest())))
	for end := uint64(0); uint64(len(set)) < count && r.Err() == nil; {
		head, n := r.Uvarint(), uint64(1)
		if head&1 != 0 {
			n = min(r.Uvarint(), count) + 2
		}
		first := end + head>>1
		if end = first + n; end > uint64(limit) || n > count-uint64(len(set)) {
			r.Fail(errRange)
			break
		}
		set = shadow.AppendRange(set, uint32(first), int(n))
	}
	return set
}

func handle(index, generation uint32) store.Entity {
	return store.Entity(generation)<<32 | store.Entity(index)
}

// handle reads the generation of the entity with an index.
func (r *reader) handle(index uint64) store.Entity {
	generation := r.Uvarint()
	if index >= store.MaxEntities || generation == 0 || generation > math.MaxUint32 {
		r.Fail(errHandle)
	}
	return handle(uint32(index), uint32(generation))
}

// appendPairs appends the ends of some links, which are in order.
func appendPairs(b []byte, links []shadow.Link, chosen []uint32) []byte {
	b = binary.AppendUvarint(b, uint64(len(chosen)))
	var previous uint32
	for _, i := range chosen {
		source, target := links[i].Source, links[i].Target
		for _, n := range [...]uint32{source.Index() - previous, source.Generation(), target.Index(), target.Generation()} {
			b = binary.AppendUvarint(b, uint64(n))
		}
		previous = source.Index()
	}
	return b
}

// pairs reads the ends of links, into the memory of room.
func (r *reader) pairs(room []shadow.Pair) []shadow.Pair {
	const leastSize, memory = 4, 16
	count := r.Count(leastSize)
	if !r.spend(count, memory) {
		return room[:0]
	}
	pairs := slices.Grow(room[:0], count)
	var previous shadow.Pair
	for len(pairs) < count && r.Err() == nil {
		source := r.handle(uint64(previous.Source.Index()) + min(r.Uvarint(), store.MaxEntities))
		p := shadow.Pair{Source: source, Target: r.handle(r.Uvarint())}
		if p.Compare(previous) <= 0 {
			r.Fail(errLinks)
		}
		pairs, previous = append(pairs, p), p
	}
	return pairs
}
