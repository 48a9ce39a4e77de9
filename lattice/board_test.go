package lattice_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/lattice/internal/rules"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/index"
	"github.com/swath-ecs/swath/store/txn"
)

type land struct {
	*testing.T
	world         *store.World
	cells, claims store.Component[lattice.Cell]
	board         *lattice.Board
}

func newLand(t *testing.T, shape lattice.Shape, options ...store.Option) land {
	w := store.NewWorld()
	l := land{T: t, world: w, cells: store.Register[lattice.Cell](w, "test.cell", options...), claims: store.Register[lattice.Cell](w, "test.claim")}
	var err error
	l.board, err = lattice.NewBoard(l.cells, shape)
	check.OK(t, err)
	return l
}

func (l land) cellOf(e store.Entity) lattice.Cell {
	c, _ := l.cells.Get(e)
	return c
}

// occupants finds who stands where by brute force.
func (l land) occupants() [][]store.Entity {
	on := make([][]store.Entity, l.board.Shape().Len())
	for e := range l.world.View().Query(store.With(l.cells)).Entities() {
		if c := l.cellOf(e); c >= 0 && int(c) < len(on) {
			on[c] = append(on[c], e)
			slices.SortFunc(on[c], func(a, b store.Entity) int { return cmp.Compare(a.Index(), b.Index()) })
		}
	}
	return on
}

// verify asks for the lists only at times, since a board does without them until then.
func (l land) verify(what string, lists bool) {
	l.Helper()
	full := true
	for c, want := range l.occupants() {
		full = full && want != nil
		if l.board.Empty(lattice.Cell(c)) != (want == nil) || lists && !slices.Equal(slices.Collect(l.board.On(lattice.Cell(c))), want) {
			l.Fatalf("after %s, cell %d has %v and Empty is %v; want %v", what, c, slices.Collect(l.board.On(lattice.Cell(c))), l.board.Empty(lattice.Cell(c)), want)
		}
	}
	if c := l.board.RandomEmpty(seeded(1)); full != (c == lattice.Nowhere) || !full && !l.board.Empty(c) {
		l.Fatalf("after %s, RandomEmpty gives %d", what, c)
	}
}

// scatter scatters, and replays the moves by brute force.
func (l land) scatter(mover *lattice.Mover, dice *scheduler.Dice, r *rand.Rand) {
	on := l.occupants()
	marked, counts, waiting := make([]bool, len(on)), make([]int, len(on)), make([]int, len(on))
	for c := range on {
		marked[c], counts[c] = r.IntN(3) == 0, len(on[c])
		if marked[c] {
			waiting[c] = counts[c]
		}
	}
	for _, m := range mover.Scatter(dice, marked) {
		if waiting[m.From] == 0 || counts[m.To] > 0 {
			l.Errorf("the move %v is from a cell without a mover, or to one that is taken", m)
		}
		waiting[m.From]--
		counts[m.From]--
		counts[m.To]++
	}
	if slices.Max(waiting) > 0 && slices.Min(counts) == 0 {
		l.Error("a mover stayed, though a cell is empty")
	}
	for c, now := range l.occupants() {
		if len(now) != counts[c] || !marked[c] && on[c] != nil && !slices.Equal(now, on[c]) {
			l.Errorf("cell %d had %v and has %v, but the moves leave %d", c, on[c], now, counts[c])
		}
	}
}

func TestABoardAgreesWithBruteForce(t *testing.T) {
	for seed := range 60 {
		r := seeded(seed)
		shape := lattice.Shape{Width: 1 + r.IntN(40), Height: 1 + r.IntN(8), Depth: r.IntN(3)}
		l := newLand(t, shape, []store.Option{store.Switchable()}[:seed%4/3]...)
		changes := l.changes(r, seed%2 == 0)
		names := slices.Sorted(maps.Keys(changes))
		for range 150 {
			name := names[r.IntN(len(names))]
			changes[name]()
			if r.IntN(2) == 0 {
				l.verify(fmt.Sprintf("%s with seed %d", name, seed), r.IntN(3) == 0)
			}
		}
	}
}

// changes returns every way to change who stands where. Without crowds, they seldom share a cell.
func (l land) changes(r *rand.Rand, crowds bool) map[string]func() {
	w, all := l.world, l.world.Query(store.IncludeDisabled())
	anyone := func() store.Entity { return all.Random(r) }
	anywhere := func() lattice.Cell {
		if crowds {
			return lattice.Cell(r.IntN(l.board.Shape().Len()+1) - 1)
		}
		return l.board.RandomEmpty(r)
	}
	step := func(system scheduler.System) func() {
		s := schedule(l, w, 1, system)
		return func() { check.OK(l, s.Step(1)) }
	}
	ring, manager := snapshot.NewRing(w, 1), txn.New(w, txn.Options{})
	var exclusive *lattice.Mover
	refused := txn.Register(manager, "test.refused", func(_ *store.World, dice *scheduler.Dice) error {
		exclusive.Move(anyone(), anywhere())
		l.scatter(exclusive, dice, r)
		l.verify("moves in a transaction", false)
		return errors.New("refused")
	})
	scatter := step(task("scatter", func(s *scheduler.Setup) func(scheduler.Task) {
		mover := lattice.Moves(s, l.board)
		return func(t scheduler.Task) { l.scatter(mover, t.Dice(0), r) }
	}))
	return map[string]func(){
		"Spawn": func() {
			for range r.IntN(40) {
				w.Spawn([]store.Value{l.cells.Of(anywhere()), l.claims.Of(anywhere())}[:1+r.IntN(2)]...)
			}
		},
		"SpawnBatch": func() {
			if rows := w.SpawnBatch(r.IntN(8)/7*1100+1, l.cells.Of(math.MaxInt32)); crowds {
				l.cells.Write(rows)[0] = anywhere()
			}
		},
		"Destroy": func() { w.Destroy(anyone()) },
		"Disable": func() { w.Disable(anyone()) },
		"Enable":  func() { w.Enable(anyone()) },
		"Remove":  func() { l.cells.Remove(anyone()) },
		"Add":     func() { l.cells.Add(anyone(), anywhere()) },
		"Ptr": func() {
			if to, e := anywhere(), anyone(); l.cells.Has(e) {
				*l.cells.Ptr(e) = to
			}
		},
		"Restart": func() {
			if r.IntN(5) == 0 {
				w.Restart()
			}
		},
		"a load":  func() { load(l.T, w, w) },
		"Scatter": scatter,
		"Settle":  step(lattice.Settle("settle", l.board, l.claims)),
		"a rewind": func() {
			checkpoint, err := ring.Checkpoint()
			check.OK(l, err)
			before := w.Checksum()
			scatter()
			check.OK(l, ring.Rewind(checkpoint))
			check.Equal(l, "the checksum after a rewind", w.Checksum(), before)
		},
		"a rollback": step(scheduler.System{Name: "try", Create: func(s *scheduler.Setup) scheduler.Step {
			exclusive = lattice.Moves(s, l.board)
			return s.Exclusive(func(_ *store.World, t scheduler.Task) error {
				before := w.Checksum()
				check.Error(l, refused.Run(t.Dice(0)), "refused")
				check.Equal(l, "the checksum after a rollback", w.Checksum(), before)
				return nil
			})
		}}),
		"Move": step(task("move", func(s *scheduler.Setup) func(scheduler.Task) {
			mover, direct := lattice.Moves(s, l.board), scheduler.Updates(s, l.cells)
			return func(scheduler.Task) {
				for range 5 {
					if e, to := anyone(), anywhere(); r.IntN(4) == 0 {
						direct.Set(e, to)
					} else if mover.Move(e, to) != l.cells.Has(e) || l.cells.Has(e) && l.cellOf(e) != to {
						l.Errorf("%v did not move to %d", e, to)
					}
				}
			}
		})),
		"a tile step": step(scheduler.System{Name: "drift", Create: func(s *scheduler.Setup) scheduler.Step {
			cells, deaths := scheduler.Writes(s, l.cells), s.Deaths()
			return s.EachTile(func(t scheduler.Tile) {
				for i := range t.Len() {
					if cells.In(t)[i]--; r.IntN(6) == 0 {
						deaths.Mark(t, i)
					}
				}
			})
		}}),
	}
}

func evenly(t *testing.T, what string, counts map[lattice.Cell]int, outcomes, trials int) {
	t.Helper()
	check.Equal(t, what+": outcomes", len(counts), outcomes)
	mean := float64(trials) / float64(outcomes)
	for c, n := range counts {
		if math.Abs(float64(n)-mean) > 4*math.Sqrt(mean) {
			t.Errorf("%s: %d came %d times, want about %.0f", what, c, n, mean)
		}
	}
}

func TestRandomEmptyIsFairHoweverFewAreEmpty(t *testing.T) {
	for _, every := range []int{2, 71} {
		l, counts, r := newLand(t, lattice.Shape{Width: 71, Height: 4}), make(map[lattice.Cell]int), seeded(1)
		for c := range 284 {
			if c%every != 0 {
				l.world.Spawn(l.cells.Of(lattice.Cell(c)))
			}
		}
		for range 20_000 {
			counts[l.board.RandomEmpty(r)]++
		}
		evenly(t, "empty cells", counts, 284/every, 20_000)
	}
}

func TestScatterTakesTurnsInRandomOrder(t *testing.T) {
	l, firsts, targets := newLand(t, lattice.Shape{Width: 5, Height: 1}), make(map[lattice.Cell]int), make(map[lattice.Cell]int)
	s := schedule(t, l.world, 1, task("scatter", func(s *scheduler.Setup) func(scheduler.Task) {
		mover := lattice.Moves(s, l.board)
		return func(task scheduler.Task) {
			check.Panics(t, "1 marks on a board of 5 × 1", func() { mover.Scatter(task.Dice(0), []bool{true}) })
			check.Panics(t, "no cell 5", func() { mover.Move(0, 5) })
			first := mover.Scatter(task.Dice(0), slices.Repeat([]bool{true}, 5))[0]
			firsts[first.From]++
			targets[first.To]++
		}
	}))
	for range 3000 {
		l.world.Clear()
		for c := range lattice.Cell(3) {
			l.world.Spawn(l.cells.Of(c))
		}
		check.OK(t, s.Step(1))
	}
	evenly(t, "first movers", firsts, 3, 3000)
	evenly(t, "their targets", targets, 2, 3000)
}

func TestOneClaimantWinsEachCellThatWasEmpty(t *testing.T) {
	l, winners := newLand(t, lattice.Shape{Width: 9, Height: 1}), make(map[lattice.Cell]int)
	// Three claim cell 8, one claims a cell that may be left, one is alone, and one claims nothing.
	claims := []lattice.Cell{8, 8, 8, 0, 7, lattice.Nowhere}
	var entities []store.Entity
	for _, claim := range claims {
		entities = append(entities, l.world.Spawn(l.cells.Of(0), l.claims.Of(claim)))
	}
	s := schedule(t, l.world, 1, lattice.Settle("settle", l.board, l.claims))
	for range 3000 {
		for c, e := range entities {
			l.cells.Set(e, lattice.Cell(c))
		}
		check.OK(t, s.Step(1))
		want, winner := []lattice.Cell{0, 1, 2, 3, 7, 5}, slices.Index(entities, slices.Collect(l.board.On(8))[0])
		want[winner] = 8
		winners[lattice.Cell(winner)]++
		for i, e := range entities {
			check.Equal(t, "cell", l.cellOf(e), want[i])
		}
	}
	evenly(t, "winners", winners, 3, 3000)
}

func TestAKernelSeesWhichCellsAreEmpty(t *testing.T) {
	for _, periodic := range []bool{false, true} {
		shape := lattice.Shape{Width: 37, Height: 19, Periodic: periodic}
		l, dice := newLand(t, shape), scheduler.Dice(1)
		// With the first few, Settle has hardly anybody to move.
		for i := range 500 {
			if e := l.world.Spawn(l.cells.Of(l.board.RandomEmpty(&dice))); i < 20 || periodic {
				l.claims.Add(e, lattice.Nowhere)
			}
		}
		s := schedule(t, l.world, 2, scheduler.Chain(
			rules.RoamSystem(l.cells, l.claims, scheduler.Const(shape), l.board.Vacancies),
			lattice.Settle("settle", l.board, l.claims))...)
		for frame := range 5 {
			on, want := l.occupants(), make(map[store.Entity]lattice.Cell)
			for e := range l.world.Query(store.With(l.claims)).Entities() {
				want[e] = lattice.Nowhere
				for d := 1; d <= 3 && want[e] == lattice.Nowhere; d++ {
					if c := shape.Cell(shape.Point(l.cellOf(e)).Add(lattice.Point{X: d, Y: -d})); c != lattice.Nowhere && on[c] == nil {
						want[e] = c
					}
				}
			}
			check.OK(t, s.Step(1))
			for e, c := range want {
				claim, _ := l.claims.Get(e)
				check.Equal(t, "claim", claim, c)
				check.Equal(t, "the claimed cell is empty", l.board.Empty(c), false)
			}
			l.verify("settling", frame%2 == 0)
		}
	}
}

func TestPlaceFindsEachNewcomerACellWhileThereAreAny(t *testing.T) {
	l, firsts := newLand(t, lattice.Shape{Width: 4, Height: 1}), make(map[lattice.Cell]int)
	resident, entities := l.world.Spawn(l.cells.Of(2)), slices.Clone(l.world.SpawnBatch(4, l.cells.Of(lattice.Nowhere)).Entities())
	l.claims.Add(entities[3], 0) // its table comes first or last, and that must not matter
	away := store.Register[struct{}](l.world, "test.away")
	traveller := l.world.Spawn(l.cells.Of(lattice.Nowhere), away.Of(struct{}{}))
	s := schedule(t, l.world, 1, lattice.Place("place", l.board, store.Without(away)))
	for range 3000 {
		for _, e := range entities {
			l.cells.Set(e, lattice.Nowhere)
		}
		check.OK(t, s.Step(1))
		firsts[l.cellOf(entities[0])]++
		check.Equal(t, "the resident's cell", l.cellOf(resident), 2)
		check.Equal(t, "the last one's cell", l.cellOf(entities[3]), lattice.Nowhere)
		check.Equal(t, "an empty cell", l.board.RandomEmpty(seeded(1)), lattice.Nowhere)
	}
	l.cells.Set(resident, lattice.Nowhere)
	l.world.Disable(resident)
	l.world.Disable(entities[3])
	check.OK(t, s.Step(1))
	check.Equal(t, "the cell of one that the terms leave out", l.cellOf(traveller), lattice.Nowhere)
	check.Equal(t, "the cell of a disabled one", l.cellOf(resident), lattice.Nowhere)
	evenly(t, "the first one's cells", firsts, 3, 3000)
	check.NoAllocs(t, "a frame", func() { check.OK(t, s.Step(1)) })
}

// crowd returns a model in which entities look around on all workers, claim cells and scatter.
func (l land) crowd(workers int) *scheduler.Scheduler {
	shape := l.board.Shape()
	marked := make([]bool, shape.Len())
	for c := range marked {
		marked[c] = c%5 == 0
	}
	return schedule(l, l.world, workers, scheduler.Chain(
		scheduler.System{Name: "claim", Create: func(s *scheduler.Setup) scheduler.Step {
			cells, claims := scheduler.Reads(s, l.cells), scheduler.Writes(s, l.claims)
			s.Consults(l.board)
			return s.EachTile(func(t scheduler.Tile) {
				for i, c := range cells.In(t) {
					for neighbour := range shape.Moore(c, 1) {
						for other := range l.board.On(neighbour) {
							claims.In(t)[i] = neighbour + lattice.Cell(other.Index()%3)
						}
					}
				}
			})
		}},
		lattice.Settle("settle", l.board, l.claims),
		task("scatter", func(s *scheduler.Setup) func(scheduler.Task) {
			mover := lattice.Moves(s, l.board)
			return func(t scheduler.Task) { mover.Scatter(t.Dice(0), marked) }
		}))...)
}

func TestMovesHaveOneChecksumAndDoNotAllocate(t *testing.T) {
	shape := lattice.Shape{Width: 90, Height: 70, Periodic: true}
	for _, workers := range []int{1, 2, 7, 64} {
		l, dice := newLand(t, shape), scheduler.Dice(1)
		for range 3000 {
			l.world.Spawn(l.cells.Of(l.board.RandomEmpty(&dice)), l.claims.Of(lattice.Nowhere))
		}
		s := l.crowd(workers)
		for frame := range 6 {
			if frame == workers {
				loaded := newLand(t, shape)
				s = loaded.crowd(workers)
				load(t, loaded.world, l.world)
				l = loaded
			}
			check.OK(t, s.Step(1))
		}
		check.Equal(t, "checksum", fmt.Sprintf("%016x", l.world.Checksum()), "727a0f1c7e28956b")
		if workers < 64 {
			check.NoAllocs(t, "a frame", func() { check.OK(t, s.Step(1)) })
		}
	}
}

func TestOtherIndexesSeeAMoversWrites(t *testing.T) {
	l := newLand(t, lattice.Shape{Width: 2, Height: 1})
	twin := l
	twin.board, _ = lattice.NewBoard(l.cells, l.board.Shape())
	byCell, e := index.ByValue(l.cells), l.world.Spawn(l.cells.Of(0))
	s := schedule(t, l.world, 1, task("hop", func(s *scheduler.Setup) func(scheduler.Task) {
		mover := lattice.Moves(s, l.board)
		return func(t scheduler.Task) {
			if t.Frame()%2 == 0 {
				mover.Move(e, 1)
			} else {
				mover.Scatter(t.Dice(0), []bool{true, true})
			}
		}
	}))
	for frame := range 4 {
		check.OK(t, s.Step(1))
		check.Equal(t, "entities that the index has there", byCell.Count(lattice.Cell(1-frame%2)), 1)
		twin.verify("another board's moves", true)
	}
	twin.board.Close()
	check.Panics(t, "after Close", func() { twin.board.Empty(0) })
}
