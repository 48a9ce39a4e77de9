package delta

import (
	"slices"

	"github.com/swath-ecs/swath/delta/internal/shadow"
	"github.com/swath-ecs/swath/store"
)

// This file makes the changes of a delta that has been read, none of which can fail.
// An entity that the program has destroyed in the replica is passed over.

func (r *Replica) commitOnce() {
	u := &r.update
	if !u.pending {
		return
	}
	u.pending = false
	r.cede(u.slots)
	// Links go before their ends, lest a relation's policy act on what the sender has dealt with.
	if u.base == 0 {
		r.dropAllElse()
	}
	for _, s := range u.sections {
		r.unlink(s)
	}
	r.destroyGone()
	for _, s := range u.sections {
		r.assign(s)
	}
	r.reshapeAll()
	for _, s := range u.sections {
		r.link(s)
	}
	r.finish()
}

func (r *Replica) finish() {
	u := &r.update
	r.progress.Set(progress{u.feed, u.version, uint32(u.slots)})
	r.feed, r.schema, r.lost = u.feed, u.schema, false
	u.release()
	if u.base > 0 {
		return
	}
	// Later deltas need far less memory than one that holds everything.
	r.schemaAt = u.version
	*u = update{}
	for i, s := range r.schema.sections {
		r.schema.sections[i] = section{form: s.form}
	}
}

// dropAllElse removes the links and entities that a delta which holds everything lacks.
func (r *Replica) dropAllElse() {
	u := &r.update
	if r.progress.Get().Feed != u.feed || r.schema != nil && !u.schema.includes(r.schema) {
		r.dropAll()
		return
	}
	for i := range u.schema.sections {
		s := &u.schema.sections[i]
		for source, target := range s.typ.Links() {
			p := shadow.Pair{Source: source, Target: target}
			if _, kept := slices.BinarySearchFunc(s.linked, p, shadow.Pair.Compare); !kept && within(p, u.slots) {
				r.world.SetLink(s.typ, source, target, false)
			}
		}
	}
	whole := u.whole
	for slot := range uint32(u.slots) {
		if len(whole) > 0 && whole[0] == slot {
			whole = whole[1:]
		} else {
			r.world.Destroy(r.world.InSlot(slot))
		}
	}
}

func (s *schema) includes(other *schema) bool {
	for i := range other.sections {
		if !slices.ContainsFunc(s.sections, func(own section) bool { return own.name == other.sections[i].name }) {
			return false
		}
	}
	return true
}

// dropAll destroys the entities of an earlier feed or schema, which may have anything under the same handles.
func (r *Replica) dropAll() {
	slots := uint32(r.update.slots)
	for t := range r.world.AllTypes() {
		for source, target := range t.Links() {
			if source.Index() < slots {
				r.world.SetLink(t, source, target, false)
			}
		}
	}
	for slot := range slots {
		r.world.Destroy(r.world.InSlot(slot))
	}
}

func (r *Replica) unlink(s *section) {
	for _, p := range s.unlinked {
		if within(p, r.update.slots) {
			r.world.SetLink(s.typ, p.Source, p.Target, false)
		}
	}
}

func (r *Replica) link(s *section) {
	for i, p := range s.linked {
		r.world.SetLinkValue(p.Source, p.Target, s.column, i)
	}
}

// destroyGone destroys the entities that have died or left, and those whose slots have passed to others.
func (r *Replica) destroyGone() {
	u := &r.update
	for _, slot := range u.gone {
		if int(slot) < u.slots {
			r.world.Destroy(r.world.InSlot(slot))
		}
	}
	for _, e := range u.handles {
		if old := r.world.InSlot(e.Index()); old != e {
			r.world.Destroy(old)
		}
	}
}

// assign writes the values that have a place already, and notes the entities that gain or lose a component.
func (r *Replica) assign(s *section) {
	w, u := r.world, &r.update
	switch {
	case s.role == resource && len(s.assigned) > 0:
		w.SetResource(s.column.Value(0))
	case s.role == field:
		// Assigning the resource to itself tells whoever follows it.
		w.SetResource(s.typ.ReadOne(0).Value(0))
		live := s.liveCells()
		for i, cell := range s.assigned {
			copy(live.Slice(int(cell), int(cell)+1).Bytes(), s.cells.Slice(i, i+1).Bytes())
		}
	case s.role.onEntities():
		u.reshaped = append(u.reshaped, s.removed...)
		for lo := 0; lo < len(s.assigned); lo += batchSize {
			hi := min(lo+batchSize, len(s.assigned))
			r.assignBatch(s.assigned[lo:hi], s.column.Slice(lo, hi))
		}
	}
}

// batchSize is so small that the slots which are looked up stay in the cache until their values are set.
const batchSize = 1024

func (r *Replica) assignBatch(slots []uint32, values store.Column) {
	w, u := r.world, &r.update
	u.batch = slices.Grow(u.batch[:0], len(slots))
	entities := u.batch[:len(slots)]
	findEntities(w, slots, entities)
	for i := 0; i < len(entities); i++ {
		if entities[i] == 0 {
			continue
		}
		i += w.SetEach(entities[i:], values.Slice(i, len(entities)))
		if i < len(entities) && entities[i] != 0 {
			u.reshaped = append(u.reshaped, slots[i])
		}
	}
}

// findEntities is a function of its own, so that its loop keeps everything in registers.
//
//go:noinline
func findEntities(w *store.World, slots []uint32, entities []store.Entity) {
	entities = entities[:len(slots)]
	for i, slot := range slots {
		entities[i] = w.InSlot(slot)
	}
}

// reshapeAll gives each entity that is new, or that gains or loses something, all its changes at once.
func (r *Replica) reshapeAll() {
	u := &r.update
	u.reshaped = append(append(append(u.reshaped, u.whole...), u.disabled.removed...), u.disabled.assigned...)
	slices.Sort(u.reshaped)
	handles := u.handles
	for _, slot := range slices.Compact(u.reshaped) {
		if len(handles) > 0 && handles[0].Index() == slot {
			r.reshape(handles[0], true)
			handles = handles[1:]
		} else if e := r.world.InSlot(slot); e != 0 {
			r.reshape(e, false)
		}
	}
	u.reshaped = u.reshaped[:0]
}

// reshape makes the changes to e. If it comes whole, it loses whatever it is not given.
func (r *Replica) reshape(e store.Entity, whole bool) {
	w, u := r.world, &r.update
	alive := w.Alive(e)
	u.values, u.losses = u.values[:0], u.losses[:0]
	for i := range u.schema.sections {
		s := &u.schema.sections[i]
		if !s.role.onEntities() {
			continue
		}
		if assigned, removed := s.seek(e.Index()); assigned {
			u.values = append(u.values, s.column.Value(s.nextAssigned))
		} else if alive && (whole || removed) && s.typ.Has(e) {
			u.losses = append(u.losses, s.typ)
		}
	}
	if alive {
		w.Change(e, u.values, u.losses...)
	} else {
		w.SpawnAs(e, u.values...)
	}
	if disabled, enabled := u.disabled.seek(e.Index()); disabled {
		w.Disable(e)
	} else if whole || enabled {
		w.Enable(e)
	}
}

// seek moves on to a slot, and reports whether that is among the assigned and the removed.
func (s *section) seek(slot uint32) (assigned, removed bool) {
	return seek(s.assigned, &s.nextAssigned, slot), seek(s.removed, &s.nextRemoved, slot)
}

func seek(slots []uint32, next *int, slot uint32) bool {
	// Most values may be for entities that keep their shape, so it pays to pass over many at once.
	const stride = 64
	for *next+stride < len(slots) && slots[*next+stride] < slot {
		*next += stride
	}
	for *next < len(slots) && slots[*next] < slot {
		*next++
	}
	return *next < len(slots) && slots[*next] == slot
}
