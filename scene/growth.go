package scene

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/internal/memory"
	"github.com/swath-ecs/swath/internal/scenelimit"
)

// A growth follows the arrays of a world that is being loaded. Under a limit on
// addresses their spare capacity counts too, and Go cannot recover from an
// allocation that fails, so each large one is checked first.
type growth struct {
	slots    extent
	tables   map[string]*extent // by shape
	shape    []bool             // the last one asked for
	table    *extent            // and its table
	outgrown float64            // bytes given up, in pieces too small to use again
}

// An extent is the length and capacity of arrays that grow together.
type extent struct {
	length, capacity int
	rowBytes         float64
}

// withRoom returns e with room for n more rows, grown as the store would, and
// the bytes that this allocates and gives up.
func (e extent) withRoom(n int) (grown extent, allocated, outgrown float64) {
	if n <= e.capacity-e.length {
		return e, 0, 0
	}
	grown = extent{e.length, max(e.length+n, 2*e.capacity, 8), e.rowBytes}
	return grown, float64(grown.capacity) * e.rowBytes, float64(e.capacity) * e.rowBytes
}

// tableOf returns the extent of the table with the components that shape marks.
func (d *decoder) tableOf(shape []bool) *extent {
	g := &d.growth
	if g.table != nil && slices.Equal(g.shape, shape) {
		return g.table
	}
	if g.tables == nil {
		g.tables, g.slots.rowBytes = make(map[string]*extent), slotBytes
	}
	key := make([]byte, 0, 64)
	for _, has := range shape {
		key = append(key, 0)
		if has {
			key[len(key)-1] = 1
		}
	}
	g.shape, g.table = append(g.shape[:0], shape...), g.tables[string(key)]
	if g.table == nil {
		g.table = &extent{rowBytes: handleBytes + d.componentBytes(shape)}
		g.tables[string(key)] = g.table
	}
	return g.table
}

// uncheckedBytes is an allocation too small to be worth asking the system about.
const uncheckedBytes = 1 << 20

// afford notes that room is about to be made for n more entities of a shape, or
// refuses and notes nothing.
func (d *decoder) afford(n int, shape []bool) error {
	g, table := &d.growth, d.tableOf(shape)
	slots, newSlots, oldSlots := g.slots.withRoom(n)
	rows, newRows, oldRows := table.withRoom(n)
	if need := newSlots + newRows; need > uncheckedBytes && d.loader.options.Limits.MaxMemory == 0 {
		if room := memory.Room(need+g.outgrown) - g.outgrown; need > room {
			return fmt.Errorf("%w: after %d entities the scene needs %s more, and the limits of the process (ulimit) leave %s",
				scenelimit.ErrMemory, g.slots.length, inUnits(need), inUnits(max(room, 0)))
		}
	}
	g.slots, *table = slots, rows
	g.outgrown += oldSlots + oldRows
	return nil
}

// admit is afford for entities that are about to be created.
func (d *decoder) admit(n int, shape []bool) error {
	if err := d.afford(n, shape); err != nil {
		return err
	}
	d.growth.slots.length += n
	d.growth.table.length += n
	return nil
}

// admitListed admits one entity that take counted without knowing its shape.
func (d *decoder) admitListed(shape []bool) error {
	const checkEvery = 4096
	need := d.memory + d.tableOf(shape).rowBytes - handleBytes
	if d.growth.slots.length%checkEvery == checkEvery-1 {
		if err := d.loader.checkMemory(need); err != nil {
			return err
		}
	}
	if err := d.admit(1, shape); err != nil {
		return err
	}
	d.memory = need
	return nil
}
