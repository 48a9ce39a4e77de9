package shadow

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/swath-ecs/swath/internal/wire"
	"github.com/swath-ecs/swath/store"
)

// A Component is the copy of one component's values.
type Component struct {
	Log Log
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

// Scattered slots are taken in batches, and a short loop first touches what the batch
// needs. Its loads miss the cache together, where those of the work would one after another.
const batchSize = 256

// Split appends each of the living slots to those that have the component, or to those that lack it.
func (c *Component) Split(slots, have, lack []uint32) (_, _ []uint32) {
	for batch := range slices.Chunk(slots, batchSize) {
		touchPlaces(c.shadow.places, batch)
		for _, slot := range batch {
			if c.Has(slot) {
				have = append(have, slot)
			} else {
				lack = append(lack, slot)
			}
		}
	}
	return have, lack
}

//go:noinline
func touchPlaces(places []place, slots []uint32) (sum uint32) {
	for _, slot := range slots {
		sum += places[slot].table
	}
	return sum
}

// AppendValues appends the Value of each slot.
func (c *Component) AppendValues(b []byte, slots []uint32) []byte {
	if c.size == 0 {
		return b
	}
	b = slices.Grow(b, len(slots)*c.size)
	for batch := range slices.Chunk(slots, batchSize) {
		if c.fixed {
			c.touchValues(batch)
		}
		for _, slot := range batch {
			b = append(b, c.Value(slot)...)
		}
	}
	return b
}

//go:noinline
func (c *Component) touchValues(slots []uint32) (sum byte) {
	places, columns, size := c.shadow.places, c.columns, c.size
	for _, slot := range slots {
		packed, at := columns[places[slot].table].packed, int(places[slot].row)*size
		sum += packed[at] + packed[at+size-1]
	}
	return sum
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
	data, err := c.codec.Encoded(values, &c.shadow.scratch)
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
	rows, first := len(t.entities), len(c.Log.Keys)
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
	c.Log.Keys = c.Log.Keys[:first+t.toSlots(c.Log.Keys[first:])]
}

// toSlots replaces rows by their slots, and returns how many are left. It drops the
// rows of arrivals, which were compared with another entity's copy.
func (t *table) toSlots(rows []uint32) (n int) {
	for _, row := range rows {
		if len(t.arrivals) == 0 || !t.arrived.Has(row) {
			rows[n] = t.entities[row].Index()
			n++
		}
	}
	return n
}

// updateRows logs those rows of whole blocks that differ from the copy, and writes over that.
func (col *column) updateRows(values wire.Values, lo, hi int) {
	c := col.of
	for b := lo / store.BlockRows; c.switched && b < blocksIn(hi); b++ {
		now := col.liveHolders(b)
		c.Log.Keys = AppendBits(c.Log.Keys, (now^col.holders[b])&rowsBelow(hi-b*store.BlockRows), b*store.BlockRows)
		col.holders[b] = now
	}
	switch {
	case values.Len() == 0:
	case c.fixed:
		col.updatePacked(values, lo, hi)
	default:
		col.updateLoose(values, lo, hi)
	}
}

// rowsBelow returns the bits of a block's first n rows, or of all.
func rowsBelow(n int) uint64 { return uint64(1)<<n - 1 }

func (col *column) updatePacked(values wire.Values, lo, hi int) {
	c := col.of
	first := len(c.Log.Keys)
	c.Log.Keys = overwriteValues(c.codec, col.packed, values, lo, hi, c.Log.Keys, &c.shadow.scratch)
	if c.switched {
		held := slices.DeleteFunc(c.Log.Keys[first:], func(row uint32) bool { return !col.holders.Has(row) })
		c.Log.Keys = c.Log.Keys[:first+len(held)]
	}
}

func (col *column) updateLoose(values wire.Values, lo, hi int) {
	c := col.of
	for row := lo; row < hi; row++ {
		if c.switched && !col.holders.Has(uint32(row)) {
			continue
		}
		if now := c.encoded(values.Slice(row, row+1)); !bytes.Equal(now, col.loose[row]) {
			col.loose[row] = append(col.loose[row][:0], now...)
			c.Log.Keys = append(c.Log.Keys, uint32(row))
		}
	}
}

// overwriteValues is overwrite for values [lo, hi) of a fixed size, which kept holds in their encoding.
func overwriteValues(codec *wire.Codec, kept []byte, values wire.Values, lo, hi int, changed []uint32, scratch *[]byte) []uint32 {
	const piece = 4096 // keeps the scratch in the cache
	size, _ := codec.Size()
	for ; lo < hi && size > 0; lo += piece {
		end := min(lo+piece, hi)
		now, _ := codec.Encoded(values.Slice(lo, end), scratch) // only references can fail
		changed = overwrite(kept[lo*size:end*size], now, size, lo, changed)
	}
	return changed
}
