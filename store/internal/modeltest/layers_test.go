package modeltest

import (
	"maps"
	"slices"

	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// This file adds graphs, a lattice with a board, and whole trees to the machine.

const cellCount = 9

var shape = lattice.Shape{Width: 3, Height: 3, Periodic: true}

// A road is an edge of a graph. An undirected one is in the model both ways.
type road struct {
	from, to store.Entity
	graph    int
}

// The graphs.
const (
	directed = iota
	undirected
)

type layers struct {
	graphs [2]*graph.Graph[int16]
	field  *lattice.Field[int8]
	home   store.Component[lattice.Cell]
	board  *lattice.Board
	tides  *scheduler.Scheduler
	mover  store.Entity // whom the next tide moves to cell zero
}

func (m *machine) addLayers(kept []store.Option) {
	var err error
	m.graphs = [2]*graph.Graph[int16]{graph.NewDirected[int16](m.w, "model.streets"), graph.NewUndirected[int16](m.w, "model.paths")}
	m.field, err = lattice.Register(m.w, "model.field", shape, int8(0))
	equal(m, "error", err, nil)
	m.home = store.Register[lattice.Cell](m.w, "model.home", kept...)
	m.board, err = lattice.NewBoard(m.home, shape)
	equal(m, "error", err, nil)
	m.tides, err = scheduler.New(m.w, m.options(),
		lattice.Stencil("drift", m.field, 1, func(cell *int8, near *lattice.Near[int8]) { *cell = near.At(1, 0) + 1 }),
		scheduler.System{Name: "move", Create: func(s *scheduler.Setup) scheduler.Step {
			mover := lattice.Moves(s, m.board)
			return s.Task(func(scheduler.Task) error {
				mover.Move(m.mover, 0)
				return nil
			})
		}})
	equal(m, "error", err, nil)
	m.t.Cleanup(m.tides.Close)
}

// options returns some that change no result. No system of the machine makes a wrong write.
func (m *machine) options() scheduler.Options {
	return scheduler.Options{Workers: 1 + m.intn(5), ForceParallel: true, TileRows: store.BlockRows, Check: m.intn(3) == 0}
}

func (m *machine) tide() {
	m.mover = m.pick()
	equal(m, "error", m.tides.Step(1), nil)
	for i, before := 0, m.cells; i < cellCount; i++ {
		m.cells[i] = before[i/shape.Width*shape.Width+(i+1)%shape.Width] + 1
	}
	m.edit(m.mover, func(r *record) { r.home = min(r.home, 1) })
	m.noteDirectChange()
}

func (m *machine) putRoad(r road, value int16) {
	m.roads[r] = value
	if r.graph == undirected {
		m.roads[road{r.to, r.from, r.graph}] = value
	}
}

func (m *machine) editRoads() {
	which := m.intn(2)
	draw := func() (r road, possible bool) {
		r = road{m.pick(), m.pick(), which}
		return r, m.alive(r.from) && m.alive(r.to) && (which == directed || r.from != r.to)
	}
	g, value := m.graphs[which], int16(m.number())
	switch r, possible := draw(); m.intn(4) {
	case 0, 1:
		equal(m, "Set succeeds", g.Set(graph.Edge[int16]{From: r.from, To: r.to, Value: value}) == nil, possible)
		if possible {
			m.putRoad(r, value)
		}
	case 2:
		var edges []graph.Edge[int16]
		for range 8 {
			if r, possible := draw(); possible {
				edges = append(edges, graph.Edge[int16]{From: r.from, To: r.to, Value: value})
				m.putRoad(r, value)
			}
		}
		equal(m, "error", g.SetAll(edges), nil)
	case 3:
		for _, to := range slices.Clone(g.Neighbors(r.from)) {
			equal(m, "Unlink", g.Unlink(r.from, to), true)
			delete(m.roads, road{r.from, to, which})
			if which == undirected {
				delete(m.roads, road{to, r.from, which})
			}
		}
	}
}

func (m *machine) editLattice() {
	cell, e, value := lattice.Cell(m.intn(cellCount)), m.pick(), int8(m.number())
	switch m.intn(5) {
	case 0:
		m.field.Set(cell, value)
		m.cells[cell] = value
	case 1:
		m.field.Write()[cell] = value
		m.cells[cell] = value
	case 2:
		m.home.Remove(e)
		m.edit(e, func(r *record) { r.home = 0 })
	default:
		m.home.Add(e, cell)
		m.edit(e, func(r *record) { r.home = cell + 1 })
	}
}

// treeOf returns a living root and all that leads to it.
func (m *machine) treeOf(root store.Entity, policy int) []store.Entity {
	tree := []store.Entity{root}
	for i := 0; i < len(tree); i++ {
		children := m.selected(func(r record) bool { return r.targets[policy] == tree[i] })
		tree = append(tree, slices.DeleteFunc(children, func(e store.Entity) bool { return e == root })...)
	}
	return tree
}

func (m *machine) editTree() {
	root, policy := m.pick(), m.intn(2)
	if !m.alive(root) || len(m.records) > 150 {
		return
	}
	members := m.treeOf(root, policy)
	switch action := m.intn(4); action {
	case 0, 1:
		equal(m, "the root is alive", [...]func(store.Entity) bool{m.one[policy].EnableTree, m.one[policy].DisableTree}[action](root), true)
		for _, e := range members {
			m.edit(e, func(r *record) { r.disabled = action == 1 })
		}
	default:
		m.cloneTree(root, policy, members)
	}
}

func (m *machine) cloneTree(root store.Entity, policy int, members []store.Entity) {
	// The clones are made in the order of the root and then its descendants.
	originals := []store.Entity{root}
	for e := range m.one[policy].Descendants(root) {
		originals = append(originals, e)
	}
	same(m, "members of the tree", sorted(slices.Clone(originals)), sorted(members))
	var clones []store.Entity
	stop := m.w.OnCreate(func(e store.Entity) { clones = append(clones, e) })
	newRoot := m.one[policy].CloneTree(root)
	stop()
	equal(m, "clones", len(clones), len(originals))
	equal(m, "the new root", newRoot, clones[0])
	for i, e := range originals {
		r := m.records[e]
		r.disabled = false
		for p, target := range r.targets {
			if k := slices.Index(originals, target); k >= 0 {
				r.targets[p] = clones[k]
			}
		}
		m.born(clones[i], r)
	}
}

func (m *machine) readLayers(into *model) {
	into.cells = [cellCount]int8(m.field.Read())
	for e, r := range into.records {
		if cell, ok := m.home.Get(e); ok {
			r.home = cell + 1
			into.records[e] = r
		}
	}
	// The dead must have no edges.
	for _, e := range m.handles {
		for which, g := range m.graphs {
			for i, to := range g.Neighbors(e) {
				into.roads[road{e, to, which}] = g.Values(e)[i]
			}
		}
	}
}

func (m *machine) verifyLayers() {
	sources := map[road][]store.Entity{}
	for r := range maps.Keys(m.roads) {
		end := road{to: r.to, graph: r.graph}
		sources[end] = append(sources[end], r.from)
	}
	for _, e := range m.handles {
		for which, g := range m.graphs {
			same(m, "sources of edges", g.Sources(e), sorted(sources[road{to: e, graph: which}]))
		}
	}
	for cell := range lattice.Cell(cellCount) {
		standing := m.selected(func(r record) bool { return r.home == cell+1 && !r.disabled })
		equal(m, "Empty", m.board.Empty(cell), len(standing) == 0)
		same(m, "On", slices.Collect(m.board.On(cell)), standing)
	}
}
