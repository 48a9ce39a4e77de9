package shadow

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"

	"github.com/swath-ecs/swath/internal/wire"
	"github.com/swath-ecs/swath/store"
)

// A Component is the copy of one component's values.
type Component struct {
	// A slot is in one of these logs if the component has changed, come or gone there. Written has the
	// commonest changes, to values of a fixed size that stay in their rows, with the new values.
	// That spares each feed two cache misses for each.
	Written, Touched Log

	Err error // why the last Update could not encode some value

	shadow   *Shadow
	typ      *store.Type // nil for being disabled, which is kept as a switchable tag is
	codec    *wire.Codec
	size     int // of an encoded value, if that is fixed
	fixed    bool
	switched bool
	columns  []*column // by the table's number
}

// Follow adds a component to the copy, from the next Update on.
func (s *Shadow) Follow(t *store.Type, codec *wire.Codec) *Component {
	c := &Component{shadow: s, typ: t, codec: codec, switched: t.Switchable() || t.Transient()}
	c.size, c.fixed = codec.Size()
	c.Written.Size = c.size
	s.components = append(s.components, c)
	return c
}

// Drop takes the component out of the copy.
func (c *Component) Drop() {
	s := c.shadow
	s.components = slices.DeleteFunc(s.components, func(other *Component) bool { return other == c })
	for _, col := range c.columns {
		if col != nil {
			col.table.columns = slices.DeleteFunc(col.table.columns, func(other *column) bool { return other == col })
		}
	}
}

// Changed makes a set of the slots in either log since a version.
func (c *Component) Changed(slots *Set, since uint64) {
	slots.Reset(c.shadow.Slots())
	for _, log := range [...]*Log{&c.Written, &c.Touched} {
		keys, _ := log.Since(since)
		slots.AddAll(keys)
	}
}

// Forget is [Log.Forget] for both logs.
func (c *Component) Forget(horizon uint64) {
	c.Written.Forget(horizon)
	c.Touched.Forget(horizon)
}

// Seal is [Log.Seal] for both logs.
func (c *Component) Seal(version, horizon uint64, scratch *Set) {
	c.Written.Seal(version, horizon, c.shadow.Slots(), scratch)
	c.Touched.Seal(version, horizon, c.shadow.Slots(), scratch)
}

// Has reports whether the living entity in a slot has the component.
func (c *Component) Has(slot uint32) bool {
	p := &c.shadow.places[slot]
	col := c.columnIn(int(p.table))
	return col != nil && col.has(p.row)
}

// Value returns the encoded value of an entity that has one.
func (c *Component) Value(slot uint32) []byte {
	p := &c.shadow.places[slot]
	return c.columns[p.table].value(p.row)
}

func (c *Component) columnIn(table int) *column {
	if table < len(c.columns) {
		return c.columns[table]
	}
	return nil
}

func (c *Component) addColumn(t *table) {
	c.columns = Resized(c.columns, max(len(c.columns), t.number+1))
	c.columns[t.number] = &column{of: c, table: t}
	t.columns = append(t.columns, c.columns[t.number])
}

// A column is a component's copy for one table.
type column struct {
	of      *Component
	table   *table
	filled  bool     // by some Update
	holders Bits     // of a switched component
	packed  []byte   // the values, if their size is fixed
	loose   [][]byte // otherwise
}

func (col *column) has(row uint32) bool {
	return col.filled && (!col.of.switched || col.holders.Has(row))
}

func (col *column) value(row uint32) []byte {
	if c := col.of; c.fixed {
		return col.packed[int(row)*c.size:][:c.size]
	}
	return col.loose[row]
}

func (col *column) liveHolders(block int) uint64 {
	if col.of.typ == nil {
		return col.table.live.Disabled(block)
	}
	return col.table.live.Holders(col.of.typ, block)
}

// liveValues returns the world's column, which is empty for a tag and for a switched component that has lost its room.
func (col *column) liveValues() wire.Values {
	if c := col.of; c.size > 0 {
		if values := col.table.live.Read(c.typ); values.Len() > 0 {
			return c.codec.Values(values.At(0), values.Len())
		}
	}
	return wire.Values{}
}

// encoded returns nothing for values that cannot be encoded, which differs from any that can.
func (c *Component) encoded(values wire.Values) []byte {
	data, err := c.codec.Encoded(values, &c.shadow.scratch.encoded)
	c.Err = cmp.Or(c.Err, err)
	return data
}

// differsFromCopy compares a row of the world with the copy of a slot's entity.
func (col *column) differsFromCopy(row, slot uint32) bool {
	c := col.of
	has := !c.switched || col.liveHolders(int(row/64))>>(row%64)&1 != 0
	if has != c.Has(slot) {
		return true
	}
	return has && c.size > 0 && !bytes.Equal(c.Value(slot), c.encoded(col.liveValues().Slice(int(row), int(row)+1)))
}

// update compares the rows that may have changed, once the table's copy has the right entities.
func (col *column) update() {
	c, t := col.of, col.table
	rows, first := len(t.entities), len(c.Written.Keys)
	if c.switched {
		col.holders = Resized(col.holders, blocksIn(rows))
	}
	if c.fixed {
		col.packed = Resized(col.packed, rows*c.size)
	} else {
		col.loose = Resized(col.loose, rows)
	}
	values := col.liveValues()
	switch {
	case !col.filled || c.typ != nil && c.codec.Refers():
		// What a value refers to can change without a stamp.
		col.updateRows(values, 0, rows)
	case c.typ == nil:
		for lo, hi := range t.live.Moved(c.shadow.since) {
			col.updateRows(values, lo, hi)
		}
	case c.switched || c.size > 0:
		for lo, hi := range t.live.Changed(c.typ, c.shadow.since) {
			col.updateRows(values, lo, hi)
		}
	}
	col.filled = true
	rowsToSlots(c.Written.Keys[first:], t.entities)
}

// rowsToSlots replaces each row with its entity's index. In a loop of their own, the cache misses overlap.
func rowsToSlots(rows []uint32, entities []store.Entity) {
	for i, row := range rows {
		rows[i] = entities[row].Index()
	}
}

// updateRows logs those rows of whole blocks that differ from the copy, and writes over that.
// Arrivals are not logged, as their rows held another entity's copy.
func (col *column) updateRows(values wire.Values, lo, hi int) {
	c := col.of
	for b := lo / store.BlockRows; c.switched && b < blocksIn(hi); b++ {
		now, first := col.liveHolders(b), b*store.BlockRows
		for flipped := (now ^ col.holders[b]) & bitsBelow(hi-first); flipped != 0; flipped &= flipped - 1 {
			col.touch(first + bits.TrailingZeros64(flipped))
		}
		col.holders[b] = now
	}
	switch {
	case values.Len() == 0:
	case c.fixed:
		overwrite(c.codec, col.packed, values, lo, hi, &c.shadow.scratch, col.logWritten)
	default:
		col.updateLoose(values, lo, hi)
	}
}

// bitsBelow returns a word's first n bits, or all of them.
func bitsBelow(n int) uint64 { return uint64(1)<<n - 1 }

func (col *column) touch(row int) {
	if c, t := col.of, col.table; !t.arrived.Has(uint32(row)) {
		c.Touched.Keys = append(c.Touched.Keys, t.entities[row].Index())
	}
}

// logWritten logs rows, which update turns into slots.
func (col *column) logWritten(differences []difference) {
	c, t := col.of, col.table
	if len(t.arrivals) > 0 {
		for i, d := range differences {
			differences[i].mask &^= t.arrived[d.block]
		}
	}
	if c.switched {
		for i, d := range differences {
			differences[i].mask &= col.holders[d.block]
		}
	}
	c.Written.Keys = appendIndexes(c.Written.Keys, differences)
	c.Written.Values = appendDiffering(c.Written.Values, col.packed, c.size, differences)
}

// appendIndexes appends the index of each value that differed.
func appendIndexes(indexes []uint32, differences []difference) []uint32 {
	for _, d := range differences {
		indexes = AppendBits(indexes, d.mask, d.block*store.BlockRows)
	}
	return indexes
}

// appendDiffering appends those values of that size which differed.
func appendDiffering(b, values []byte, size int, differences []difference) []byte {
	for _, d := range differences {
		block := values[d.block*store.BlockRows*size:]
		for mask := d.mask; mask != 0; {
			var lo, hi int
			lo, hi, mask = cutRun(mask)
			b = append(b, block[lo*size:hi*size]...)
		}
	}
	return b
}

func (col *column) updateLoose(values wire.Values, lo, hi int) {
	c := col.of
	for row := lo; row < hi; row++ {
		if c.switched && !col.holders.Has(uint32(row)) {
			continue
		}
		if now := c.encoded(values.Slice(row, row+1)); !bytes.Equal(now, col.loose[row]) {
			col.loose[row] = append(col.loose[row][:0], now...)
			col.touch(row)
		}
	}
}
