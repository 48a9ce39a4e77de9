// Package history keeps checkpoints of a world in memory, and rewinds to them.
package history

import (
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
)

// A Check returns an error if values that hold references cannot be kept.
type Check func(core.Array) error

// A History is a ring of checkpoints of one world. A checkpoint is named by a
// serial number, and kept at a position in the ring.
type History struct {
	world        *core.World
	checkFor     func(*core.Type) (Check, error) // nil for a type without references
	ring         []checkpoint
	latest       int // a position
	count        int
	serial       uint64
	outdated     bool // the world's types have changed under the ring
	stopWatching func()
	since        core.Tick // blocks with no later stamp are as in the latest checkpoint

	tables     []*tableHistory
	byTable    []*tableHistory // by id; nil until the table has rows at a checkpoint
	version    uint64          // of the world's tables, when byTable was right
	resources  []resourceHistory
	resourceOf []int // by type id, an index into resources + 1, or 0
	slots      slotHistory
	diff       difference
}

// A checkpoint holds the small things, which are copied whole.
type checkpoint struct {
	serial, frame, seed uint64
	referents           gotype.Memento // of all values
	backlogs            []keptBacklog
	links               []linkChange // made since, up to the next checkpoint
	linkValues          []byte       // that those replaced
}

type keptBacklog struct {
	of    *core.Backlog
	words []uint64
}

type linkChange struct {
	typ  *core.Type
	link core.Link
	was  bool
	size uint32 // of the old value
}

type resourceHistory struct {
	typ    *core.Type
	check  Check
	values core.Array // by position
	first  uint64     // the serial of the first checkpoint that has it
}

// New returns a history of up to depth checkpoints.
func New(w *core.World, depth int, checkFor func(*core.Type) (Check, error)) *History {
	w.CheckWritable("NewRing")
	h := &History{world: w, checkFor: checkFor}
	h.reset(depth)
	h.stopWatching = w.WatchTimeline(&core.TimelineWatcher{Linked: h.noteLink, Outdated: func() { h.count, h.outdated = 0, true }})
	return h
}

func (h *History) reset(depth int) {
	*h = History{
		world: h.world, checkFor: h.checkFor, stopWatching: h.stopWatching, serial: h.serial,
		ring: make([]checkpoint, depth), slots: newSlotHistory(depth),
	}
}

// Close drops the checkpoints for good.
func (h *History) Close() {
	h.world.CheckIdle("Close")
	h.stopWatching()
	h.reset(0)
}

// Len returns the number of checkpoints.
func (h *History) Len() int { return h.count }

func (h *History) position(age int) int { return (h.latest - age + len(h.ring)) % len(h.ring) }

// At describes a checkpoint. The latest has age zero.
func (h *History) At(age int) (serial, frame uint64) {
	c := &h.ring[h.position(age)]
	return c.serial, c.frame
}

func (h *History) noteLink(t *core.Type, l core.Link, was bool, old []byte) {
	if h.Len() > 0 {
		c := &h.ring[h.latest]
		c.links = append(c.links, linkChange{t, l, was, uint32(len(old))})
		c.linkValues = append(c.linkValues, old...)
	}
}

// Take adds a checkpoint, in place of the oldest if the ring is full. After an
// error the checkpoints are as they were.
func (h *History) Take() error {
	w := h.world
	w.CheckBetweenFrames("Checkpoint")
	if len(h.ring) == 0 {
		panic("store: Checkpoint after Close")
	}
	if h.outdated {
		h.reset(len(h.ring))
	}
	if err := h.admitResources(); err != nil {
		return err
	}
	if err := h.admitTables(); err != nil {
		return err
	}
	previous, at := h.latest, (h.latest+1)%len(h.ring)
	h.latest, h.count, h.serial = at, min(h.count+1, len(h.ring)), h.serial+1
	referents := &h.ring[at].referents
	*referents = gotype.Memento{}
	for _, t := range h.tables {
		t.store(at, previous, h.since, referents)
	}
	for _, r := range h.resources {
		if r.typ.Layout().CopyArray(r.values.Slice(at, at+1), r.typ.Value()); r.check != nil {
			keep(referents, r.typ, r.typ.Value())
		}
	}
	referents.Seal()
	h.slots.store(w.Slots(), at, previous)
	h.ring[at].store(w, h.serial)
	h.since = w.Mark()
	return nil
}

// admitResources makes room for new resources, and checks that all can be copied.
func (h *History) admitResources() error {
	for id, t := range h.world.TypesByID() {
		if !t.Is(core.Resource) || t.Encoding() != nil || !t.Persists() || h.keeps(id) {
			continue
		}
		check, err := h.checkFor(t)
		if err != nil {
			return err
		}
		h.resources = append(h.resources, resourceHistory{t, check, t.Layout().NewArray(len(h.ring)), h.serial + 1})
		h.resourceOf = append(h.resourceOf, make([]int, max(0, id+1-len(h.resourceOf)))...)
		h.resourceOf[id] = len(h.resources)
	}
	for _, r := range h.resources {
		if r.check != nil {
			if err := r.check(r.typ.Value()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *History) keeps(id int) bool { return id < len(h.resourceOf) && h.resourceOf[id] != 0 }

func keep(referents *gotype.Memento, t *core.Type, values core.Array) {
	for i := range values.Len() {
		referents.Keep(t.Layout().Described().At(values.At(i)))
	}
}

func (c *checkpoint) store(w *core.World, serial uint64) {
	c.serial, c.frame, c.seed, c.links, c.backlogs = serial, Frame(w), w.Seed(), c.links[:0], c.backlogs[:0]
	c.linkValues = c.linkValues[:0]
	for i, b := range w.Backlogs() {
		// Growing in place finds the words that were there, to be reused.
		c.backlogs = slices.Grow(c.backlogs, 1)[:i+1]
		c.backlogs[i] = keptBacklog{b, b.Keep(c.backlogs[i].words[:0])}
	}
}

func (c *checkpoint) restoreBacklogs(w *core.World) {
	for _, b := range w.Backlogs() {
		if i := slices.IndexFunc(c.backlogs, func(kept keptBacklog) bool { return kept.of == b }); i >= 0 {
			b.Restore(c.backlogs[i].words, false)
		} else {
			b.Restore(nil, true)
		}
	}
}

// Rewind returns the world to the checkpoint of that age, and drops the later ones.
func (h *History) Rewind(age int) {
	h.world.Restore("Rewind", func(r core.Restoration) {
		replay := beginReplay(h.world)
		defer func() { replay.rewinding = false }()
		h.rewind(r, age)
	})
}

func (h *History) rewind(r core.Restoration, age int) {
	w, at := h.world, h.position(age)
	c := &h.ring[at]
	h.reviveTables(at)
	h.diff.find(h, r, at)
	r.Discarding(func() { h.diff.notify(r, core.Losing, h.diff.before, h.diff.after) })

	h.slots.load(w.Slots(), at, h.latest)
	for id, t := range h.byTable {
		if table := w.TablesByID()[id]; t != nil {
			t.load(w, r, at, h.latest, h.since, &h.diff)
		} else {
			r.SetLength(table, 0)
			r.SetDisabled(table, nil)
		}
	}
	h.loadResources(at)
	c.referents.Restore()
	r.Begin(c.seed)
	h.slots.reorders, h.since = w.Slots().Reorders, w.Mark()

	h.diff.touch(r)
	h.revertLinks(age)
	h.latest, h.count = at, h.count-age
	r.Announce()
	r.Discarding(func() { h.diff.notify(r, core.Gained, h.diff.after, h.diff.before) })
	c.restoreBacklogs(w)
}

func (h *History) loadResources(at int) {
	for id, t := range h.world.TypesByID() {
		if !t.Is(core.Resource) || t.Encoding() != nil || !t.Persists() {
			continue
		}
		if h.keeps(id) {
			if r := &h.resources[h.resourceOf[id]-1]; r.first <= h.ring[at].serial {
				t.Layout().CopyArray(t.Value(), r.values.Slice(at, at+1))
				t.NoteView()
				continue
			}
		}
		t.ResetResource()
	}
}

// revertLinks takes back the changes to links since the checkpoint of that age.
func (h *History) revertLinks(age int) {
	// While the history looks empty, it does not log the reverting.
	count := h.count
	h.count = 0
	for younger := range age + 1 {
		c := &h.ring[h.position(younger)]
		for _, change := range slices.Backward(c.links) {
			rest := len(c.linkValues) - int(change.size)
			change.typ.RestoreLink(change.link, change.was, c.linkValues[rest:])
			c.linkValues = c.linkValues[:rest]
		}
		c.links = c.links[:0]
	}
	h.count = count
}
