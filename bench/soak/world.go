package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/swath-ecs/swath/internal/safefile"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/index"
	"github.com/swath-ecs/swath/store/txn"
	"github.com/swath-ecs/swath/wasm"
)

type vec = motion.Vec3[float32]

// A world is a fountain with everything else going on around it.
type world struct {
	motion.Components[float32]
	splashes store.Component[int32] // switchable
	engine   *plugin.Engine
	host     *wasm.Host
	ring     *snapshot.Ring
	nudge    *txn.Transaction[int]

	entities, frames int
	mods             []string
	file             string
	reported         error
}

func newWorld(entities int, mods []string, dir string) (w *world, err error) {
	s := store.NewWorld()
	w = &world{Components: motion.Register[float32](s), entities: entities, mods: mods, file: filepath.Join(dir, "soak.swath")}
	w.splashes = store.Register[int32](s, "soak.splashes", store.Switchable())
	village, err := newVillage(s, entities/20/familySize)
	if err != nil {
		return nil, err
	}
	s.SpawnBatch(entities-s.Len(), w.Position.Of(vec{Y: 50}), w.Velocity.Of(vec{X: 1}))
	fountain := scheduler.Chain(
		w.Gravity(vec{Y: -9.81}), w.Drag(0.1), w.Bounce(vec{X: -50, Z: -50}, vec{X: 50, Y: 100, Z: 50}, 0.8), w.churn(), w.splash())
	w.engine, err = plugin.NewEngine(s, plugin.Options{Transactions: txn.Options{UndoLimit: 8}}, append(fountain, village.systems()...)...)
	if err != nil {
		return nil, err
	}
	w.ring = snapshot.NewRing(s, 3)
	all := s.Query(store.With(w.Velocity))
	w.nudge = txn.Register(w.engine.Transactions(), "soak.nudge", func(s *store.World, n int) error {
		for e := range all.Entities() {
			if n--; n < 0 {
				break
			}
			s.Destroy(e)
			s.Spawn(w.Position.Of(vec{Y: 1}), w.Velocity.Of(vec{Y: 20}))
		}
		return nil
	})
	w.host = wasm.NewHost(w.engine, wasm.Options{Report: func(e *wasm.Error) {
		if !errors.Is(e, wasm.ErrSkipped) {
			w.reported = e
		}
	}})
	if err := w.host.Expose(w.Position, w.Velocity); err != nil {
		return nil, err
	}
	resident, err := wasm.OpenFile(mods[0], wasm.Limits{})
	if err != nil {
		return nil, err
	}
	return w, w.engine.Install(w.host.Plugin(resident))
}

// churn replaces one entity in a hundred.
func (w *world) churn() scheduler.System {
	return scheduler.System{Name: "churn", Create: func(s *scheduler.Setup) scheduler.Step {
		s.Where(store.With(w.Position))
		commands := s.Commands()
		return s.EachTile(func(t scheduler.Tile) {
			for _, e := range t.Entities() {
				if t.Rand(e).IntN(100) == 0 {
					commands.In(t).Destroy(e)
					commands.In(t).Spawn(w.Position.Of(vec{Y: 50}), w.Velocity.Of(vec{Z: 1}))
				}
			}
		})
	}}
}

// splash replaces another one in a hundred in bulk, and each adds to some earlier newborn.
func (w *world) splash() scheduler.System {
	type drop struct {
		Position, Velocity vec
		Splashes           int32
	}
	return scheduler.System{Name: "splash", Create: func(s *scheduler.Setup) scheduler.Step {
		s.Where(store.With(w.Position))
		births, deaths := scheduler.Births[drop](s, w.Position, w.Velocity, w.splashes), s.Deaths()
		splashes := scheduler.Accumulates(s, scheduler.SumInto(w.splashes))
		return s.EachTile(func(t scheduler.Tile) {
			for i, e := range t.Entities() {
				if dice := t.Dice(e); dice.IntN(100) == 0 {
					deaths.Mark(t, i)
					births.In(t).Add(drop{Position: vec{Y: 50}, Velocity: vec{X: dice.Float32()}})
					splashes.AddAtRandom(t, dice, 1)
				}
			}
		})
	}}
}

func (w *world) sortByHeight() error {
	w.Position.SortBy(w.engine.World().Query(), func(p *vec) int64 { return int64(p.Y) })
	return nil
}

// visitor is a plugin that labels some entities, and has a system, an index and a hook.
func (w *world) visitor() *plugin.Plugin {
	return &plugin.Plugin{ID: "soak.visitor", API: plugin.APIVersion(), Install: func(s *plugin.Scope) error {
		label := store.Register[string](s.World(), s.Name("label"))
		lost := store.RegisterResource(s.World(), s.Name("lost"), 0)
		byLabel := index.ByValue(label)
		label.OnRemove(func(store.Entity, string) { *lost.Ptr()++ })
		n := 0
		for e := range s.World().Query().Entities() {
			if n++; n > w.entities/100 {
				break
			}
			label.Add(e, fmt.Sprint("visited ", n))
		}
		return s.AddSystems(scheduler.System{Name: s.Name("count"), Create: func(setup *scheduler.Setup) scheduler.Step {
			setup.Consults(byLabel)
			return setup.Task(func(scheduler.Task) error {
				if n := byLabel.Count("visited 1"); n > 1 {
					return fmt.Errorf("the index has one label %d times", n)
				}
				return nil
			})
		}})
	}}
}

// round does everything once or more.
func (w *world) round() error {
	steps := []func() error{
		func() error { return w.engine.Install(w.visitor()) },
		func() error { return w.run(15) },
		w.sortByHeight, w.rewind, w.saveAndLoad,
		func() error { return w.engine.Uninstall("soak.visitor") },
		w.changeMods,
		func() error { return w.run(10) },
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	if n := w.engine.World().Len(); n != w.entities {
		return fmt.Errorf("%d entities are alive", n)
	}
	return nil
}

// run runs frames, each after some transactions and before a checkpoint.
func (w *world) run(frames int) error {
	for range frames {
		m := w.engine.Transactions()
		err := errors.Join(w.nudge.Run(100), w.nudge.Run(10), m.Undo(), m.Redo(), w.engine.Scheduler().Step(0.01), w.reported)
		if err != nil {
			return err
		}
		if _, err := w.ring.Checkpoint(); err != nil {
			return err
		}
		w.frames++
	}
	return nil
}

// rewind takes two frames back, and checks that they come out the same again.
func (w *world) rewind() error {
	s := w.engine.World()
	from, err := w.ring.Checkpoint()
	var sums [2]uint64
	for i := range sums {
		if err = errors.Join(err, w.ring.Rewind(from), w.run(2)); err != nil {
			return err
		}
		sums[i] = s.Checksum()
	}
	if sums[0] != sums[1] {
		return fmt.Errorf("a replay gave the checksum %x, not %x", sums[1], sums[0])
	}
	return nil
}

func (w *world) saveAndLoad() error {
	want := w.engine.World().Checksum()
	if err := safefile.Write(w.file, func(dst io.Writer) error { return w.engine.Save(dst) }); err != nil {
		return err
	}
	if err := snapshot.LoadFile(w.file, w.engine.World()); err != nil {
		return err
	}
	if got := w.engine.World().Checksum(); got != want {
		return fmt.Errorf("a load gave the checksum %x, not %x", got, want)
	}
	return nil
}

// changeMods compiles every mod afresh, reloads the first and has the others visit.
func (w *world) changeMods() error {
	for i, path := range w.mods {
		mod, err := wasm.OpenFile(path, wasm.Limits{MaxTime: time.Minute})
		switch {
		case err != nil:
		case i == 0:
			err = w.host.Reload(mod)
		default:
			err = errors.Join(w.engine.Install(w.host.Plugin(mod)), w.run(1), w.engine.Uninstall(mod.Manifest().ID))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
