package snapshot_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

type pipe struct {
	Open bool
	Flow float32
}

// A city is a world with two graphs.
type city struct {
	*store.World
	pipes *graph.Graph[pipe]
	roads *graph.Graph[struct{}]
}

func cityOf(w *store.World) city {
	return city{w, graph.NewDirected[pipe](w, "t.pipes"), graph.NewUndirected[struct{}](w, "t.roads")}
}

// fill gives the city the contents of testdata/v2-graphs.swath, so it must not change.
func (c city) fill(t testing.TB) city {
	t.Helper()
	houses := c.SpawnBatch(5).Entities()
	for i, e := range houses {
		check.OK(t, c.pipes.Set(graph.Edge[pipe]{From: e, To: houses[2*i%5], Value: pipe{i%2 == 0, float32(i) / 2}}))
		c.roads.Link(e, houses[(i+1)%5])
	}
	return c
}

func TestGraphsOfVersion2(t *testing.T) {
	const path = "testdata/v2-graphs.swath"
	want := cityOf(store.NewWorld()).fill(t)
	if *update {
		check.OK(t, snapshot.SaveFile(path, want.World))
	}
	golden, err := os.ReadFile(path)
	check.OK(t, err)
	check.Equal(t, "whether the city saves as "+path, bytes.Equal(save(t, want.World), golden), true)
	file, err := open(golden, snapshot.Limits{})
	check.OK(t, err)
	check.OK(t, file.Verify())
	check.Equal(t, "version", file.Info().Version, 2)
	check.Equal(t, "relations", fmt.Sprint(file.Info().Relations),
		"[{t.pipes many-to-many with struct{Open bool; Flow float32} 5 105} {t.roads undirected 5 80}]")
	got := cityOf(store.NewWorld())
	check.OK(t, file.Load(got.World))
	check.Equal(t, "checksum", got.Checksum(), want.Checksum())
}

func TestEdgesMayChangeTheirFieldsButNotTheirDirection(t *testing.T) {
	saved := cityOf(store.NewWorld()).fill(t)
	data, w := save(t, saved.World), store.NewWorld()
	type newPipe struct{ Width, Flow float32 }
	pipes := graph.NewDirected[newPipe](w, "t.pipes")
	check.OK(t, load(data, w))
	check.Slice(t, "pipes", pipes.Values(saved.Query().At(3)), newPipe{Flow: 1.5})
	check.Panics(t, "t.roads", func() { graph.NewDirected[struct{}](w, "t.roads") })

	w = store.NewWorld()
	graph.NewDirected[struct{}](w, "t.roads")
	check.Error(t, load(data, w), "t.roads", "the name is now that of")
}

func TestAnUndirectedEdgeMustLeadFromItsLowerEnd(t *testing.T) {
	const linksChunk = 8
	parts := disassemble(save(t, cityOf(store.NewWorld()).fill(t).World))
	for _, p := range slices.Backward(parts) {
		if p.typ == linksChunk {
			copy(p.data[8:], p.data[:8])
			break
		}
	}
	check.Error(t, load(assemble2(parts), store.NewWorld()), "damaged", "t.roads", "lower end")
}

func FuzzGraphs(f *testing.F) {
	valid := disassemble(save(f, cityOf(store.NewWorld()).fill(f).World))
	for i, p := range valid {
		f.Add(uint8(i), p.data)
	}
	f.Fuzz(func(t *testing.T, at uint8, data []byte) {
		parts := slices.Clone(valid)
		parts[int(at)%len(parts)].data = data
		file, err := open(assemble2(parts), snapshot.Limits{MaxMemory: 1 << 24})
		if err != nil {
			return
		}
		if bare := store.NewWorld(); file.Load(bare) == nil {
			exercise(t, bare, store.NewWorld())
		}
		if w := cityOf(store.NewWorld()).World; file.Load(w) == nil {
			exercise(t, w, cityOf(store.NewWorld()).World)
		}
	})
}
