package spatial_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/spatial"
)

func eachShape(f func(what string, s *swarm)) {
	for _, shape := range shapes {
		for dim := 2; dim <= 3; dim++ {
			for _, cell := range []float32{1, 0} {
				f(fmt.Sprintf("%dD %s, cell %v", dim, shape.name, cell), newSwarm(shape.place, 1000, dim, spatial.GridOptions[float32]{CellSize: cell}))
			}
		}
	}
}

func TestClustersAllocateNothingOnceWarm(t *testing.T) {
	if check.Instrumented() {
		t.Skip("instrumented code allocates")
	}
	eachShape(func(what string, s *swarm) {
		for _, job := range gridJobs {
			check.NoAllocs(t, job.name+" on "+what, job.on(s))
		}
	})
}

// The order of cells is that of slots, except that it starts again where a search goes round.
func TestClustersAreFoundInTheOrderOfCells(t *testing.T) {
	eachShape(func(what string, s *swarm) {
		s.rebuild()
		for _, p := range s.points[:20] {
			for _, radius := range []float32{1, 3, 6} {
				var got, want []spatial.Neighbor[float32]
				got = slices.AppendSeq(got, s.grid.Within(vec(p), radius))
				for n := range s.grid.Within(vec(p), float32(inf)) {
					if n.Dist2 <= radius*radius {
						want = append(want, n)
					}
				}
				if !strings.HasSuffix(what, "tenth, cell 0") {
					// Only those cells are sure not to go round.
					slices.SortFunc(got, func(a, b spatial.Neighbor[float32]) int { return cmp.Compare(a.Slot, b.Slot) })
				}
				check.Slice(t, what, got, want...)
			}
		}
	})
}

func TestClustersMayBeSearchedAtOnce(t *testing.T) {
	eachShape(func(what string, s *swarm) {
		s.rebuild()
		var wg sync.WaitGroup
		for range 3 {
			wg.Go(func() {
				var nearest [2]spatial.Neighbor[float32]
				for _, p := range s.points[:300] {
					if found := s.grid.Nearest(nearest[:], vec(p), float32(inf)); len(found) != 2 || found[0].Dist2 != 0 {
						t.Errorf("%s: nearest to %v are %v", what, p, found)
					}
					s.grid.Nearest(nearest[:], vec32{X: -1e7}, float32(inf))
				}
			})
		}
		wg.Wait()
	})
}
