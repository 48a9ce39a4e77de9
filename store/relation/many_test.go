package relation_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

func TestAWalkGoesOnWhileAHubGrowsAndShrinks(t *testing.T) {
	w := store.NewWorld()
	r, hub := relation.NewManyToMany(w, "t.knows", relation.Unlink), w.Spawn()
	fans := slices.Clone(w.SpawnBatch(5000).Entities())
	r.Link(fans[0], hub)
	var seen []store.Entity
	for fan := range r.SourcesOf(hub) {
		seen = append(seen, fan)
		if len(seen) == 4000 {
			check.Equal(t, "sources", r.CountSources(hub), 4000)
			check.Equal(t, "descendants", len(slices.Collect(r.Descendants(hub))), 4000)
			for _, e := range seen {
				check.Equal(t, "Unlink", r.Unlink(e, hub), true)
			}
		}
		if len(seen) < len(fans) {
			r.Link(fans[len(seen)], hub)
		}
	}
	check.Slice(t, "the walk", seen, fans...)
	for _, e := range fans {
		r.Link(hub, e)
	}
	check.Equal(t, "Has", r.Has(hub, fans[77]), true)
	links := 0
	for range w.Lookup("t.knows").Links() {
		links++
	}
	check.Equal(t, "links", links, 6000)
	w.Restart()
	check.Equal(t, "targets after a restart", r.CountTargets(w.Spawn()), 0)
}

func TestHooksSeeLinksDuringARestart(t *testing.T) {
	w := store.NewWorld()
	r := relation.NewManyToMany(w, "t.knows", relation.Unlink)
	r.Link(w.Spawn(), w.Spawn())
	seen := 0
	w.OnDestroy(func(e store.Entity) { seen += r.CountTargets(e) + r.CountSources(e) })
	w.Restart()
	check.Equal(t, "links seen", seen, 1)
}

// BenchmarkAMillionLinks links 200,000 entities at random, walks all links in both directions, and restarts.
func BenchmarkAMillionLinks(b *testing.B) {
	best, bytes := [3]time.Duration{time.Hour, time.Hour, time.Hour}, 0.0
	timed := func(i int, f func()) {
		begun := time.Now()
		f()
		best[i] = min(best[i], time.Since(begun))
	}
	for b.Loop() {
		w, random := store.NewWorld(), rand.New(rand.NewPCG(1, 2))
		r, nodes := relation.NewManyToMany(w, "t.knows", relation.Unlink), slices.Clone(w.SpawnBatch(200_000).Entities())
		heap := liveHeap()
		timed(0, func() {
			for range 1_000_000 {
				r.Link(nodes[random.IntN(len(nodes))], nodes[random.IntN(len(nodes))])
			}
		})
		bytes = liveHeap() - heap
		timed(1, func() {
			var sum store.Entity
			for _, e := range nodes {
				for target := range r.TargetsOf(e) {
					sum += target
				}
				for source := range r.SourcesOf(e) {
					sum += source
				}
			}
			runtime.KeepAlive(sum)
		})
		timed(2, w.Restart)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(bytes/1e6, "MB")
	for i, unit := range []string{"ms/link", "ms/walk", "ms/restart"} {
		b.ReportMetric(best[i].Seconds()*1e3, unit)
	}
}
