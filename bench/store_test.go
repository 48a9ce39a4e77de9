package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/swath-ecs/swath/bench/internal/contest"
	"github.com/swath-ecs/swath/store"
)

// The loops and spawns here are the workloads of the public go-ecs-benchmarks suite.

type point struct{ X, Y float64 }

func registerPoints(w *store.World) (c [10]store.Component[point]) {
	for i := range c {
		c[i] = store.Register[point](w, fmt.Sprint("bench.point", i))
	}
	return c
}

func reportPerEntity(b *testing.B, total time.Duration, n int) {
	b.ReportMetric(float64(total)/float64(b.N)/float64(n), "ns/entity")
}

// BenchmarkTablesLoop adds one component to another, in entities that are spread evenly over tables.
func BenchmarkTablesLoop(b *testing.B) {
	for _, size := range [][2]int{
		{1, 16}, {1, contest.Size16k}, {1, contest.Size1M},
		{32, 64}, {32, contest.Size1k}, {32, contest.Size16k}, {32, contest.Size1M},
	} {
		tables, n := size[0], size[1]
		b.Run(fmt.Sprintf("%d/%s", tables, contest.SizeName(n)), func(b *testing.B) {
			w := store.NewWorld()
			c := registerPoints(w)
			for table := range tables {
				values := []store.Value{c[0].Of(point{}), c[1].Of(point{1, 1})}
				for bit := range 5 {
					if table>>bit&1 == 1 {
						values = append(values, c[2+bit].Of(point{}))
					}
				}
				w.SpawnBatch(n/tables, values...)
			}
			q := w.Query(store.With(c[0], c[1]))
			b.ReportAllocs()
			for b.Loop() {
				addPoints(q, c[0], c[1])
			}
			reportPerEntity(b, b.Elapsed(), n)
		})
	}
}

func addPoints(q *store.Query, to, from store.Component[point]) {
	for rows := range q.Tables() {
		p, v := to.Write(rows), from.Read(rows)
		for i := range p {
			p[i].X += v[i].X
			p[i].Y += v[i].Y
		}
	}
}

// BenchmarkSpawn creates entities of 2 or 10 components, in a world that has held as many or in a new one.
func BenchmarkSpawn(b *testing.B) {
	for _, components := range []int{2, 10} {
		for _, world := range []string{"warm", "new"} {
			for _, n := range []int{contest.Size1k, contest.Size16k, contest.Size1M} {
				b.Run(fmt.Sprintf("%d/%s/%s", components, world, contest.SizeName(n)), func(b *testing.B) {
					w := store.NewWorld()
					c := registerPoints(w)
					spawnPoints(w, &c, components, n)
					var total time.Duration
					for b.Loop() {
						if world == "new" {
							w = store.NewWorld()
							c = registerPoints(w)
						}
						w.Clear()
						start := time.Now()
						spawnPoints(w, &c, components, n)
						total += time.Since(start)
					}
					reportPerEntity(b, total, n)
				})
			}
		}
	}
}

func spawnPoints(w *store.World, c *[10]store.Component[point], components, n int) {
	for i := range n {
		p := point{float64(i), 1}
		if components == 2 {
			w.Spawn(c[0].Of(p), c[1].Of(p))
		} else {
			w.Spawn(c[0].Of(p), c[1].Of(p), c[2].Of(p), c[3].Of(p), c[4].Of(p),
				c[5].Of(p), c[6].Of(p), c[7].Of(p), c[8].Of(p), c[9].Of(p))
		}
	}
}

// BenchmarkChange exchanges two of an entity's six components for two others
// and back, in one call each way or in four.
func BenchmarkChange(b *testing.B) {
	const n = contest.Size16k
	for _, calls := range []int{1, 4} {
		b.Run(fmt.Sprint(calls), func(b *testing.B) {
			w, p := store.NewWorld(), point{1, 1}
			c := registerPoints(w)
			rows := w.SpawnBatch(n, c[0].Of(p), c[1].Of(p), c[4].Of(p), c[5].Of(p), c[6].Of(p), c[7].Of(p))
			entities := append([]store.Entity(nil), rows.Entities()...)
			exchange := func(in, out []store.Component[point]) {
				for _, e := range entities {
					if calls == 1 {
						w.Change(e, []store.Value{in[0].Of(p), in[1].Of(p)}, out[0], out[1])
						continue
					}
					out[0].Remove(e)
					out[1].Remove(e)
					in[0].Add(e, p)
					in[1].Add(e, p)
				}
			}
			for b.Loop() {
				exchange(c[2:], c[:2])
				exchange(c[:2], c[2:])
			}
			reportPerEntity(b, b.Elapsed(), 2*n)
		})
	}
}
