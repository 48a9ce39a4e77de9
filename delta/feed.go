package delta

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/swath-ecs/swath/delta/internal/shadow"
	"github.com/swath-ecs/swath/store"
)

// A Filter says what a feed sends. The zero Filter sends every entity, and every type that is not transient.
type Filter struct {
	_ [0]func()

	// Only, unless nil, lists the components, relations, resources and fields to send,
	// which may be transient. [store.World.Lookup] finds a graph or a many-to-many relation.
	Only []store.AnyComponent
	// Except lists some not to send.
	Except []store.AnyComponent

	// Entities, unless nil, yields the receiver's area of interest at each capture, in any order.
	// It must not change the world. To the replica, an entity that leaves dies, and one that
	// enters is born. A link is sent while both its ends are.
	Entities iter.Seq[store.Entity]
}

// A Feed makes the deltas for one [Replica].
type Feed struct {
	source       *Source
	id           uint64
	only, except []string // by name, which outlasts a plugin's reinstalling
	entities     iter.Seq[store.Entity]
	note         func(store.Entity) bool // adds to interest; bound once

	types  []*followed
	schema []byte // nil until the first capture

	visible, interest shadow.Bits  // by slot; the latter is for the capture in progress
	entered           shadow.Log   // the slots whose visible entity has come, gone or been replaced
	changed           []shadow.Log // by type, if there is an area of interest: the visible slots in which a component has changed

	base  uint64 // the latest version that the replica is known to have, or zero
	floor uint64 // the oldest that can become the base

	acks   acks
	writer writer
}

// acks is what has been heard from the replica since the feed last looked.
type acks struct {
	mu          sync.Mutex // guards the rest
	sent, heard uint64
	lost        bool
}

// NewFeed returns a feed, which has something to send from the next capture on. It costs
// time at each capture until it is closed. NewFeed panics if the filter has a type of another world.
func (s *Source) NewFeed(filter Filter) *Feed {
	f := &Feed{source: s, id: rand.Uint64() | 1, only: s.namesOf(filter.Only), except: s.namesOf(filter.Except), entities: filter.Entities}
	f.note = f.noteInterest
	s.feeds, s.rechoose = append(s.feeds, f), true
	return f
}

func (s *Source) namesOf(types []store.AnyComponent) []string {
	if types == nil {
		return nil
	}
	names := make([]string, len(types))
	for i, c := range types {
		if c == nil || c.Type() == nil || s.world.Lookup(c.Type().Name()) != c.Type() {
			panic(fmt.Sprintf("delta: entry %d of a filter's types is not registered with the source's world", i))
		}
		names[i] = c.Type().Name()
	}
	return names
}

// Close ends the feed and its cost. Append panics afterwards.
func (f *Feed) Close() {
	if s := f.source; s != nil {
		s.feeds, s.rechoose = slices.DeleteFunc(s.feeds, func(other *Feed) bool { return other == f }), true
		f.source, f.types, f.writer = nil, nil, writer{}
		f.visible, f.interest, f.entered, f.changed = nil, nil, shadow.Log{}, nil
	}
}

// Ack tells the feed the [Replica.Version] of its replica, so that later deltas leave out
// what that has. Until the first, every delta holds everything. A late one does nothing, and
// zero makes the feed start again. It is an error if the version has not been sent.
//
// Over a connection that loses nothing, the sender need not wait: it may
// acknowledge [Source.Version] itself once it has sent the delta.
func (f *Feed) Ack(version uint64) error {
	a := &f.acks
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case version > a.sent:
		return fmt.Errorf("delta: version %d is acknowledged, but the latest that was sent is %d", version, a.sent)
	case version == 0:
		a.heard, a.lost = 0, true
	default:
		a.heard = max(a.heard, version)
	}
	return nil
}

func (f *Feed) takeAcks() {
	a := &f.acks
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.lost && f.base > 0 {
		f.startAgain()
	}
	if a.heard >= f.floor {
		f.base = max(f.base, a.heard)
	}
	a.heard, a.lost = 0, false
}

func (f *Feed) startAgain() { f.base, f.floor = 0, f.source.version }

// horizon returns the oldest version that a delta may yet be made from.
func (f *Feed) horizon() uint64 { return max(f.base, f.floor) }

func (f *Feed) sends(t *store.Type) bool {
	switch {
	case t.Name() == progressName, slices.Contains(f.except, t.Name()):
		return false
	case f.only != nil:
		return slices.Contains(f.only, t.Name())
	}
	return !t.Transient() && !servesPairs(t)
}

// servesPairs reports whether t is what some pairs keep of their last rebuild, which only the world that steps them needs.
func servesPairs(t *store.Type) bool {
	return t.GoType().PkgPath() == "github.com/swath-ecs/swath/spatial" && strings.HasPrefix(t.GoType().Name(), "pairBasis[")
}

// choose takes the feed's types, and starts again if they are not the same as before.
func (f *Feed) choose(all []*followed) {
	types := slices.DeleteFunc(slices.Clone(all), func(t *followed) bool { return !f.sends(t.typ) })
	if f.schema != nil && slices.Equal(types, f.types) {
		return
	}
	f.types, f.schema = types, binary.AppendUvarint(nil, uint64(len(types)))
	if f.entities != nil {
		f.changed = make([]shadow.Log, len(types))
	}
	for _, t := range types {
		if t.codec != nil {
			f.schema = t.append(f.schema)
		}
	}
	f.startAgain()
}

func (f *Feed) findInterest() {
	if f.entities != nil {
		clear(f.interest)
		f.entities(f.note)
	}
}

func (f *Feed) noteInterest(e store.Entity) bool {
	if f.source.world.Alive(e) {
		f.interest = shadow.Resized(f.interest, max(len(f.interest), int(e.Index()/64)+1))
		f.interest.Set(e.Index())
	}
	return true
}

// follow finishes a capture for the feed.
func (f *Feed) follow() {
	s := f.source
	now, born := s.shadow.Alive, s.shadow.Born
	if f.entities != nil {
		f.interest = shadow.Resized(f.interest, len(now))
		now = f.interest
	}
	f.visible = shadow.Resized(f.visible, len(now))
	for i, word := range now {
		if changed := (word ^ f.visible[i]) | (word & born[i]); changed != 0 {
			f.entered.Keys, f.visible[i] = shadow.AppendBits(f.entered.Keys, changed, i*64), word
		}
	}
	if slices.ContainsFunc(f.types, func(t *followed) bool { return t.links != nil && t.links.Forgotten > f.horizon() }) {
		f.startAgain()
	}
	f.entered.Seal(s.version, f.horizon(), s.shadow.Slots(), &s.scratch)
	for i := range f.changed {
		log := &f.changed[i]
		log.Keys = f.types[i].changed.AppendAmong(log.Keys, f.visible)
		log.Seal(s.version, f.horizon(), s.shadow.Slots(), &s.scratch)
	}
}

// Append appends the delta that takes the replica to the latest capture, from the
// last version that was acknowledged or any later one. A feed need not send every capture.
//
// It fails, and names the type, for the values that a snapshot refuses too, such as
// functions and cycles. It panics unless there has been a capture since NewFeed.
func (f *Feed) Append(b []byte) ([]byte, error) {
	switch {
	case f.source == nil:
		panic("delta: Append after Close")
	case f.schema == nil:
		panic("delta: Append before the feed's first capture; call Source.Capture after NewFeed")
	}
	for _, t := range f.types {
		if t.err != nil {
			return b, fmt.Errorf("delta: %w; change the type, or leave it out with Filter.Except", t.err)
		}
	}
	f.takeAcks()
	f.acks.mu.Lock()
	f.acks.sent = f.source.version
	f.acks.mu.Unlock()
	return endFrame(f.writer.append(beginFrame(b), f), len(b))
}
