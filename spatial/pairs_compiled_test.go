package spatial_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/spatial/internal/forces"
	"github.com/swath-ecs/swath/store"
)

// plainly is the system of a kernel that writes one component, as plain Go.
func plainly[F kernels.Float, T, V any](pairs *spatial.Pairs[F], out store.Component[T], values store.Readable[V], kernel func(store.Entity, *T, *spatial.Neighbors[F, V])) scheduler.System {
	return scheduler.System{Name: "plain " + out.Type().Name(), Create: func(s *scheduler.Setup) scheduler.Step {
		neighbors, column := spatial.NeighborsIn(s, pairs, values), scheduler.Writes(s, out)
		return s.EachTile(func(t scheduler.Tile) {
			near, rows := neighbors.In(t), column.In(t)
			for i, e := range t.Entities() {
				kernel(e, &rows[i], &near[i])
			}
		})
	}}
}

// onMost registers a component, and gives it to most entities of a gas.
func onMost[T any, F kernels.Float](g *gas[F], name string, value func() T) store.Component[T] {
	c := store.Register[T](g.w, name)
	for _, e := range g.entities() {
		if g.rng.IntN(10) > 0 {
			c.Add(e, value())
		}
	}
	return c
}

func zeroOf[T any]() (zero T) { return zero }

// bothWays returns some systems compiled, and the same as plain Go.
type bothWays[F kernels.Float] func(*gas[F]) (compiled, plain []scheduler.System)

func systems32(g *gas[float32]) (compiled, plain []scheduler.System) {
	type teams = spatial.Neighbors[float32, uint8]
	force, count := onMost(g, "test.force", zeroOf[vec32]), onMost(g, "test.count", zeroOf[int32])
	nearest, first := onMost(g, "test.nearest", zeroOf[forces.Target]), onMost(g, "test.first", zeroOf[forces.Target])
	team := onMost(g, "test.team", func() uint8 { return uint8(g.rng.IntN(3)) })
	teamOf := map[store.Entity]uint8{}
	for _, e := range g.entities(store.With(team)) {
		teamOf[e], _ = team.Get(e)
	}
	inTeam := func(kernel func(*forces.Target, *uint8, *teams)) func(store.Entity, *forces.Target, *teams) {
		return func(e store.Entity, target *forces.Target, near *teams) {
			if mine, ok := teamOf[e]; ok {
				kernel(target, &mine, near)
			}
		}
	}
	compiled = []scheduler.System{
		forces.Repel32System(force, g.pairs, g.charge), forces.CountSystem(count, g.pairs, nil),
		forces.AimSystem(nearest, team, g.pairs, team), forces.GlanceSystem(first, team, g.pairs, team),
	}
	return compiled, []scheduler.System{
		plainly(g.pairs, force, g.charge, anyEntity(forces.Repel32)), plainly(g.pairs, count, nil, anyEntity(forces.Count)),
		plainly(g.pairs, nearest, team, inTeam(forces.Aim)), plainly(g.pairs, first, team, inTeam(forces.Glance)),
	}
}

func systems64(g *gas[float64]) (compiled, plain []scheduler.System) {
	force := onMost(g, "test.force", zeroOf[motion.Vec3[float64]])
	return []scheduler.System{forces.Repel64System(force, g.pairs, g.charge)},
		[]scheduler.System{plainly(g.pairs, force, g.charge, anyEntity(forces.Repel64))}
}

func anyEntity[T, N any](kernel func(*T, *N)) func(store.Entity, *T, *N) {
	return func(_ store.Entity, row *T, near *N) { kernel(row, near) }
}

func TestCompiledKernelsOverPairsAgreeWithPlainGo(t *testing.T) {
	defer func(l kernels.Level) { check.OK(t, kernels.Use(l)) }(kernels.Current())
	eachScatter(t, 8,
		func(t *testing.T, sc scatter, seed uint64) { compareCompiled(t, sc, seed, systems32) },
		func(t *testing.T, sc scatter, seed uint64) { compareCompiled(t, sc, seed, systems64) })
}

func compareCompiled[F kernels.Float](t *testing.T, sc scatter, seed uint64, systems bothWays[F]) {
	// The first few systems are compiled, and the others share the pairs with them.
	run := func(workers, few int) (sums []uint64) {
		rng := rand.New(rand.NewPCG(seed, 3))
		g := newGas(seed, 2+int(seed%2), spatial.PairOptions[F]{Radius: 3, Skin: F(seed/4%2) / 2, Period: cubeOf(F(seed / 2 % 2 * 8))})
		g.draw = sc.draw
		g.spawn(oneOf(rng, 21, 150, 300))
		compiled, chosen := systems(g)
		copy(chosen[:min(few, len(chosen))], compiled)
		s := g.schedule(t, workers, chosen...)
		defer s.Close()
		for i := range 3 {
			// Lists that last are separated on the way.
			sums = append(sums, g.checksums(t, s, 1+4*(i%2))...)
			g.change()
		}
		return sums
	}
	want := run(1, 0)
	for _, level := range kernels.Levels() {
		check.OK(t, kernels.Use(level))
		check.Slice(t, fmt.Sprintf("%T, seed %d, at %v", F(0), seed, level), run(1, 4), want...)
		check.Slice(t, fmt.Sprintf("%T, seed %d, beside plain steps at %v", F(0), seed, level), run(7, 2), want...)
	}
}

func TestCompiledKernelsOverPairsDoNotAllocate(t *testing.T) {
	eachGas(t, func(t *testing.T, fresh func() *gas[float32]) {
		g := fresh()
		g.spawn(300)
		compiled, _ := systems32(g)
		s, e := g.schedule(t, 2, compiled...), g.entities(store.Without(g.aloof))[0]
		check.NoAllocs(t, "a frame with a rebuild", func() {
			g.at(e)[0] *= -1
			check.OK(t, s.Step(1))
		})
	})
}
