package delta

import (
	"encoding/binary"
	"slices"

	"github.com/swath-ecs/swath/delta/internal/shadow"
	"github.com/swath-ecs/swath/store"
)

// The sections of a delta are numbered from 0, which is about being disabled. The schema's types follow.
const firstTypeSection = 1

// A log is dense if it has an entry for one in this many slots. Room for a value in every slot is then in proportion to it.
const denseShare = 4

// A writer makes a feed's deltas. It holds only memory to reuse.
type writer struct {
	feed    *Feed
	shadow  *shadow.Shadow
	entered shadow.Set   // the slots whose entity the replica may lack, or have in vain
	doubts  shadow.Set   // the slots in which a component must be looked up
	keys    shadow.Set   // the slots or cells that get a value
	runs    []shadow.Run // of keys

	gone, whole       []uint32 // those slots, without and with an entity
	removed, assigned []uint32 // of the section in progress
	sources           []uint32 // of a relation

	dense  bool   // the section's log is so long that its values are sorted through bySlot
	bySlot []byte // room for a value in every slot
}

func (w *writer) append(b []byte, f *Feed) []byte {
	w.feed, w.shadow = f, f.source.shadow
	b = binary.LittleEndian.AppendUint64(b, f.id)
	b = binary.AppendUvarint(binary.AppendUvarint(b, f.source.version), f.base)
	if f.base == 0 {
		b = append(binary.AppendUvarint(b, uint64(len(f.schema))), f.schema...)
	}
	b = w.appendEntities(b)
	b = w.appendComponent(b, 0, w.shadow.Disabled, false)
	for i, t := range f.types {
		switch section := firstTypeSection + i; {
		case t.component != nil:
			b = w.appendComponent(b, section, t.component, t.role == oneToMany)
		case t.cells != nil:
			b = w.appendCells(b, section, t.cells)
		default:
			b = w.appendLinks(b, section, t.links)
		}
	}
	return b
}

func (w *writer) appendEntities(b []byte) []byte {
	f := w.feed
	w.entered.Reset(w.shadow.Slots())
	w.gone, w.whole = w.gone[:0], w.whole[:0]
	if f.base == 0 {
		w.whole = f.visible.AppendTo(w.whole)
	} else {
		slots, _ := f.entered.Since(f.base)
		w.entered.AddAll(slots)
	}
	for _, slot := range w.entered.Sorted() {
		if f.visible.Has(slot) {
			w.whole = append(w.whole, slot)
		} else {
			w.gone = append(w.gone, slot)
		}
	}
	b = appendSet(appendSet(b, w.gone), w.whole)
	for _, slot := range w.whole {
		b = binary.AppendUvarint(b, uint64(w.shadow.Generation(slot)))
	}
	return b
}

func (w *writer) appendComponent(b []byte, section int, c *shadow.Component, isRelation bool) []byte {
	f := w.feed
	var own *shadow.Log
	if f.changed != nil && section >= firstTypeSection {
		own = &f.changed[section-firstTypeSection]
	}
	w.removed, w.assigned = w.removed[:0], w.assigned[:0]
	for _, slot := range w.findDoubts(c, own, isRelation) {
		switch {
		case c.Has(slot) && (!isRelation || w.sees(targetOf(c, slot))):
			w.assigned = append(w.assigned, slot)
		case f.base > 0 && !w.entered.Has(slot): // or else it comes whole, and loses whatever it is not given
			w.removed = append(w.removed, slot)
		}
	}
	hasWritten := f.base > 0 && own == nil && !isRelation && w.pickWritten(c)
	if len(w.removed)+len(w.assigned) == 0 && !hasWritten {
		return b
	}
	b = appendSet(binary.AppendUvarint(b, uint64(section)), w.removed)
	if hasWritten {
		return w.appendWritten(b, c)
	}
	b, start := beginValues(appendSet(b, w.assigned))
	for i := 0; c.Written.Size > 0 && i < len(w.assigned); i++ {
		b = append(b, c.Value(w.assigned[i])...)
	}
	return endValues(b, start)
}

// pickWritten makes keys the slots whose logged values can be sent as they are, and reports whether there are any.
func (w *writer) pickWritten(c *shadow.Component) bool {
	written, values := c.Written.Since(w.feed.base)
	if len(written) == 0 {
		return false
	}
	slots, size := w.shadow.Slots(), c.Written.Size
	w.keys.Reset(slots)
	w.dense = len(written) >= slots/denseShare
	if w.dense {
		w.bySlot = slices.Grow(w.bySlot[:0], slots*size)[:slots*size]
		w.keys.Spread(w.bySlot, written, values, size)
	} else {
		w.keys.AddAll(written)
	}
	w.keys.Keep(w.feed.visible, &w.doubts)
	return !w.keys.Empty()
}

// appendWritten appends the slots and values of those assigned, merged with those picked.
func (w *writer) appendWritten(b []byte, c *shadow.Component) []byte {
	w.keys.AddAll(w.assigned)
	w.runs = w.keys.AppendRuns(w.runs[:0])
	b, start := beginValues(appendRuns(b, w.runs))
	if w.dense {
		return endValues(w.appendBySlot(b, c), start)
	}
	return endValues(w.appendByRank(b, c), start)
}

func (w *writer) appendBySlot(b []byte, c *shadow.Component) []byte {
	size := c.Written.Size
	for _, slot := range w.assigned {
		copy(w.bySlot[int(slot)*size:], c.Value(slot))
	}
	return shadow.AppendValues(b, w.bySlot, size, w.runs)
}

// appendByRank copies each value straight to its place. A later one replaces an earlier one.
func (w *writer) appendByRank(b []byte, c *shadow.Component) []byte {
	keys, size, first := &w.keys, c.Written.Size, len(b)
	length := keys.Rank() * size
	b = slices.Grow(b, length)[:first+length]
	written, values := c.Written.Since(w.feed.base)
	for i, slot := range written {
		if keys.Has(slot) {
			copy(b[first+keys.Position(slot)*size:], values[i*size:][:size])
		}
	}
	for _, slot := range w.assigned {
		copy(b[first+keys.Position(slot)*size:], c.Value(slot))
	}
	return b
}

// findDoubts returns the visible slots in which a component must be looked up, as the replica may be
// wrong about it. They are all in the feed's own log, if it has one. Otherwise pickWritten finds the rest.
func (w *writer) findDoubts(c *shadow.Component, own *shadow.Log, isRelation bool) []uint32 {
	f := w.feed
	if f.base == 0 {
		return w.whole
	}
	w.doubts.Reset(w.shadow.Slots())
	w.doubt(w.whole)
	switch {
	case own != nil:
		w.doubtChanges(own)
	case isRelation:
		w.doubtChanges(&c.Touched)
		w.doubtChanges(&c.Written)
	default:
		w.doubtChanges(&c.Touched)
	}
	if isRelation && own != nil && !w.entered.Empty() {
		// A source has its link only while the target is in sight.
		w.sources = f.visible.AppendTo(w.sources[:0])
		w.doubt(slices.DeleteFunc(w.sources, func(slot uint32) bool { return !c.Has(slot) || !w.entered.Has(targetOf(c, slot).Index()) }))
	}
	return w.doubts.Sorted()
}

func (w *writer) doubtChanges(log *shadow.Log) {
	slots, _ := log.Since(w.feed.base)
	w.doubt(slots)
}

func (w *writer) doubt(slots []uint32) {
	for _, slot := range slots {
		if w.feed.visible.Has(slot) {
			w.doubts.Add(slot)
		}
	}
}

func targetOf(relation *shadow.Component, slot uint32) store.Entity {
	return store.Entity(binary.LittleEndian.Uint64(relation.Value(slot)))
}

func (w *writer) sees(e store.Entity) bool { return w.feed.visible.Has(e.Index()) && w.shadow.Has(e) }

func (w *writer) appendCells(b []byte, section int, c *shadow.Cells) []byte {
	if w.feed.base == 0 {
		b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(section)), uint64(c.Len()))
		b, start := beginValues(appendRun(b, 0, c.Len()))
		return endValues(append(b, c.All()...), start)
	}
	w.keys.Reset(c.Len())
	changed, _ := c.Log.Since(w.feed.base)
	if len(changed) == 0 {
		return b
	}
	w.keys.AddAll(changed)
	w.runs = w.keys.AppendRuns(w.runs[:0])
	b, start := beginValues(appendRuns(binary.AppendUvarint(b, uint64(section)), w.runs))
	return endValues(c.AppendValues(b, w.runs), start)
}

func (w *writer) appendLinks(b []byte, section int, l *shadow.Links) []byte {
	f := w.feed
	// Without a filter, an entity's coming or going changes its links themselves.
	if l.Changed <= f.base && (f.entities == nil || w.entered.Empty()) {
		return b
	}
	w.removed, w.assigned = w.removed[:0], w.assigned[:0]
	for i, link := range l.All {
		source, target := link.Source.Index(), link.Target.Index()
		switch {
		case link.Changed <= f.base && (link.Removed || !w.entered.Has(source) && !w.entered.Has(target)):
		case !link.Removed && f.visible.Has(source) && f.visible.Has(target):
			w.assigned = append(w.assigned, uint32(i))
		case f.base > 0 && w.mayHold(source) && w.mayHold(target):
			w.removed = append(w.removed, uint32(i))
		}
	}
	if len(w.removed)+len(w.assigned) == 0 {
		return b
	}
	b = appendPairs(appendPairs(binary.AppendUvarint(b, uint64(section)), l.All, w.removed), l.All, w.assigned)
	b, start := beginValues(b)
	for _, i := range w.assigned {
		b = append(b, l.Value(int(i))...)
	}
	return endValues(b, start)
}

// mayHold reports whether the replica may have an entity in the slot.
func (w *writer) mayHold(slot uint32) bool { return w.feed.visible.Has(slot) || w.entered.Has(slot) }

// beginValues leaves room for the length of the values that follow, which endValues fills in.
func beginValues(b []byte) (_ []byte, start int) { return append(b, 0, 0, 0, 0), len(b) }

func endValues(b []byte, start int) []byte {
	binary.LittleEndian.PutUint32(b[start:], uint32(len(b)-start-4))
	return b
}
