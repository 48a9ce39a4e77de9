package core

import (
	"cmp"
	"slices"

	"github.com/swath-ecs/swath/internal/mix"
)

// A Link leads from one entity to another.
type Link struct{ Source, Target Entity }

// CompareLinks orders links by source, then target.
func CompareLinks(a, b Link) int {
	return cmp.Or(CompareEntities(a.Source, b.Source), CompareEntities(a.Target, b.Target))
}

// LinkSalt returns what sets the digests of one relation's links apart.
func LinkSalt(name string) uint64 { return mix.String(0, name) }

// Digest returns the link's share of the checksum.
func (l Link) Digest(salt uint64) uint64 {
	return mix.Fold(mix.Fold(salt, uint64(l.Source)), uint64(l.Target))
}

// A LinkStore holds the links of a type with the Linked trait. Each has a value of
// the type's layout, which holds no pointers. An Undirected link leads from the lower slot.
type LinkStore struct {
	// All returns the links in order, and a copy of their values.
	All func() ([]Link, Array)
	// Set adds, changes or removes a link, whether or not its ends are alive, and calls
	// NoteLinked unless nothing has changed. Without a value, a link keeps its own or gets zero.
	Set func(l Link, linked bool, value []byte)
	// Fill is Set for many links between living entities, when there are none yet.
	Fill func(links []Link, values Array)
	// Clear removes all links, and tells nobody.
	Clear func()
	// Detach removes the links of an entity that is about to die.
	Detach func(Entity)
	// Digest returns the sum of what LinkDigest gives for the links.
	Digest func() uint64
	// Bytes measures the store, for Stats.
	Bytes func() (used, reserved int64)

	// Lent, unless nil, returns the memory of which readers are given slices.
	Lent func() []LentLinks
}

// LentLinks are the far ends of links, with their values or none, and with unused places between.
type LentLinks struct {
	Ends   []Entity
	Values Array
	Owner  func(place int) Entity // at whose end a place is listed, or zero
}

// LentLinks is [LinkStore.Lent], and nil for a type that has no such memory.
func (t *Type) LentLinks() []LentLinks {
	if t.links == nil || t.links.Lent == nil {
		return nil
	}
	return t.links.Lent()
}

// StoreLinksIn says where t's links are, and puts there any that were loaded
// before t was registered.
func (t *Type) StoreLinksIn(store LinkStore) {
	t.world.Watch(&Watcher{Leaving: store.Detach, Bytes: store.Bytes, clearLinks: store.Clear})
	loaded, values := t.Links()
	t.links, t.loadedLinks, t.loadedValues = &store, nil, Array{}
	store.Fill(loaded, values)
}

// Links returns the links of t in order, and a copy of their values.
func (t *Type) Links() ([]Link, Array) {
	if t.links != nil {
		return t.links.All()
	}
	if len(t.loadedLinks) == 0 {
		return nil, Array{}
	}
	var links []Link
	values := t.layout.NewArray(len(t.loadedLinks))
	for i, l := range t.loadedLinks {
		if t.world.Alive(l.Source) && t.world.Alive(l.Target) {
			t.layout.Copy(values.At(len(links)), t.loadedValues.At(i))
			links = append(links, l)
		}
	}
	return links, values.Slice(0, len(links))
}

// SetLink is [LinkStore.Set] for a link in either direction, and reports whether there can be such a link.
func (t *Type) SetLink(l Link, linked bool, value []byte) bool {
	t.world.CheckWritable("SetLink")
	possible := t.world.Alive(l.Source) && t.world.Alive(l.Target) && (l.Source != l.Target || !t.Is(Undirected))
	if possible {
		t.links.Set(l, linked, value)
	}
	return possible
}

// LinksWatched reports whether a change to a link must be recorded or noted.
func (w *World) LinksWatched() bool {
	return w.has(journaling) ||
		slices.ContainsFunc(w.watchers.timelines, func(o *TimelineWatcher) bool { return o.Linked != nil }) ||
		slices.ContainsFunc(w.watchers.entities, func(o *Watcher) bool { return o.Touched != nil })
}

// NoteLinked reports a change to a link of t: whether it was there before, and with what value.
func (t *Type) NoteLinked(l Link, was bool, old []byte) {
	w := t.world
	t.NoteEdit()
	for _, watcher := range w.watchers.timelines {
		if watcher.Linked != nil {
			watcher.Linked(t, l, was, old)
		}
	}
	w.NoteLink(l.Source, l.Target)
}

// NoteLink tells the world's watchers that two entities' relation has changed.
func (w *World) NoteLink(a, b Entity) {
	w.notify(Touched, a, w.watchers.entities)
	w.notify(Touched, b, w.watchers.entities)
}

// hashLinks digests the links, even those that no relation has claimed yet.
func (t *Type) hashLinks() (sum uint64) {
	if t.links != nil {
		return t.links.Digest()
	}
	salt := LinkSalt(t.name)
	links, values := t.Links()
	for i, l := range links {
		sum += t.LinkDigest(salt, l, values.Slice(i, i+1))
	}
	return sum
}

// LinkDigest returns the share in the checksum of a link and its one value.
func (t *Type) LinkDigest(salt uint64, l Link, value Array) uint64 {
	return t.foldValues(l.Digest(salt), value.base, 1)
}

// RestoreLink is SetLink for a [Restoration], in which the ends need not be alive.
func (t *Type) RestoreLink(l Link, linked bool, value []byte) { t.links.Set(l, linked, value) }

// ReplaceLinks gives t exactly these links, whose ends are alive. Those of the old ones need not be.
func (t *Type) ReplaceLinks(links []Link, values Array) {
	if t.links == nil {
		t.loadedLinks, t.loadedValues = links, values
		return
	}
	if t.world.LinksWatched() {
		old, _ := t.Links()
		for _, l := range old {
			t.links.Set(l, false, nil)
		}
	}
	t.links.Clear()
	t.links.Fill(links, values)
}

// clearUnwatched empties a world for a restart, if only link stores watch it.
// No hook can then see a link, so they all go at once.
func (w *World) clearUnwatched() {
	if !w.has(watching) ||
		slices.ContainsFunc(w.watchers.entities, func(o *Watcher) bool { return o.clearLinks == nil }) ||
		slices.ContainsFunc(w.types.all, func(t *Type) bool { return len(t.watchers) > 0 }) {
		return
	}
	stores := w.watchers.entities
	for _, store := range stores {
		store.clearLinks()
	}
	w.watchers.entities = nil
	w.state.And(^uint64(watching))
	w.Isolate(func() { w.Clear("Restart") })
	w.watchers.entities = stores
	w.state.Or(watching)
}
