package diff_test

import (
	"fmt"

	"github.com/swath-ecs/swath/diff"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

type vec = motion.Vec3[float32]

// A run is one run of a fountain of 100,000 drops.
type run struct {
	world *store.World
	*scheduler.Scheduler
}

// start begins a run. In the bad one, the wind blows once at the wrong drop.
func start(bad bool) run {
	w := store.NewWorld()
	m := motion.Register[float32](w)
	rows := w.SpawnBatch(100_000, m.Position.Of(vec{Y: 50}), m.Velocity.Of(vec{X: 2}))
	victim := rows.Entities()[73_219]
	wind := scheduler.System{Name: "wind", Create: func(s *scheduler.Setup) scheduler.Step {
		velocity := scheduler.Writes(s, m.Velocity)
		return s.EachTile(func(t scheduler.Tile) {
			v := velocity.In(t)
			for i, e := range t.Entities() {
				v[i].X += 0.25
				if bad && t.Frame() == 12 && e == victim {
					v[i].Z += 0.25
				}
			}
		})
	}}
	s, err := scheduler.New(w, scheduler.Options{}, scheduler.Chain(m.Gravity(vec{Y: -8}), wind, m.Advance())...)
	if err != nil {
		panic(err)
	}
	return run{w, s}
}

func (r run) step(frames int) {
	for range frames {
		if err := r.Step(0.5); err != nil {
			panic(err)
		}
	}
}

// These are the steps of docs/debugging.md.
func Example() {
	good, bad := start(false), start(true)
	defer good.Close()
	defer bad.Close()

	frame := -1
	for good.world.Checksum() == bad.world.Checksum() {
		good.step(1)
		bad.step(1)
		frame++
	}
	fmt.Println("they part in frame", frame)

	report := diff.Worlds(good.world, bad.world, diff.Options{})
	fmt.Print(report)

	for _, isBad := range []bool{false, true} {
		again := start(isBad)
		again.step(frame)
		for _, d := range report.Differences {
			again.Watch(d.Entity, again.world.Lookup(d.Name), func(c scheduler.Change) { fmt.Println(c) })
		}
		again.step(1)
		again.Close()
		fmt.Println()
	}

	// Output:
	// they part in frame 12
	// 73219v1 motion.position Z: 0 != 0.125
	// 73219v1 motion.velocity Z: 0 != 0.25
	// frame 12: gravity (step): 73219v1 motion.velocity: Y -48 -> -52
	// frame 12: wind (step): 73219v1 motion.velocity: X 5 -> 5.25
	// frame 12: advance (step): 73219v1 motion.position: X 21.75 -> 24.375, Y -106 -> -132
	//
	// frame 12: gravity (step): 73219v1 motion.velocity: Y -48 -> -52
	// frame 12: wind (step): 73219v1 motion.velocity: X 5 -> 5.25, Z 0 -> 0.25
	// frame 12: advance (step): 73219v1 motion.position: X 21.75 -> 24.375, Y -106 -> -132, Z 0 -> 0.125
}
