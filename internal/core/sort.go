package core

import (
	"fmt"
	"math/bits"
	"slices"
)

// A sorter is the memory for putting rows in order.
type sorter struct {
	keys, spareKeys   []uint64
	order, spareOrder []int32 // for each row, the one whose entity it is to get
	bytes             []uint64
	done              []bool
}

func (s *sorter) reservedBytes() int64 {
	return 8*int64(cap(s.keys)+cap(s.spareKeys)+cap(s.bytes)) + 4*int64(cap(s.order)+cap(s.spareOrder)) + int64(cap(s.done))
}

// SortBy sorts the rows of each of q's tables that has t by a key of their values, and keeps equal ones in order.
func SortBy[T any](t *Type, q *Query, key func(*T) int64) {
	w := q.world
	if w.OwnComponent(t); q.readOnly {
		panic(fmt.Sprintf("store: SortBy of %q through a read-only query; query the World, between frames or in an exclusive step", t.name))
	}
	if t.switched {
		panic(fmt.Sprintf("store: SortBy of %q, which is switchable or transient; sort by a component that every row of a table has", t.name))
	}
	w.CheckIdle("SortBy")
	s := &w.sorter
	for _, table := range q.Tables() {
		values := Slice[T](t, table.id, 0, table.Len())
		s.keys = Resize(s.keys, len(values))
		w.Hold(func() {
			w.Loop(func() {
				for i := range values {
					s.keys[i] = uint64(key(&values[i])) ^ 1<<63
				}
			})
			w.sortRows(table, s)
		})
	}
}

// radixBits at most are sorted by in one pass.
const radixBits = 11

// sort sets the order, by the bits in which the keys differ from the least.
func (s *sorter) sort() {
	n, least := len(s.keys), slices.Min(s.keys)
	s.order, s.spareOrder, s.spareKeys = Resize(s.order, n), Resize(s.spareOrder, n), Resize(s.spareKeys, n)
	var all uint64
	for i := range s.keys {
		s.keys[i], s.order[i] = s.keys[i]-least, int32(i)
		all |= s.keys[i]
	}
	widest := min(radixBits, bits.Len(uint(n)))
	passes := (bits.Len64(all) + widest - 1) / widest
	for pass := range passes {
		width := (bits.Len64(all) + passes - 1) / passes
		s.pass(pass*width, width)
	}
}

func (s *sorter) pass(shift, width int) {
	var room [1 << radixBits]int32
	starts, mask := room[:1<<width], uint64(1)<<width-1
	for _, key := range s.keys {
		starts[key>>shift&mask]++
	}
	var before int32
	for digit, n := range starts {
		starts[digit], before = before, before+n
	}
	for i, key := range s.keys {
		at := &starts[key>>shift&mask]
		s.spareKeys[*at], s.spareOrder[*at] = key, s.order[i]
		*at++
	}
	s.keys, s.spareKeys, s.order, s.spareOrder = s.spareKeys, s.keys, s.spareOrder, s.order
}

// sortRows sorts a table by the sorter's keys.
func (w *World) sortRows(table *Table, s *sorter) {
	if slices.IsSorted(s.keys) {
		return
	}
	s.sort()
	w.outdateRanks()
	if w.Journaling() {
		types, was := table.types, slices.Clone(table.entities)
		w.journal.changes = append(w.journal.changes, Change{op: opCustom, revert: func() { w.restoreOrder(types, was) }})
	}
	handles := column{base: ArrayOf(table.entities).base, size: 8, shape: shape8}
	s.permute(&handles)
	for i := range table.columns {
		s.permute(&table.columns[i])
	}
	if !table.Uniform() {
		s.eachSwap(table.swapExtras)
	}
	now := w.Now()
	for row, from := range s.order {
		if row != int(from) {
			w.slots.List[table.entities[row].Index()].Row, table.moved[row/BlockRows] = uint32(row), now
		}
	}
}

func (s *sorter) permute(c *column) {
	if c.shape == shapePointers {
		s.eachSwap(func(a, b int) { c.typ.layout.typed.swap(c.at(a), c.at(b)) })
		return
	}
	s.bytes = Resize(s.bytes, (len(s.order)*int(c.size)+7)/8)
	gathered := Array{ArrayOf(s.bytes).base, c.size, len(s.order)}
	c.gather(gathered, s.order)
	copy(Array{c.base, c.size, len(s.order)}.Bytes(), gathered.Bytes())
}

// eachSwap calls swap with pairs of rows whose exchange comes to the order.
func (s *sorter) eachSwap(swap func(a, b int)) {
	s.done = Resize(s.done, len(s.order))
	clear(s.done)
	for first := range s.order {
		for row := first; !s.done[row]; row = int(s.order[row]) {
			if s.done[row] = true; int(s.order[row]) != first {
				swap(row, int(s.order[row]))
			}
		}
	}
}

// restoreOrder puts those of the entities that are still in the table of these types first, and in this order.
func (w *World) restoreOrder(types []*Type, entities []Entity) {
	table, s := w.FindTable(types), &w.sorter
	if table == nil || table.Len() == 0 {
		return
	}
	s.keys = Resize(s.keys, table.Len())
	for row := range s.keys {
		s.keys[row] = uint64(len(entities))
	}
	for i, e := range entities {
		if at, row := w.TableOf(e); at == table {
			s.keys[row] = uint64(i)
		}
	}
	w.sortRows(table, s)
}
