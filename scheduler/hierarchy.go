package scheduler

import (
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

// A hierarchy is the route that takes a step through all its entities, with a round for each
// depth. It depends on the world's state alone, so there is nothing to save or to rewind.
type hierarchy struct {
	of   *system
	tree *relation.OneToMany

	rows  core.Roster // the step's entities, in the order of tables and rows
	links []store.Entity
	depths

	stops   Stops
	parents []store.Entity // by stop; zero for none
	readers []*parentSpots

	relinked bool   // since the stops were sorted
	epoch    uint64 // of the world, at the last run
	moved    bool   // the rows of this run may not be those of the last
}

// hierarchyOf makes the step follow a tree, unless it does already.
func (s *Setup) hierarchyOf(tree *relation.OneToMany) *hierarchy {
	sys := s.system()
	if tree == nil {
		panic("scheduler: Parent of a nil relation; make one with relation.NewOneToMany")
	}
	if sys.journey != nil {
		if h, ok := sys.journey.route.(*hierarchy); ok && h.tree == tree {
			return h
		}
	}
	h := &hierarchy{of: sys, tree: tree, relinked: true}
	s.Follows(h)
	s.OnClose(s.own(tree).Watch(&core.Watcher{Touched: func(store.Entity) { h.relinked = true }, Bytes: h.bytes}))
	// A run that fails may leave stale spots.
	sys.hooks.discard = append(sys.hooks.discard, func() { h.epoch = 0 })
	return h
}

func (h *hierarchy) parentsWith(t *core.Type) *parentSpots {
	p := &parentSpots{of: h, typ: t}
	h.readers = append(h.readers, p)
	return p
}

func (h *hierarchy) DerivesFrom() []*store.Type { return h.tree.DerivesFrom() }

func (h *hierarchy) Stops(Task) (Stops, error) {
	epoch := h.of.query.World().Epoch()
	h.moved = h.relinked || epoch != h.epoch
	h.epoch = epoch
	// Most structural changes are to other entities, and leave the order as it is.
	if h.relinked || h.moved && !h.hasSameRows() {
		h.listRows()
		h.measure(&h.rows, h.links)
		h.sortByDepth()
		h.relinked = false
	}
	return h.stops, nil
}

// eachRun visits the step's rows, for as long as visit returns true.
func (h *hierarchy) eachRun(visit func(table *core.Table, lo, hi int) bool) bool {
	for _, table := range h.of.query.Tables() {
		if !h.of.query.Runs(table, 0, table.Len(), func(lo, hi int) bool { return visit(table, lo, hi) }) {
			return false
		}
	}
	return true
}

func (h *hierarchy) hasSameRows() bool {
	rest := h.rows.Entities
	return h.eachRun(func(table *core.Table, lo, hi int) bool {
		if !core.HasPrefix(rest, table.Entities()[lo:hi]) {
			return false
		}
		rest = rest[hi-lo:]
		return true
	}) && len(rest) == 0
}

func (h *hierarchy) listRows() {
	link := (*core.Type)(h.tree.Type())
	h.rows.Reset()
	h.links = h.links[:0]
	h.eachRun(func(table *core.Table, lo, hi int) bool {
		h.rows.Add(table.Entities()[lo:hi]...)
		if link.In(table) {
			h.links = append(h.links, core.Whole[store.Entity](link, table.ID())[lo:hi]...)
		} else {
			first := len(h.links)
			h.links = slices.Grow(h.links, hi-lo)[:first+hi-lo]
			clear(h.links[first:])
		}
		return true
	})
}

// sortByDepth is a counting sort, which keeps the order of rows within a depth.
func (h *hierarchy) sortByDepth() {
	n := len(h.links)
	next := core.Resize(h.stops.Rounds, int(h.deepest)+1)
	clear(next)
	for _, depth := range h.depth {
		next[depth]++
	}
	first := 0
	for depth, count := range next {
		next[depth] = first
		first += count
	}
	entities, parents := core.Resize(h.stops.Entities, n), core.Resize(h.parents, n)
	for row, depth := range h.depth {
		stop := next[depth]
		entities[stop], parents[stop] = h.rows.Entities[row], h.links[row]
		next[depth] = stop + 1
	}
	// Each depth's next stop is now where the following one begins.
	h.stops = Stops{Entities: entities, Rounds: next[:h.deepest], Version: h.stops.Version + 1}
	h.parents = parents
	for _, p := range h.readers {
		p.spots = core.Resize(p.spots, n)
	}
}

func (h *hierarchy) bytes() (used, reserved int64) {
	words := cap(h.links) + cap(h.stops.Entities) + 2*cap(h.stops.Rounds) + cap(h.parents) + cap(h.of.journey.spots)
	for _, p := range h.readers {
		words += cap(p.spots)
	}
	reserved = 8*int64(words) + 4*int64(cap(h.depth)+cap(h.path)) + int64(cap(h.of.journey.spreads)) + h.rows.Bytes()
	return int64(len(h.links)) * int64(49+8*len(h.readers)), reserved
}
