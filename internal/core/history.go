package core

import "slices"

// A Copier separates values that hold references from the copies made of them.
type Copier interface {
	// Check returns an error if Unshare could not finish.
	Check(Array) error
	// Unshare replaces what the values refer to with copies.
	Unshare(Array)
}

// A History is a ring of checkpoints of one world. A checkpoint is named by a
// serial number, and kept at a position in the ring.
type History struct {
	world     *World
	copierFor func(*Type) (Copier, error) // nil for a type that assignment copies
	ring      []checkpoint
	latest    int // a position
	count     int
	serial    uint64
	era       uint64
	since     Tick // blocks with no later stamp are as in the latest checkpoint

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
	trackers            []trackerLog
	marks               []keptMark
	links               []linkChange // made since, up to the next checkpoint
}

type trackerLog struct {
	tracker *Tracker
	log     []arrival
}

type keptMark struct {
	at   *Tick
	tick Tick
}

type linkChange struct {
	typ    *Type
	link   Link
	linked bool
}

type resourceHistory struct {
	typ    *Type
	copier Copier
	values Array  // by position
	first  uint64 // the serial of the first checkpoint that has it
}

// NewHistory returns a history of up to depth checkpoints.
func (w *World) NewHistory(depth int, copierFor func(*Type) (Copier, error)) *History {
	w.checkWritable("NewRing")
	h := &History{world: w, copierFor: copierFor}
	h.reset(depth)
	w.histories = append(w.histories, h)
	return h
}

func (h *History) reset(depth int) {
	*h = History{
		world: h.world, copierFor: h.copierFor, serial: h.serial, era: h.world.era,
		ring: make([]checkpoint, depth), slots: newSlotHistory(depth),
	}
}

// Close drops the checkpoints for good.
func (h *History) Close() {
	w := h.world
	w.CheckIdle("Close")
	w.histories = slices.DeleteFunc(w.histories, func(other *History) bool { return other == h })
	h.reset(0)
}

// Len returns the number of checkpoints.
func (h *History) Len() int {
	if h.era != h.world.era {
		return 0
	}
	return h.count
}

func (h *History) position(age int) int { return (h.latest - age + len(h.ring)) % len(h.ring) }

// At describes a checkpoint. The latest has age zero.
func (h *History) At(age int) (serial, frame uint64) {
	c := &h.ring[h.position(age)]
	return c.serial, c.frame
}

func (h *History) noteLink(change linkChange) {
	if h.Len() > 0 {
		c := &h.ring[h.latest]
		c.links = append(c.links, change)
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
	if h.era != w.era {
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
	for _, t := range h.tables {
		t.store(at, previous, h.since)
	}
	for _, r := range h.resources {
		r.copy(r.values.Slice(at, at+1), r.typ.Value())
	}
	h.slots.store(w, at, previous)
	h.ring[at].store(w, h.serial)
	h.since = w.Mark()
	return nil
}

// admitResources makes room for new resources, and checks that all can be copied.
func (h *History) admitResources() error {
	for id, t := range h.world.types {
		if !t.Is(Resource) || t.placeholder || !t.Persists() || h.keeps(id) {
			continue
		}
		copier, err := h.copierFor(t)
		if err != nil {
			return err
		}
		h.resources = append(h.resources, resourceHistory{t, copier, t.layout.NewArray(len(h.ring)), h.serial + 1})
		h.resourceOf = append(h.resourceOf, make([]int, max(0, id+1-len(h.resourceOf)))...)
		h.resourceOf[id] = len(h.resources)
	}
	for _, r := range h.resources {
		if r.copier != nil {
			if err := r.copier.Check(r.typ.Value()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *History) keeps(id int) bool { return id < len(h.resourceOf) && h.resourceOf[id] != 0 }

func (r *resourceHistory) copy(dst, src Array) {
	if r.typ.layout.copyArray(dst, src); r.copier != nil {
		r.copier.Unshare(dst)
	}
}

func (c *checkpoint) store(w *World, serial uint64) {
	c.serial, c.frame, c.seed, c.links, c.marks = serial, w.Frame(), w.seed, c.links[:0], c.marks[:0]
	for _, p := range w.marks {
		c.marks = append(c.marks, keptMark{p, *p})
	}
	c.trackers = c.trackers[:0]
	for _, watcher := range w.watchers {
		if k, i := watcher.tracker, len(c.trackers); k != nil {
			// Growing in place finds the log that was there, to be reused.
			c.trackers = slices.Grow(c.trackers, 1)[:i+1]
			c.trackers[i] = trackerLog{k, append(c.trackers[i].log[:0], k.log...)}
		}
	}
}

// restoreFilters gives change filters what they had yet to report. To one that
// is younger than the checkpoint, everything is new.
func (c *checkpoint) restoreFilters(w *World) {
	for _, p := range w.marks {
		*p = 0
	}
	for _, m := range c.marks {
		*m.at = m.tick
	}
	for _, watcher := range w.watchers {
		k := watcher.tracker
		if k == nil {
			continue
		}
		if i := slices.IndexFunc(c.trackers, func(l trackerLog) bool { return l.tracker == k }); i >= 0 {
			k.log = append(k.log[:0], c.trackers[i].log...)
		} else {
			k.start()
		}
	}
}

// Rewind returns the world to the checkpoint of that age, and drops the later ones.
func (h *History) Rewind(age int) {
	w := h.world
	w.CheckBetweenFrames("Rewind")
	w.Hold(func() {
		w.rewinding, w.replayUntil = true, max(w.replayUntil, w.Frame())
		defer func() { w.rewinding = false }()
		h.rewind(age)
	})
}

func (h *History) rewind(age int) {
	w, at := h.world, h.position(age)
	c := &h.ring[at]
	h.reviveTables(at)
	h.diff.find(h, at)
	w.discarding(func() { h.diff.notify(w, losing, h.diff.before, h.diff.after) })

	h.slots.load(w, at, h.latest)
	for id, t := range h.byTable {
		if table := w.tables[id]; t != nil {
			t.load(w, at, h.latest, h.since, &h.diff)
		} else {
			table.setLength(0)
			table.setDisabledRows(nil)
		}
	}
	h.loadResources(at)
	w.seed = c.seed
	w.beginTimeline()
	h.slots.reshuffles, h.since = w.reshuffles, w.Mark()

	h.diff.touch(w)
	h.revertLinks(age)
	h.latest, h.count = at, h.count-age
	w.announceTimeline()
	w.discarding(func() { h.diff.notify(w, gained, h.diff.after, h.diff.before) })
	c.restoreFilters(w)
}

func (h *History) loadResources(at int) {
	for id, t := range h.world.types {
		if !t.Is(Resource) || t.placeholder || !t.Persists() {
			continue
		}
		if h.keeps(id) {
			if r := &h.resources[h.resourceOf[id]-1]; r.first <= h.ring[at].serial {
				r.copy(t.Value(), r.values.Slice(at, at+1))
				t.NoteView()
				continue
			}
		}
		t.resetResource()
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
			change.typ.links.Set(change.link, !change.linked)
		}
		c.links = c.links[:0]
	}
	h.count = count
}
