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

// A LinkStore holds the links of a type with the Linked trait.
type LinkStore struct {
	// All yields the links in any order.
	All func(yield func(Link) bool)
	// Set adds or removes a link, whether or not its ends are alive, and
	// calls NoteLinked if that is a change.
	Set func(l Link, linked bool)
	// Digest returns the sum of the links' digests.
	Digest func() uint64
}

// StoreLinksIn says where t's links are, and puts there any that were loaded
// before t was registered.
func (t *Type) StoreLinksIn(store LinkStore) {
	loaded := t.Links()
	t.links, t.loadedLinks = &store, nil
	for _, l := range loaded {
		store.Set(l, true)
	}
}

// Links returns the links of t in order.
func (t *Type) Links() []Link {
	if t.links != nil {
		return slices.SortedFunc(t.links.All, CompareLinks)
	}
	return slices.DeleteFunc(slices.Clone(t.loadedLinks), func(l Link) bool {
		return !t.world.Alive(l.Source) || !t.world.Alive(l.Target)
	})
}

// SetLink adds or removes a link, and reports whether both its ends are alive.
func (t *Type) SetLink(l Link, linked bool) bool {
	t.world.CheckWritable("SetLink")
	alive := t.world.Alive(l.Source) && t.world.Alive(l.Target)
	if alive {
		t.links.Set(l, linked)
	}
	return alive
}

// NoteLinked reports that a link of t has been added or removed.
func (t *Type) NoteLinked(l Link, linked bool) {
	w := t.world
	for _, watcher := range w.watchers.timelines {
		if watcher.Linked != nil {
			watcher.Linked(t, l, linked)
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
	for _, l := range t.Links() {
		sum += l.Digest(salt)
	}
	return sum
}

// RestoreLink is SetLink for a [Restoration], in which the ends need not be alive.
func (t *Type) RestoreLink(l Link, linked bool) { t.links.Set(l, linked) }

// ReplaceLinks gives t exactly these links, on the terms of RestoreLink.
func (t *Type) ReplaceLinks(links []Link) {
	if t.links == nil {
		t.loadedLinks = links
		return
	}
	for _, l := range t.Links() {
		t.links.Set(l, false)
	}
	for _, l := range links {
		t.links.Set(l, true)
	}
}
