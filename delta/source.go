package delta

import (
	"cmp"
	"slices"

	"github.com/swath-ecs/swath/delta/internal/shadow"
	"github.com/swath-ecs/swath/store"
)

// A Source finds what changes in a world, once for any number of feeds.
// It keeps one copy of the types that they send.
type Source struct {
	world   *store.World
	shadow  *shadow.Shadow
	version uint64
	feeds   []*Feed

	registered []*store.Type // the world's, when the feeds last chose among them
	followed   []*followed   // those that they chose, in name order
	rechoose   bool          // a feed has come or gone since
	scratch    shadow.Set
}

// A followed type has the one copy that fits its role, or none if it cannot be encoded.
type followed struct {
	form
	component *shadow.Component
	cells     *shadow.Cells
	links     *shadow.Links
	err       error  // why the latest capture cannot be sent
	horizon   uint64 // the oldest version that a feed may yet need the changes since

	// A feed with an area of interest keeps a log of its own for a component, from each capture's changes.
	hasAreas bool
	changed  shadow.Set
}

// NewSource returns a source without feeds.
func NewSource(w *store.World) *Source { return &Source{world: w, shadow: shadow.New(w)} }

// Version returns the number of captures so far, which names the state of the latest.
func (s *Source) Version() uint64 { return s.version }

// Capture notes the world's state as the next version, and asks each feed's
// filter for its entities. Call it between frames, or in an exclusive step.
// Whatever has happened to the world counts as change: a rewind, a load and a restart too.
func (s *Source) Capture() {
	for _, f := range s.feeds {
		f.takeAcks()
		// Before anything changes, as the program's own code may panic.
		f.findInterest()
	}
	s.version++
	if s.rechoose || s.typesChanged() {
		s.chooseTypes()
	}
	horizon := s.findHorizons()
	for _, t := range s.followed {
		if t.component != nil {
			t.component.Forget(t.horizon)
		}
	}
	s.shadow.Update()
	s.shadow.Disabled.Seal(s.version, horizon, &s.scratch)
	for _, t := range s.followed {
		s.update(t)
	}
	for _, f := range s.feeds {
		f.follow()
	}
}

func (s *Source) typesChanged() bool {
	n := 0
	for t := range s.world.AllTypes() {
		if n == len(s.registered) || s.registered[n] != t {
			return true
		}
		n++
	}
	return n < len(s.registered) || slices.ContainsFunc(s.followed, func(t *followed) bool { return t.outdated(s.world) })
}

// chooseTypes follows the types that some feed sends, and no others.
func (s *Source) chooseTypes() {
	s.registered, s.rechoose = slices.Collect(s.world.AllTypes()), false
	var chosen []*followed
	for _, t := range s.registered {
		if !slices.ContainsFunc(s.feeds, func(f *Feed) bool { return f.sends(t) }) {
			continue
		}
		if i := slices.IndexFunc(s.followed, func(old *followed) bool { return old.typ == t && !old.outdated(s.world) }); i >= 0 {
			chosen = append(chosen, s.followed[i])
			s.followed = slices.Delete(s.followed, i, i+1)
		} else {
			chosen = append(chosen, s.startFollowing(t))
		}
	}
	for _, dropped := range s.followed {
		if dropped.component != nil {
			dropped.component.Drop()
		}
	}
	slices.SortFunc(chosen, func(a, b *followed) int { return cmp.Compare(a.name, b.name) })
	s.followed = chosen
	for _, f := range s.feeds {
		f.choose(chosen)
	}
}

func (s *Source) startFollowing(typ *store.Type) *followed {
	t := new(followed)
	t.form, t.err = formOf(typ)
	switch {
	case t.err != nil:
	case t.role.onEntities():
		t.component = s.shadow.Follow(typ, t.codec)
	case t.role.linked():
		t.links = new(shadow.Links)
	default:
		t.cells = new(shadow.Cells)
	}
	return t
}

// findHorizons sets that of each type, and returns the oldest of any feed.
func (s *Source) findHorizons() (oldest uint64) {
	oldest = s.version
	for _, t := range s.followed {
		t.horizon, t.hasAreas = s.version, false
	}
	for _, f := range s.feeds {
		oldest = min(oldest, f.horizon())
		for _, t := range f.types {
			if f.entities != nil && t.component != nil {
				t.hasAreas = true
			} else {
				t.horizon = min(t.horizon, f.horizon())
			}
		}
	}
	return oldest
}

// update finishes the capture of a type.
func (s *Source) update(t *followed) {
	var err error
	switch {
	case t.component != nil:
		err = t.component.Err
		if t.hasAreas {
			t.component.Changed(&t.changed, s.version-1)
		}
		t.component.Seal(s.version, t.horizon, &s.scratch)
	case t.cells != nil:
		err = t.cells.Update(t.codec, t.liveCells())
		t.cells.Log.Seal(s.version, t.horizon, t.cells.Len(), &s.scratch)
	case t.links != nil:
		t.links.Update(t.typ, t.codec, s.version, t.horizon)
	default:
		return
	}
	t.err = nil
	if err != nil {
		t.err = t.fault(err)
	}
}
