package conformance

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A way is a choice of all that must not change a result.
type way struct {
	level   kernels.Level
	workers int
	unfused bool
	small   bool // tiles are single blocks
	checked bool // the scheduler checks for wrong writes
}

// plain is the way that the others are compared with.
var plain = way{level: kernels.Scalar, workers: 1, unfused: true}

// ways returns them all, plain first. Fusion is left out unless it can happen.
func ways(fusion bool) (all []way) {
	for _, level := range kernels.Levels() {
		all = append(all, way{level: level, workers: 1, unfused: true}, way{level: level, workers: 3, unfused: true, small: true})
		if fusion {
			all = append(all, way{level: level, workers: 1, small: true}, way{level: level, workers: 3})
		}
	}
	return all
}

func (w way) String() string {
	s := fmt.Sprintf("kernels %v, workers %d, fused %t", w.level, w.workers, !w.unfused)
	if w.small {
		s += fmt.Sprintf(", tiles of %d rows", store.BlockRows)
	}
	return s
}

// A rig is one world with its scheduler, made for one run.
type rig[S, A any] struct {
	*kit[S, A]
	world        *store.World
	scheduler    *scheduler.Scheduler
	transactions map[string]func(A) error
	entities     []store.Entity // in the order of the seeded state
	pending      S              // holds the events that are yet to be sent
	args         A              // with handles for labels
}

func doNothing(*scheduler.Setup) scheduler.Step { return nil }

// build returns a rig, which the caller closes. Unless edit is nil, it may change
// each system first.
func (k *kit[S, A]) build(w way, edit func(*scheduler.System)) *rig[S, A] {
	must(kernels.Use(w.level))
	r := &rig[S, A]{kit: k, world: store.NewWorld()}
	systems := slices.Clone(k.Build(r.world))
	r.transactions = k.Transactions(r.world)
	for i := range systems {
		if s := &systems[i]; k.Specs[s.Name] == nil {
			s.If, s.Create = nil, doNothing
		} else if edit != nil {
			edit(s)
		}
	}
	options := scheduler.Options{
		FixedStep: k.FixedStep, MaxFixedSteps: k.MaxFixedSteps,
		Workers: w.workers, ForceParallel: w.workers > 1, NoFusion: w.unfused, Check: w.checked,
	}
	if w.small {
		options.TileRows = store.BlockRows
	}
	var err error
	r.scheduler, err = scheduler.New(r.world, options, append(systems, k.feeders(systems, &r.pending)...)...)
	must(err)
	return r
}

// seed makes the world hold the state.
func (r *rig[S, A]) seed(state S, args A) {
	r.world.Clear()
	var rename func(store.Entity) store.Entity
	r.entities, rename = r.model.spawn(r.world, reflect.ValueOf(&state).Elem())
	r.pending, r.args = r.cloneCase(state, args, rename)
	r.model.write(r.world, r.entities, reflect.ValueOf(&r.pending).Elem())
	if r.Write != nil {
		r.Write(r.world, r.pending)
	}
}

// begin writes the arguments and returns the time step.
func (r *rig[S, A]) begin() float64 {
	if r.Args == nil {
		return 1.0 / 60
	}
	return r.Args(r.world, r.args)
}

// read returns the state that the world holds.
func (r *rig[S, A]) read() (state S) {
	r.model.read(r.world, reflect.ValueOf(&state).Elem())
	for _, e := range r.Events {
		e.read(r.scheduler, &state)
	}
	r.moveEvents(&state, &r.pending)
	if r.Read != nil {
		r.Read(r.world, &state)
	}
	return clone(state, nil)
}

// drive runs a frame in which just the named systems of one tier run, once each
// and in that order. Unless it is nil, around is left to call run for each.
func (r *rig[S, A]) drive(dt float64, names []string, around func(run func() error) error) {
	// A whole step in the accumulator lets fixed systems run however short dt is.
	if slices.Contains(r.fixed, true) || len(names) > 0 && r.plan(names[0]).Fixed {
		scheduler.ClockOf(r.world).Ptr().Fraction++
	}
	must(r.scheduler.Drive(dt, func(t *scheduler.Tier) error {
		waiting := t.Systems()
		if slices.Contains(waiting, feeder) || slices.Contains(waiting, fixedFeeder) {
			return t.Run(waiting[0])
		}
		for ; len(names) > 0 && slices.Contains(waiting, names[0]); names = names[1:] {
			var err error
			if around == nil {
				err = t.Run(names[0])
			} else {
				err = around(func() error { return t.Run(names[0]) })
			}
			if err != nil {
				return err
			}
		}
		return nil
	}))
}

// runSystems returns what some systems of one tier make of the state.
func (k *kit[S, A]) runSystems(w way, state S, args A, names ...string) S {
	r := k.build(w, nil)
	defer r.scheduler.Close()
	r.seed(state, args)
	r.drive(r.begin(), names, nil)
	return r.read()
}

// runInit returns what an init-only system makes of the state.
func (k *kit[S, A]) runInit(w way, state S, args A, name string) S {
	var create func(*scheduler.Setup) scheduler.Step
	r := k.build(w, func(s *scheduler.System) {
		if s.Name == name {
			create, s.Create = s.Create, doNothing
		}
	})
	defer r.scheduler.Close()
	r.seed(state, args)
	r.begin()
	s, err := scheduler.New(r.world, scheduler.Options{}, scheduler.System{Name: name, Create: create})
	must(err)
	defer s.Close()
	return r.read()
}

// runTransaction returns what a transaction makes of the state, and its error.
func (k *kit[S, A]) runTransaction(w way, state S, args A, name string) (S, error) {
	r := k.build(w, nil)
	defer r.scheduler.Close()
	r.seed(state, args)
	r.begin()
	err := r.transactions[name](r.args)
	return r.read(), err
}

// runFrame returns what a frame makes of the state.
func (k *kit[S, A]) runFrame(w way, state S, args A) S {
	r := k.build(w, nil)
	defer r.scheduler.Close()
	r.seed(state, args)
	must(r.scheduler.Step(r.begin()))
	state = r.read()
	k.moveEvents(new(S), &state)
	return state
}
