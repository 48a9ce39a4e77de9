package scheduler

import (
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/prefetch"
	"github.com/swath-ecs/swath/store"
)

// Calling each step on a table of a few rows costs more than the rows do. So
// the rows of neighbouring tiny tables are copied into one tile, a bundle, and back.

// Blind declares that a tile step knows nothing of its rows but their columns and
// entities: it does not call [Tile.Has]. Its tiles may then join the rows of
// several small tables, and are not ended by transient components. Systems that
// swathgen writes are blind.
func (s *Setup) Blind() {
	s.hasRows, s.system().blind = true, true
}

const (
	bundleRows = 4 * core.BlockRows
	// manyTables in a run make bundles worth their memory.
	manyTables = 8
)

// A bundleForm is the columns that some steps use.
type bundleForm struct {
	steps   []*system
	columns []bundleColumn
	bytes   int
	usable  bool // the steps can share tiles
}

type bundleColumn struct {
	typ     *core.Type
	size    int
	offset  int // in a bundle's memory
	written bool
}

// A bundle is one worker's tile in the making.
type bundle struct {
	form     *bundleForm
	memory   []byte
	tables   []*boundTable
	rows     int
	entities []store.Entity // empty until a step asks

	// On a route, these take the place of memory and entities.
	arrays []core.Array
	listed []store.Entity
}

func newBundleForm(steps []*system) *bundleForm {
	// Even a bundle of tags needs an address.
	form := &bundleForm{steps: steps, bytes: 1, usable: true}
	for _, sys := range steps {
		form.usable = form.usable && sys.blind && !sys.kills && !sys.sifts && sys.journey == nil
		for _, t := range sys.columns {
			form.usable = form.usable && !t.Layout().HasPointers() && !sys.filter.MayLack(t)
			i := slices.IndexFunc(form.columns, func(c bundleColumn) bool { return c.typ == t })
			if i < 0 {
				size := int(t.Layout().Size())
				i, form.columns = len(form.columns), append(form.columns, bundleColumn{typ: t, size: size, offset: form.bytes - 1})
				form.bytes += size*bundleRows + copyUnit
			}
			form.columns[i].written = form.columns[i].written || slices.ContainsFunc(sys.written, func(w writtenType) bool { return w.typ == t })
		}
	}
	return form
}

// planBundles gives each table its form, and notes where its columns are.
func (r *run) planBundles(allowed bool) {
	r.bundleBytes, r.columnBytes = 0, r.columnBytes[:0]
	if !allowed || len(r.tables) < manyTables {
		return
	}
	var steps []*system
	var form *bundleForm
	for i := range r.tables {
		bound := &r.tables[i]
		if !slices.Equal(bound.steps, steps) {
			steps = bound.steps
			form = r.formFor(steps)
		}
		bound.form = form
		if form == nil {
			continue
		}
		first := len(r.columnBytes)
		for _, c := range form.columns {
			r.columnBytes = append(r.columnBytes, c.typ.Room(bound.table))
		}
		bound.columns = r.columnBytes[first:]
		r.bundleBytes = max(r.bundleBytes, form.bytes)
	}
}

func (r *run) formFor(steps []*system) *bundleForm {
	i := slices.IndexFunc(r.forms, func(f *bundleForm) bool { return slices.Equal(f.steps, steps) })
	if i < 0 {
		i, r.forms = len(r.forms), append(r.forms, newBundleForm(steps))
	}
	if !r.forms[i].usable {
		return nil
	}
	return r.forms[i]
}

// reserveBundles gives every worker room for a bundle of that many bytes.
func (s *Scheduler) reserveBundles(bytes int) {
	s.home.bundle.reserve(bytes)
	for i := 0; s.pool != nil && i < len(s.pool.workers); i++ {
		s.pool.workers[i].at.bundle.reserve(bytes)
	}
}

func (b *bundle) reserve(bytes int) {
	if len(b.memory) < bytes {
		b.memory = core.AlignedBytes(uintptr(bytes))
		b.tables, b.entities = make([]*boundTable, 0, bundleRows), make([]store.Entity, 0, bundleRows)
	}
}

// gather adds a tiny table to the bundle, and runs that first if it has no room.
func (at *place) gather(bound *boundTable, rows, limit int) {
	b := &at.bundle
	if b.form != bound.form || b.rows+rows > limit {
		at.runBundle()
		b.form = bound.form
	}
	for i := range b.form.columns {
		c := &b.form.columns[i]
		copy(b.memory[c.offset+b.rows*c.size:], roundedUp(bound.columns[i], rows*c.size))
	}
	b.tables, b.rows = append(b.tables, bound), b.rows+rows
}

// copyUnit is what copies are rounded up to, so that their lengths are easy to predict.
const copyUnit = 128

// roundedUp returns at least n bytes of a column. Those past its rows mean nothing.
func roundedUp(column []byte, n int) []byte {
	return column[:min(len(column), (n+copyUnit-1)&^(copyUnit-1))]
}

// runBundle takes the bundle through its steps, and returns what they write to the tables.
func (at *place) runBundle() {
	b := &at.bundle
	if b.rows == 0 {
		return
	}
	at.table, at.tableID, at.first, at.rows, at.bundled = nil, b.tables[0].table.ID(), 0, b.rows, true
	at.runSteps(b.form.steps)
	at.bundled = false
	row := 0
	for _, bound := range b.tables {
		rows := bound.table.Len()
		for i := range b.form.columns {
			if c := &b.form.columns[i]; c.written {
				copy(roundedUp(bound.columns[i], rows*c.size), b.memory[c.offset+row*c.size:])
			}
		}
		row += rows
	}
	b.clear()
}

func (b *bundle) clear() {
	b.tables, b.entities, b.rows, b.arrays, b.listed = b.tables[:0], b.entities[:0], 0, nil, nil
}

// bundledColumn returns the tile's rows of a type.
func (at *place) bundledColumn(t *core.Type) core.Array {
	b, i := &at.bundle, 0
	for b.form.columns[i].typ != t {
		i++
	}
	if b.arrays != nil {
		return b.arrays[i].Slice(at.first, at.first+at.rows)
	}
	return t.Layout().ArrayIn(b.memory[b.form.columns[i].offset:], b.rows)
}

func (b *bundle) allEntities() []store.Entity {
	if b.listed != nil {
		return b.listed
	}
	for i := 0; len(b.entities) < b.rows; i++ {
		b.entities = append(b.entities, b.tables[i].table.Entities()...)
	}
	return slices.Clip(b.entities)
}

// tablesAhead is how far ahead of a tiny table others are asked for.
const tablesAhead = 4

func (r *run) prefetchTable(i int) {
	if 0 <= i && i < len(r.tables) {
		prefetch.Ranges(r.tables[i].hints)
	}
}
