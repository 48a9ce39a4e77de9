package scheduler_test

import (
	"context"
	"fmt"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// Two wolves claim one sheep. Events arrive in row order, so the same wolf
// always gets it.
func ExampleEmits() {
	type claim struct{ Wolf, Sheep store.Entity }
	claims := scheduler.NewEvent[claim]("farm.claims")

	w := store.NewWorld()
	prey := store.Register[store.Entity](w, "farm.prey")
	eaten := store.Register[bool](w, "farm.eaten")
	sheep := w.Spawn(eaten.Of(false))
	w.SpawnBatch(2, prey.Of(sheep))

	hunt := scheduler.System{Name: "hunt", Create: func(s *scheduler.Setup) scheduler.Step {
		targets, emit := scheduler.Reads(s, prey), scheduler.Emits(s, claims)
		return s.EachTile(func(t scheduler.Tile) {
			for i, target := range targets.In(t) {
				emit.Emit(t, claim{t.Entities()[i], target})
			}
		})
	}}
	eat := scheduler.System{Name: "eat", After: []string{"hunt"}, Create: func(s *scheduler.Setup) scheduler.Step {
		inbox, taken, commands := scheduler.Receives(s, claims), scheduler.Updates(s, eaten), s.Commands()
		return s.Task(func(t scheduler.Task) error {
			for _, c := range inbox.All() {
				if gone := taken.Ptr(c.Sheep); !*gone {
					*gone = true
					commands.In(t).Destroy(c.Sheep)
					fmt.Println("wolf", c.Wolf, "eats sheep", c.Sheep)
				}
			}
			return nil
		})
	}}

	s, err := scheduler.New(w, scheduler.Options{}, hunt, eat)
	if err != nil {
		panic(err)
	}
	defer s.Close()
	fmt.Print(s.Plan())
	fmt.Println(s.Step(1), w.Alive(sheep))
	// Output:
	// tier 0
	//   hunt (tile): reads farm.prey; emits farm.claims
	// tier 1
	//   eat (task): writes farm.eaten; receives farm.claims; queues commands
	// wolf 1v1 eats sheep 0v1
	// <nil> false
}

func ExampleReduces() {
	w := store.NewWorld()
	weight := store.Register[float64](w, "farm.weight")
	total := store.RegisterResource(w, "farm.total", 0.0)
	w.SpawnBatch(100_000, weight.Of(0.25))

	s, err := scheduler.New(w, scheduler.Options{}, scheduler.System{Name: "weigh", Create: func(s *scheduler.Setup) scheduler.Step {
		weights, sum := scheduler.Reads(s, weight), scheduler.Reduces(s, total, 0, scheduler.Sum)
		return s.EachTile(func(t scheduler.Tile) {
			part := sum.In(t)
			for _, kg := range weights.In(t) {
				*part += kg
			}
		})
	}})
	if err != nil {
		panic(err)
	}
	defer s.Close()
	fmt.Println(s.Step(1), total.Get())
	// Output: <nil> 25000
}

func ExampleLoop() {
	w := store.NewWorld()
	s, err := scheduler.New(w, scheduler.Options{})
	if err != nil {
		panic(err)
	}
	defer s.Close()

	loop := scheduler.NewLoop(s, scheduler.LoopOptions{})
	loop.Pause()
	go func() { // a debugger, say
		loop.Step()
		loop.Step()
		loop.Do(func(w *store.World) error {
			fmt.Println(scheduler.StateOf(w).Get(), "after frame", scheduler.ClockOf(w).Get().Frame)
			return nil
		})
		loop.Dispose()
	}()
	fmt.Println(loop.Run(context.Background()))
	// Output:
	// paused after frame 2
	// <nil>
}
