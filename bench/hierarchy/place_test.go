package hierarchy

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

func (s *scene) all() []store.Entity {
	return slices.Collect(s.Query(store.IncludeDisabled()).Entities())
}

func (s *scene) visited(e store.Entity) bool { return s.Enabled(e) && s.world.Has(e) && s.local.Has(e) }

// leadsCycle reports whether e has the lowest index on a cycle of visited entities.
func (s *scene) leadsCycle(e store.Entity) bool {
	above := e
	for range s.Len() {
		above, _ = s.childOf.Target(above)
		if above == e || !s.visited(above) || above.Index() < e.Index() {
			break
		}
	}
	return above == e
}

// expected works out by recursion what the manual says the next frame gives.
func (s *scene) expected() map[store.Entity]pose {
	want := make(map[store.Entity]pose)
	var solve func(store.Entity) pose
	solve = func(e store.Entity) pose {
		if p, ok := want[e]; ok {
			return p
		}
		p, _ := s.world.Get(e)
		if s.visited(e) {
			p, _ = s.local.Get(e)
			if parent, _ := s.childOf.Target(e); s.world.Has(parent) && !s.leadsCycle(e) {
				p = solve(parent).carry(p)
			}
		}
		want[e] = p
		return p
	}
	for _, e := range s.all() {
		solve(e)
	}
	return want
}

// grow adds a chain, a few wide levels or a tangle.
func (s *scene) grow() {
	shape, all := s.rng.IntN(3), []store.Entity{s.spawn(0)}
	for i := range 300 + 500*shape {
		all = append(all, s.spawn(all[[]int{i, i / 40, s.rng.IntN(i + 1)}[shape]]))
	}
}

// edit makes one kind of change a few times, so that no other kind covers for it.
func (s *scene) edit() {
	all, kind := s.all(), s.rng.IntN(12)
	for range 1 + s.rng.IntN(8) {
		e, other := all[s.rng.IntN(len(all))], all[s.rng.IntN(len(all))]
		switch kind {
		case 0:
			s.childOf.Link(e, other)
		case 1: // closes a cycle
			top := e
			for range s.rng.IntN(9) {
				if above, ok := s.childOf.Target(top); ok {
					top = above
				}
			}
			s.childOf.Link(top, e)
		case 2:
			s.Destroy(e)
		case 3:
			s.Disable(e)
		case 4:
			s.world.Remove(e)
		case 5:
			s.local.Remove(e)
		case 6:
			s.world.Add(e, s.pose())
		case 7:
			s.childOf.EnableTree(e)
		case 8:
			s.childOf.DisableTree(e)
		case 9:
			if s.Len() < 3000 {
				s.childOf.CloneTree(e)
			}
		case 10:
			s.Spawn()
		case 11:
			s.local.SortBy(s.Query(store.With(s.local)), func(p *pose) int64 { return int64(p.X * 1000) })
		}
	}
}

// turnover replaces a few parts in bulk, in every fifth frame.
func (s *scene) turnover(setup *scheduler.Setup) scheduler.Step {
	type part struct {
		World, Local pose
		Parent       store.Entity
	}
	locals, deaths := scheduler.Reads(setup, s.local), setup.Deaths()
	births := scheduler.Births[part](setup, s.world, s.local, s.childOf)
	return setup.EachTile(func(t scheduler.Tile) {
		for i, e := range t.Entities() {
			switch luck := t.Dice(e).IntN(100); {
			case t.Frame()%5 != 4:
			case luck == 0:
				deaths.Mark(t, i)
			case luck == 1:
				births.In(t).Add(part{Local: locals.In(t)[i], Parent: e})
			}
		}
	})
}

// play checks each frame of a seeded history against brute force, and returns the last checksum.
func play(t *testing.T, seed uint64, o scheduler.Options, system func(*scene) scheduler.System) uint64 {
	var options []store.Option
	if seed%3 == 2 {
		options = append(options, store.Switchable())
	}
	s := newScene(rand.New(rand.NewPCG(seed, 0)), options...)
	frames, churn := start(t, s.World, o, system(s)), start(t, s.World, o, scheduler.System{Name: "turnover", Create: s.turnover})
	defer frames.Close()
	defer churn.Close()
	manager, ring := txn.New(s.World, txn.Options{UndoLimit: 1}), snapshot.NewRing(s.World, 1)
	edit := txn.Register(manager, "t.edit", func(*store.World, int) error {
		s.edit()
		s.local.Add(s.all()[0], s.pose()) // so that there is always something to undo
		return nil
	})
	frame := func(after string) {
		t.Helper()
		for _, e := range s.all() {
			s.local.Set(e, s.pose())
		}
		want := s.expected()
		check.OK(t, frames.Step(1))
		for _, e := range s.all() {
			if got, _ := s.world.Get(e); got != want[e] {
				t.Fatalf("seed %d, %d workers, after %s: %v is at %v, want %v", seed, o.Workers, after, e, got, want[e])
			}
		}
	}
	editAndFrame := func() {
		s.edit()
		frame("an edit")
	}
	s.grow()
	for range 16 {
		switch s.rng.IntN(9) {
		case 0:
			check.OK(t, edit.Run(0))
			frame("a transaction")
			check.OK(t, manager.Undo())
			frame("an undo")
		case 1:
			point, err := ring.Checkpoint()
			check.OK(t, err)
			editAndFrame()
			check.OK(t, ring.Rewind(point))
			frame("a rewind")
		case 2:
			var saved bytes.Buffer
			check.OK(t, snapshot.Save(&saved, s.World))
			editAndFrame()
			file, err := snapshot.Open(bytes.NewReader(saved.Bytes()), int64(saved.Len()), snapshot.Limits{})
			check.OK(t, err)
			check.OK(t, file.Load(s.World))
			frame("a load")
		case 3:
			s.Restart()
			s.grow()
			frame("a restart")
		case 4:
			for range 5 {
				check.OK(t, churn.Step(1))
			}
			frame("births and deaths")
			s.Shrink()
			frame("Shrink")
		default:
			editAndFrame()
			frame("nothing")
		}
	}
	return s.Checksum()
}

func TestPlacesAgreeWithBruteForce(t *testing.T) {
	seeds := uint64(40)
	if testing.Short() {
		seeds = 6
	}
	for seed := range seeds {
		play(t, seed, scheduler.Options{Workers: 1 + int(seed%2), ForceParallel: true}, (*scene).compiled)
	}
}

func TestSameBitsHoweverItRuns(t *testing.T) {
	defer func(l kernels.Level) { check.OK(t, kernels.Use(l)) }(kernels.Current())
	for seed := uint64(100); seed < 103; seed++ {
		want := play(t, seed, scheduler.Options{Workers: 1, TileRows: 64}, (*scene).plain)
		for _, level := range kernels.Levels() {
			check.OK(t, kernels.Use(level))
			for _, workers := range []int{1, 2, 7, 64} {
				got := play(t, seed, scheduler.Options{Workers: workers, ForceParallel: true}, (*scene).compiled)
				check.Equal(t, fmt.Sprint("checksum at ", level, " on ", workers), got, want)
			}
		}
	}
}

func TestAFrameAllocatesNothing(t *testing.T) {
	for _, workers := range []int{1, 3} {
		s := newScene(rand.New(rand.NewPCG(1, 0)))
		for range 4 {
			s.grow()
		}
		frames, all := start(t, s.World, scheduler.Options{Workers: workers, ForceParallel: true}, s.compiled()), s.all()
		check.NoAllocs(t, "a steady frame", func() { check.OK(t, frames.Step(1)) })
		check.NoAllocs(t, "a frame after a new link", func() {
			s.childOf.Link(all[9], all[s.rng.IntN(9)])
			check.OK(t, frames.Step(1))
		})
	}
}
