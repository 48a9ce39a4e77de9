package shadow

import (
	"bytes"
	"cmp"

	"github.com/swath-ecs/swath/internal/wire"
	"github.com/swath-ecs/swath/store"
)

// A Pair is the two ends of a link.
type Pair struct{ Source, Target store.Entity }

// Compare orders pairs as [store.Type.Links] does: by source, then target, and each by index, then generation.
func (p Pair) Compare(q Pair) int {
	rank := func(e store.Entity) store.Entity { return e<<32 | e>>32 }
	return cmp.Or(cmp.Compare(rank(p.Source), rank(q.Source)), cmp.Compare(rank(p.Target), rank(q.Target)))
}

// A Link is one that the world has, or has had.
type Link struct {
	Pair
	Changed uint64 // the version
	Removed bool
}

// Links is the copy of a many-to-many relation or a graph.
type Links struct {
	linkList
	Changed   uint64 // the latest version at which any link did
	Forgotten uint64 // removals up to this version may be missing

	spare    linkList
	scratch  []byte
	revision uint64
	peak     int // the most links that there have been at once
	removed  int
}

type linkList struct {
	All    []Link // in order
	values []byte // of each, removed or not
	size   int
}

// Value returns the encoded value of link i.
func (l *linkList) Value(i int) []byte { return l.values[i*l.size:][:l.size] }

func (l *linkList) add(link Link, value []byte) {
	l.All, l.values = append(l.All, link), append(l.values, value...)
}

// Update compares all links if any may have changed. It keeps those that were removed after
// the horizon, unless they far outnumber the living.
func (l *Links) Update(t *store.Type, codec *wire.Codec, version, horizon uint64) {
	if l.Changed > 0 && l.revision == t.LinkRevision() {
		return
	}
	if l.Changed == 0 {
		l.Changed = version
	}
	if l.removed > 2*l.peak+slack {
		l.Forgotten = l.Changed
	}
	l.revision = t.LinkRevision()
	l.size, _ = codec.Size()
	m := merger{old: l.linkList, version: version, horizon: max(horizon, l.Forgotten)}
	m.fresh = linkList{l.spare.All[:0], l.spare.values[:0], l.size}
	values := l.liveValues(t, codec)
	for source, target := range t.Links() {
		m.meet(Pair{source, target}, values[:l.size])
		values = values[l.size:]
	}
	for m.next < len(m.old.All) {
		m.remove()
	}
	if m.changed {
		l.Changed = version
	}
	l.linkList, l.spare = m.fresh, m.old
	l.peak, l.removed = max(l.peak, len(l.All)-m.removed), m.removed
}

func (l *Links) liveValues(t *store.Type, codec *wire.Codec) (encoded []byte) {
	if l.size == 0 {
		return nil
	}
	if values := t.LinkValues(); values.Len() > 0 {
		encoded, _ = codec.Encoded(codec.Values(values.At(0), values.Len()), &l.scratch) // only references can fail
	}
	return encoded
}

// A merger walks the old list beside the world's links.
type merger struct {
	old, fresh       linkList
	next, removed    int
	version, horizon uint64
	changed          bool
}

// meet takes the world's next link.
func (m *merger) meet(p Pair, value []byte) {
	for m.next < len(m.old.All) && m.old.All[m.next].Pair != p && m.old.All[m.next].Compare(p) < 0 {
		m.remove()
	}
	link := Link{Pair: p, Changed: m.version}
	if m.next < len(m.old.All) && m.old.All[m.next].Pair == p {
		if old := m.old.All[m.next]; !old.Removed && bytes.Equal(value, m.old.Value(m.next)) {
			link = old
		}
		m.next++
	}
	m.changed = m.changed || link.Changed == m.version
	m.fresh.add(link, value)
}

// remove takes the next old link, which the world lacks.
func (m *merger) remove() {
	link := m.old.All[m.next]
	if !link.Removed {
		link.Removed, link.Changed = true, m.version
		m.changed = true
	}
	if link.Changed > m.horizon {
		m.fresh.add(link, m.old.Value(m.next))
		m.removed++
	}
	m.next++
}
