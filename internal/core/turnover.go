package core

import (
	"math/bits"
	"slices"
	"sync/atomic"
)

// A Turnover applies many births and deaths at once.
//
// In each table, the first newborn takes the row and the slot of the first
// entity that dies, and so on. Newborns that are left over are appended. Rows
// that are left over are filled from the end of the table, in order.
type Turnover struct {
	world     *World
	byTable   []*tableTurnover // by id
	droppedAt uint64           // the world's, when byTable was right
	anyMarked atomic.Bool
	pinned    []Entity // the dying, while rows may move

	// These last for one call of Apply.
	active    []*tableTurnover
	cradles   []Cradle
	gone      []Entity // by active table, if somebody watches
	closing   closing
	exhausted atomic.Bool // some newborn's slot had no generation left

	// Born, unless nil, is told of each newborn before any watcher is.
	Born func(*Brood, Entity)

	apply         func()
	deliver       func(part int)
	broods        []*Brood
	sweptBackward bool
}

// A tableTurnover is one table's share.
type tableTurnover struct {
	table  *Table
	dying  []uint64 // a bit for each row
	marked atomic.Bool

	active         bool
	before         []int32 // for each block, the deaths in earlier ones
	length         int     // of the table, at the start
	deaths, births int
}

// replaced returns how many newborns take the place of an entity that dies.
func (t *tableTurnover) replaced() int { return min(t.deaths, t.births) }

// NewTurnover returns a turnover that has nothing to do yet.
func (w *World) NewTurnover() *Turnover {
	v := &Turnover{world: w}
	v.apply, v.deliver = v.applyHeld, v.deliverLitter
	v.closing.init(w)
	return v
}

func (v *Turnover) of(table *Table) *tableTurnover {
	if v.droppedAt != v.world.tables.droppedAt {
		v.byTable, v.droppedAt = nil, v.world.tables.droppedAt
	}
	if missing := int(table.id) + 1 - len(v.byTable); missing > 0 {
		v.byTable = append(v.byTable, make([]*tableTurnover, missing)...)
	}
	if v.byTable[table.id] == nil {
		v.byTable[table.id] = &tableTurnover{table: table}
	}
	return v.byTable[table.id]
}

// Prepare lets rows of the tables be marked, until the next structural change.
func (v *Turnover) Prepare(tables []*Table) {
	for _, table := range tables {
		if t := v.of(table); len(t.dying) < BlocksIn(table.Len()) {
			t.dying, t.before = perBlock(t.dying, len(table.moved)), make([]int32, len(table.moved))
		}
	}
}

// Mark dooms the rows of a block whose bits are set. Any goroutines may mark at once.
func (v *Turnover) Mark(table *Table, block int, rows uint64) {
	t := v.byTable[table.id]
	atomic.OrUint64(&t.dying[block], rows)
	if !t.marked.Load() {
		t.marked.Store(true)
		v.anyMarked.Store(true)
	}
}

// Pin turns the marks into handles, so that rows may move before Apply.
func (v *Turnover) Pin() {
	if !v.anyMarked.Swap(false) {
		return
	}
	for _, t := range v.byTable {
		if t != nil && t.marked.Swap(false) {
			for row := range t.rows(0) {
				v.pinned = append(v.pinned, t.table.entities[row])
			}
			clear(t.dying)
		}
	}
}

// Discard forgets the marks.
func (v *Turnover) Discard() {
	v.Pin()
	v.pinned = v.pinned[:0]
}

func (v *Turnover) unpin() {
	for _, e := range v.pinned {
		if table, row := v.world.TableOf(e); table != nil {
			v.Prepare([]*Table{table})
			v.Mark(table, row/BlockRows, 1<<(row%BlockRows))
		}
	}
	v.pinned = v.pinned[:0]
}

// Apply destroys the marked entities, and creates those of the broods.
// Which way the steps went through the rows is only a hint.
func (v *Turnover) Apply(broods []*Brood, sweptBackward bool) {
	v.world.CheckUnjournaled("applying births and deaths")
	v.broods, v.sweptBackward = broods, sweptBackward
	v.world.Hold(v.apply)
}

func (v *Turnover) applyHeld() {
	defer v.finish()
	v.unpin()
	v.count()
	v.reserve()
	watched := v.watched()
	if watched {
		v.tellDying()
	}
	v.skipSpentHandles()
	v.exhaustCeded()
	for _, t := range v.active {
		t.vacate(v.world.Now())
		v.closing.close(t)
	}
	for _, t := range v.active {
		v.extend(t)
	}
	v.deliverAll()
	if v.Born != nil {
		v.tellBorn()
	}
	if watched {
		v.tellRest()
	}
}

// count finds the tables with anything to do, in walking order, and gives each litter its place among their newborns.
func (v *Turnover) count() {
	for i := 0; v.anyMarked.Load() && i < len(v.byTable); i++ {
		if t := v.byTable[i]; t != nil && t.marked.Load() {
			v.activate(t)
			for b, word := range t.dying[:t.blocks()] {
				t.before[b] = int32(t.deaths)
				t.deaths += bits.OnesCount64(word)
			}
		}
	}
	litters := 0
	for _, brood := range v.broods {
		litters += brood.litters.Litters()
	}
	v.cradles = slices.Grow(v.cradles, litters) // however the newborns are spread
	for _, brood := range v.broods {
		for litter := range brood.litters.Litters() {
			if n := brood.litters.Len(litter); n > 0 {
				t := v.of(brood.table())
				v.activate(t)
				v.cradles = append(v.cradles, Cradle{turnover: v, to: t, brood: brood, litter: litter, first: t.births, n: n})
				t.births += n
			}
		}
	}
	slices.SortFunc(v.active, func(a, b *tableTurnover) int { return compareTables(a.table, b.table) })
}

func (v *Turnover) activate(t *tableTurnover) {
	if !t.active {
		t.active, t.length = true, t.table.Len()
		v.active = append(v.active, t)
	}
}

// reserve makes all the room first, so that passing a limit changes nothing.
func (v *Turnover) reserve() {
	growth := 0
	for _, t := range v.active {
		growth += t.births - t.deaths
	}
	v.world.slots.reserve(growth)
	for _, t := range v.active {
		t.table.reserve(t.births - t.deaths)
	}
	for i := range v.cradles {
		v.cradles[i].brood.makeSwitches(v.cradles[i].to.table)
	}
}

// skipSpentHandles takes each dying entity to the highest handle that its slot has issued.
func (v *Turnover) skipSpentHandles() {
	slots := &v.world.slots
	for i, generation := range slots.Spent {
		s := &slots.List[i]
		if int(s.Table) >= len(v.byTable) {
			continue
		}
		if t := v.byTable[s.Table]; t != nil && t.deaths > 0 && t.dying[s.Row/BlockRows]>>(s.Row%BlockRows)&1 != 0 {
			s.Generation, t.table.entities[s.Row] = generation, MakeEntity(i, generation)
			delete(slots.Spent, i)
		}
	}
}

// vacate takes from the dying rows what they have outside the columns, and stamps them.
func (t *tableTurnover) vacate(now Tick) {
	table := t.table
	if t.deaths == 0 {
		return
	}
	for b, word := range t.dying[:t.blocks()] {
		stamp := table.moved[b]
		if word != 0 {
			stamp = now // which compiles to no branch
		}
		table.moved[b] = stamp
		if !table.special {
			continue
		}
		if table.HasDisabled() {
			table.disabled.putBlock(b, table.disabled.words[b]&^word)
		}
		for _, s := range table.switches {
			s.dropAll(b, word)
		}
	}
	if table.special {
		table.reclassify()
	}
}

// extend appends rows and handles for the newborns that replace nobody.
func (v *Turnover) extend(t *tableTurnover) {
	n, table := t.births-t.deaths, t.table
	if n <= 0 {
		return
	}
	// Slots that retire leave the world with fewer than were reserved.
	v.world.slots.reserve(n)
	table.entities = table.entities[:t.length+n]
	v.world.slots.issueAll(table.id, t.length, table.entities[t.length:])
	v.world.slots.Living += n
	stamp(table.moved, t.length, t.length+n, v.world.Now())
}

func (v *Turnover) finish() {
	for _, t := range v.active {
		if t.marked.Swap(false) {
			clear(t.dying)
		}
		t.active, t.deaths, t.births = false, 0, 0
	}
	v.anyMarked.Store(false)
	clear(v.active)
	clear(v.cradles)
	v.active, v.cradles, v.gone = v.active[:0], v.cradles[:0], v.gone[:0]
}

// blocks returns how many blocks may have marks.
func (t *tableTurnover) blocks() int {
	if !t.active {
		return len(t.dying)
	}
	return min(len(t.dying), BlocksIn(t.length))
}

// rows yields the dying rows in order, from one on. Only for the first need they not have been counted.
func (t *tableTurnover) rows(from int) func(yield func(row int) bool) {
	return func(yield func(int) bool) {
		for c := t.seek(from); c.next(); {
			if !yield(c.row) {
				return
			}
		}
	}
}

// A dyingCursor walks the dying rows of a table.
type dyingCursor struct {
	words      []uint64
	block, row int
	left       uint64 // of the block's bits
}

// seek returns a cursor just before the n'th dying row.
func (t *tableTurnover) seek(n int) dyingCursor {
	c := dyingCursor{words: t.dying[:t.blocks()], block: -1}
	if n > 0 && n < t.deaths {
		after, _ := slices.BinarySearch(t.before[:len(c.words)], int32(n+1))
		c.block, c.left = after-1, c.words[after-1]
		for range n - int(t.before[c.block]) {
			c.left &= c.left - 1
		}
	} else if n > 0 {
		c.words = nil
	}
	return c
}

// take sets the first n of the list to the next rows. It needs room for a block more.
func (c *dyingCursor) take(list []int32, n int) {
	if n == 0 {
		return
	}
	block, have := c.block, ListRows(list, 0, c.left, c.block*BlockRows)
	for have < n {
		block++
		have = ListRows(list, have, c.words[block], block*BlockRows)
	}
	c.block, c.left = block, c.words[block]&(^uint64(1)<<(list[n-1]%BlockRows))
}

func (c *dyingCursor) next() bool {
	for c.left == 0 {
		if c.block++; c.block >= len(c.words) {
			return false
		}
		c.left = c.words[c.block]
	}
	c.row = c.block*BlockRows + bits.TrailingZeros64(c.left)
	c.left &= c.left - 1
	return true
}
