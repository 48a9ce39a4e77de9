package graph_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

type pair [2]store.Entity

// A model is a graph by brute force. An undirected edge is in it both ways.
type model struct {
	edges map[pair]int16
	nodes []store.Entity // the dead too
}

func (m model) clone() model { return model{maps.Clone(m.edges), slices.Clone(m.nodes)} }

// A machine does the same random things to a graph and to its model.
type machine struct {
	*testing.T
	model
	w          *store.World
	g          *graph.Graph[int16]
	undirected bool
	random     *rand.Rand
}

func newGraph[V any](w *store.World, undirected bool) *graph.Graph[V] {
	if undirected {
		return graph.NewUndirected[V](w, "t.roads")
	}
	return graph.NewDirected[V](w, "t.roads")
}

// some favours the first nodes, so that they become hubs.
func (m *machine) some() store.Entity { return m.nodes[m.random.IntN(1+m.random.IntN(len(m.nodes)))] }

func (m *machine) edge() (e graph.Edge[int16], possible bool) {
	e = graph.Edge[int16]{From: m.some(), To: m.some(), Value: int16(m.random.IntN(1000))}
	return e, m.w.Alive(e.From) && m.w.Alive(e.To) && (e.From != e.To || !m.undirected)
}

func (m *machine) put(e graph.Edge[int16]) {
	m.edges[pair{e.From, e.To}] = e.Value
	if m.undirected {
		m.edges[pair{e.To, e.From}] = e.Value
	}
}

func (m *machine) change() {
	e, possible := m.edge()
	old, was := m.edges[pair{e.From, e.To}]
	switch n := m.random.IntN(20); {
	case n < 7:
		check.Equal(m, "whether Set is refused", errors.Is(m.g.Set(e), graph.ErrEdge), !possible)
		if possible {
			m.put(e)
		}
	case n < 9:
		check.Equal(m, "Link", m.g.Link(e.From, e.To), possible)
		if e.Value = old; possible {
			m.put(e)
		}
	case n < 14:
		check.Equal(m, "Unlink", m.g.Unlink(e.From, e.To), was)
		delete(m.edges, pair{e.From, e.To})
		if m.undirected {
			delete(m.edges, pair{e.To, e.From})
		}
	case n < 16:
		m.w.Destroy(e.From)
		maps.DeleteFunc(m.edges, func(p pair, _ int16) bool { return slices.Contains(p[:], e.From) })
	case n < 19:
		m.nodes = slices.Insert(m.nodes, 0, m.w.Spawn())
	default:
		var list []graph.Edge[int16]
		for range m.random.IntN(200) {
			if e, possible := m.edge(); possible {
				list = append(list, e)
				m.put(e)
			}
		}
		check.OK(m, m.g.SetAll(list))
	}
}

func (m *machine) changeSome() {
	for range m.random.IntN(25) {
		m.change()
	}
}

func (m *machine) verify(when string) {
	m.Helper()
	out, in := map[store.Entity][]store.Entity{}, map[store.Entity][]store.Entity{}
	for _, p := range slices.SortedFunc(maps.Keys(m.edges), func(a, b pair) int {
		return cmp.Or(cmp.Compare(a[0].Index(), b[0].Index()), cmp.Compare(a[1].Index(), b[1].Index()))
	}) {
		out[p[0]], in[p[1]] = append(out[p[0]], p[1]), append(in[p[1]], p[0])
	}
	for _, e := range m.nodes {
		check.Slice(m, "neighbours "+when, m.g.Neighbors(e), out[e]...)
		check.Slice(m, "sources "+when, m.g.Sources(e), in[e]...)
		for i, to := range out[e] {
			value, _ := m.g.Get(e, to)
			check.Slice(m, "values "+when, []int16{value, m.g.Values(e)[i]}, m.edges[pair{e, to}], m.edges[pair{e, to}])
		}
	}
	want := len(m.edges)
	if m.undirected {
		want /= 2
	}
	check.Equal(m, "edges "+when, m.g.Len(), want)
}

// detour changes things, and checks that back takes it all back.
func (m *machine) detour(name string, there func(func()), back func()) {
	before, sum := m.clone(), m.w.Checksum()
	there(m.changeSome)
	back()
	m.model = before
	m.verify("after " + name)
	check.Equal(m, "checksum after "+name, m.w.Checksum(), sum)
}

func save(t *testing.T, w *store.World) []byte {
	t.Helper()
	var file bytes.Buffer
	check.OK(t, snapshot.Save(&file, w))
	return file.Bytes()
}

func load(data []byte, w *store.World) error {
	file, err := snapshot.Open(bytes.NewReader(data), int64(len(data)), snapshot.Limits{})
	if err != nil {
		return err
	}
	return file.Load(w)
}

func TestAGraphAgreesWithBruteForce(t *testing.T) {
	errRefused := errors.New("refused")
	for seed := range uint64(24) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := &machine{T: t, w: store.NewWorld(), undirected: seed%2 == 0, random: rand.New(rand.NewPCG(seed, 1))}
			m.g = newGraph[int16](m.w, m.undirected)
			manager := txn.New(m.w, txn.Options{UndoLimit: 1})
			accepted := txn.Register(manager, "t.accepted", func(w *store.World, f func()) error {
				f()
				w.Spawn() // so that there is something to undo
				return nil
			})
			refused := txn.Register(manager, "t.refused", func(_ *store.World, f func()) error {
				f()
				return errRefused
			})
			direct := func(f func()) { f() }
			for round := range 30 {
				if round%15 == 0 {
					m.w.Restart()
					m.model = model{map[pair]int16{}, slices.Clone(m.w.SpawnBatch(40).Entities())}
				}
				m.changeSome()
				m.verify("after changes")
				switch m.random.IntN(4) {
				case 0:
					m.detour("a rollback", func(f func()) { check.Error(t, refused.Run(f), "refused") }, func() {})
				case 1:
					m.detour("an undo", func(f func()) { check.OK(t, accepted.Run(f)) }, func() {
						check.OK(t, manager.Undo())
						check.OK(t, manager.Redo())
						m.verify("after a redo")
						check.OK(t, manager.Undo())
					})
				case 2:
					ring := snapshot.NewRing(m.w, 2)
					first, err := ring.Checkpoint()
					check.OK(t, err)
					m.detour("a rewind", func(f func()) {
						f()
						_, err := ring.Checkpoint()
						check.OK(t, err)
						f()
					}, func() { check.OK(t, ring.Rewind(first)) })
					ring.Close()
				case 3:
					file := save(t, m.w)
					m.detour("a load", direct, func() { check.OK(t, load(file, m.w)) })
					m.verifyLateRegistration(file)
				}
			}
		})
	}
}

// verifyLateRegistration lets a node die in a world that does not know the graph yet.
func (m *machine) verifyLateRegistration(file []byte) {
	late := *m
	late.w, late.model = store.NewWorld(), m.clone()
	check.OK(m, load(file, late.w))
	check.Equal(m, "checksum without the graph", late.w.Checksum(), m.w.Checksum())
	check.Equal(m, "whether it saves the same without it", bytes.Equal(save(m.T, late.w), file), true)
	victim := m.some()
	late.w.Destroy(victim)
	maps.DeleteFunc(late.edges, func(p pair, _ int16) bool { return slices.Contains(p[:], victim) })
	sum := late.w.Checksum()
	late.g = newGraph[int16](late.w, m.undirected)
	late.verify("once it is registered")
	check.Equal(m, "checksum once it is registered", late.w.Checksum(), sum)
}
