package image

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/swath-ecs/swath/internal/core"
)

// Births and deaths shuffle rows, so writing each row's slot where it belongs
// would miss the caches every time. An image sorts them in two steps instead.
// A slot is first appended to its bucket, a stretch of the slots that fits the
// cache, and SortSlots then puts each bucket in order. Meanwhile the top bits
// of a slot's table hold its index xor its position, which is zero for one that
// has arrived in order.
type bucket struct {
	next, end uint32
	astray    uint32 // not zero if a slot is out of place
}

const maxBucketShift = 15

func (m *Image) makeBuckets(tables int) {
	m.shift = uint8(min(maxBucketShift, 32-bits.Len(uint(tables))))
	for lo, size := 0, 1<<m.shift; lo < len(m.slots.List); lo += size {
		size = min(size, len(m.slots.List)-lo)
		m.buckets = append(m.buckets, bucket{next: uint32(lo), end: uint32(lo + size)})
	}
}

// place adds the slots of entities in consecutive rows.
func (m *Image) place(entities []core.Entity, table, row uint32) error {
	slots, buckets, shift := m.slots.List, m.buckets, m.shift&31
	for i := 0; i < len(entities); {
		e := entities[i]
		if uint(e.Index()) >= uint(len(slots)) || e.Generation() == 0 {
			return fmt.Errorf("handle %dv%d is impossible with %d slots", e.Index(), e.Generation(), len(slots))
		}
		b := &buckets[e.Index()>>shift]
		at, end := b.next, b.end
		if at == end {
			return fmt.Errorf("a slot near %d is used twice", e.Index())
		}
		if off := e.Index() ^ at; off != 0 {
			b.next, b.astray = at+1, off
			slots[at] = core.Slot{Generation: e.Generation(), Table: table | bits.RotateLeft32(off, -int(shift)), Row: row + uint32(i)}
			i++
			continue
		}
		for ; at < end && i < len(entities) && entities[i].Index() == at && entities[i].Generation() != 0; at, i = at+1, i+1 {
			slots[at] = core.Slot{Generation: entities[i].Generation(), Table: table, Row: row + uint32(i)}
		}
		b.next = at
	}
	return nil
}

// PlaceRows accounts for the slots of rows [lo, hi) of the latest table.
func (m *Image) PlaceRows(lo, hi int) error {
	id := len(m.columns)
	m.slots.Living += hi - lo
	return m.place(m.entities[lo:hi], uint32(id), uint32(lo))
}

// AddDead accounts for a slot as core's Dead gave it.
func (m *Image) AddDead(e core.Entity) error {
	if err := m.place([]core.Entity{e}, core.NoTable, 0); err != nil {
		return err
	}
	if e.Generation() == math.MaxUint32 {
		m.slots.Retired++
	} else {
		*m.lastFree, m.lastFree = e.Index()+1, &m.slots.List[m.buckets[e.Index()>>m.shift].next-1].Row
	}
	return nil
}

// SortSlots is for when there have been as many handles as slots, so that every
// bucket is full. It fails unless each slot had one.
func (m *Image) SortSlots() error {
	var arrived []core.Slot
	shift, tableMask := int(m.shift), uint32(math.MaxUint32)>>m.shift
	for i, b := range m.buckets {
		if b.astray == 0 {
			continue
		}
		slots := m.slots.List[i<<shift : b.end]
		arrived = append(arrived[:0], slots...)
		clear(slots)
		for at, s := range arrived {
			slots[uint32(at)^bits.RotateLeft32(s.Table&^tableMask, shift)] = core.Slot{Generation: s.Generation, Table: s.Table & tableMask, Row: s.Row}
		}
		for at := range slots {
			if slots[at].Generation == 0 {
				return fmt.Errorf("slot %d is unaccounted for, and another is used twice", i<<shift+at)
			}
		}
	}
	return nil
}
