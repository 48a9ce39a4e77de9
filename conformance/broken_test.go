package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A fault breaks the sound suite, and lists what the kit must then say.
type fault struct {
	apply func(*suite)
	want  []string
}

func says(apply func(*suite), want ...string) fault { return fault{apply, want} }

func moveIs(create creation) func(*suite) {
	return func(s *suite) { s.Build = building(system("move", create)) }
}

func moveAlso(mischief func(x, v []float64)) func(*suite) { return moveIs(moving(mischief)) }

func testFaults(t *testing.T, faults map[string]fault, check func(*testing.T, string)) {
	for name, f := range faults {
		t.Run(name, func(t *testing.T) {
			s := sound()
			f.apply(&s)
			log := record(t, s)
			wantLog(t, log, append(f.want, "FAIL")...)
			if check != nil {
				check(t, log)
			}
		})
	}
}

func TestTheSoundSuitePasses(t *testing.T) {
	s := sound()
	s.NoAllocs = []string{"move"}
	defer func(l kernels.Level) { must(kernels.Use(l)) }(kernels.Current())
	must(kernels.Use(kernels.Scalar))
	Test(t, s)
	if kernels.Current() != kernels.Scalar {
		t.Errorf("the kernel level was left at %v", kernels.Current())
	}
}

func TestAnIncompleteSuiteRunsNoCase(t *testing.T) {
	testFaults(t, map[string]fault{
		"no spec":      says(func(s *suite) { s.Specs = nil }, `system "move" has no spec`),
		"no system":    says(func(s *suite) { s.Specs["mvoe"] = move }, `Specs names "mvoe"`),
		"both":         says(func(s *suite) { s.Unmodelled = map[string]string{"move": "r"} }, "also unmodelled"),
		"no reason":    says(func(s *suite) { s.Specs, s.Unmodelled = nil, map[string]string{"move": ""} }, "without a reason"),
		"stray reason": says(func(s *suite) { s.Unmodelled = map[string]string{"x": "r"} }, `Unmodelled names "x"`),
		"stray allocs": says(func(s *suite) { s.NoAllocs = []string{"x"} }, "NoAllocs", `"x"`),
		"stray case":   says(func(s *suite) { s.Cases[0].System = "x" }, `case "c": its System is "x"`),
		"no After":     says(func(s *suite) { s.Cases[0].System = "move" }, "After is not"),
		"no cases":     says(func(s *suite) { s.Cases = nil }, "no cases"),
		"no Build":     says(func(s *suite) { s.Build = nil }, "no Build"),
		"tolerance":    says(func(s *suite) { s.Tolerance = -1 }, "Tolerance is -1"),
		"unlisted event": says(moveIs(func(_ handles, s *scheduler.Setup) scheduler.Step {
			scheduler.Receives(s, pings)
			return s.Task(func(scheduler.Task) error { return nil })
		}), `receives "t.ping", which is not in Events`),
	}, func(t *testing.T, log string) {
		if strings.Count(log, "RUN") != 1 {
			t.Errorf("subtests ran:\n%s", log)
		}
	})
}

func TestBadStatesAreExplained(t *testing.T) {
	wantLog(t, recordState[int](t), "must be a struct")
	wantLog(t, recordState[struct{ N int }](t), "field N of the state has no swath tag")
	wantLog(t, recordState[struct {
		N int `swath:"t.cuont"`
	}](t), `"t.cuont", which is no resource`, `"t.count"`)
	wantLog(t, recordState[struct {
		N uint `swath:"t.count"`
	}](t), `field N is a uint, but resource "t.count" is a int`)
	wantLog(t, recordState[struct {
		All []int `swath:"entities"`
	}](t), "a slice of structs")
	wantLog(t, recordState[struct {
		All []struct{ X float64 } `swath:"entities"`
	}](t), "field X of All must be tagged")
}

func recordState[S any](t *testing.T) string {
	return record(t, Suite[S, int]{Build: building(), Cases: make([]Case[S, int], 1)})
}

func exclusively(f func(handles, *store.World)) func(*suite) {
	return func(s *suite) {
		s.Specs["move"] = identity
		moveIs(func(h handles, s *scheduler.Setup) scheduler.Step {
			return s.Exclusive(func(w *store.World, _ scheduler.Task) error { f(h, w); return nil })
		})(s)
	}
}

func TestWrongResults(t *testing.T) {
	var calls atomic.Int64
	testFaults(t, map[string]fault{
		"value": says(moveAlso(func(x, _ []float64) { x[len(x)-1]++ }),
			`FAIL /suite/c/system/move: system "move" differs from its spec`, "Points[1].X: got 13, want 12", "the frame differs from its specs"),
		"last bit": says(moveAlso(func(x, _ []float64) { x[0] *= 1 + 0x1p-52 }), "got 2.0000000000000004, want 2"),
		"beyond tolerance": says(func(s *suite) { moveAlso(func(x, _ []float64) { x[0] += 0.01 })(s); s.Tolerance = 1e-3 },
			"got 2.01, want 2"),
		"resource":  says(exclusively(func(h handles, _ *store.World) { h.count.Set(3) }), "state.Count: got 3, want 0"),
		"birth":     says(exclusively(func(h handles, w *store.World) { w.Spawn(h.x.Of(7)) }), "Points: unexpected {X: 7, V: nil"),
		"death":     says(exclusively(func(h handles, w *store.World) { w.Query(store.With(h.follows)).DestroyAll() }), "Points[2]: missing"),
		"component": says(exclusively(func(h handles, w *store.World) { h.v.RemoveAll(w.Query()) }), "Points[0].V: got nil, want present"),
		"no kind":   says(exclusively(func(h handles, w *store.World) { w.Spawn(h.v.Of(7)) }), `no kind of entity`, `["t.v"]`),
		"reference": says(exclusively(func(h handles, w *store.World) {
			for e := range w.Query(store.With(h.follows)).Entities() {
				h.follows.Set(e, e)
			}
		}), "Points[2].Follows: got Points[2], want Points[0]"),
		"frame's After": says(func(s *suite) { s.Cases[0].After = &s.Cases[0].Before },
			"FAIL /suite/c/frame: the specs, in the order of the schedule, do not give After"),
		"frame short of After": says(func(s *suite) { s.Cases[0].After, s.Specs["move"] = &s.Cases[0].Before, identity },
			"the frame does not give After"),
		"system's After": says(func(s *suite) { s.Cases[0].After, s.Cases[0].System = &s.Cases[0].Before, "move" },
			`spec "move" does not give After`),
		"system on a no-op": says(func(s *suite) { s.Cases[0].NoOp = true }, `system "move" changes a no-op state`),
		"spec on a no-op": says(func(s *suite) {
			s.Cases[0].NoOp, s.Cases[0].Args = true, 0
			_, s.Specs["move"] = counting(func(n int) int { return n + 1 })
		}, `spec "move" changes a no-op state`),
		"impure spec":  says(func(s *suite) { _, s.Specs["move"] = counting(func(int) int { return int(calls.Add(1)) }) }, "not pure"),
		"spec panics":  says(func(s *suite) { s.Specs["move"] = func(state, float64) state { panic("oops") } }, `spec "move": panic: oops`),
		"step panics":  says(moveAlso(func(_, _ []float64) { panic(errors.New("oops")) }), `"move"`, "oops"),
		"duplicate id": says(func(s *suite) { s.Cases[0].Before.Points[1].ID = 1 }, "Points[0] and Points[1] have the same id"),
		"seeding":      says(func(s *suite) { s.Read = func(_ *store.World, s *state) { s.Count++ } }, "does not read back"),
		"init": says(func(s *suite) {
			s.Specs["move"] = identity
			moveIs(func(h handles, _ *scheduler.Setup) scheduler.Step { h.count.Set(1); return nil })(s)
		}, `system "move" differs`, "state.Count: got 1, want 0"),
		"only at its turn": says(func(s *suite) {
			first, firstSpec := counting(func(int) int { return 1 })
			second, _ := counting(func(n int) int { return 2 * n })
			s.Build = building(scheduler.Chain(system("z", first), system("a", second))...)
			s.Specs = map[string]spec{"z": firstSpec, "a": identity}
		}, `at its turn in the frame: system "a" differs`),
	}, nil)
}

func TestForbiddenWrites(t *testing.T) {
	// peeking gives a step, of either kind, the columns of the whole world.
	peeking := func(tile bool, mischief func(h handles, rows store.Rows, count *int)) func(*suite) {
		return moveIs(func(h handles, s *scheduler.Setup) scheduler.Step {
			scheduler.LooksUp(s, h.v)
			q, count := s.Query(store.With(h.v)), scheduler.ReadsResource(s, h.count)
			walk := func() {
				for rows := range q.Tables() {
					mischief(h, rows, count)
				}
			}
			if !tile {
				return s.Task(func(scheduler.Task) error { walk(); return nil })
			}
			scheduler.Writes(s, h.x)
			s.Where(store.With(h.follows))
			return s.EachTile(func(scheduler.Tile) { walk() })
		})
	}
	testFaults(t, map[string]fault{
		"column": says(moveAlso(func(_, v []float64) { v[0] = 9 }),
			`system "move" wrote component "t.v" of Points[0] through a read-only view: value went from 2 to 9`),
		"lookup": says(peeking(false, func(h handles, rows store.Rows, _ *int) { h.v.Read(rows)[1] = 9 }),
			`wrote component "t.v" of Points[1] through a read-only view`),
		"resource": says(peeking(true, func(_ handles, _ store.Rows, count *int) { *count = 9 }),
			`wrote resource "t.count" through a read-only view`),
		"undeclared": says(peeking(false, func(h handles, rows store.Rows, _ *int) { h.x.Read(rows)[0] = 9 }),
			`wrote component "t.x" of Points[0] without declaring it`),
		"unselected row": says(peeking(true, func(h handles, rows store.Rows, _ *int) { h.x.Read(rows)[1] = 9 }),
			`wrote component "t.x" of Points[1] outside its tile's rows`),
		"earlier tile": says(moveIs(func(h handles, s *scheduler.Setup) scheduler.Step {
			// The case is one tile, so this shows only when the kit cuts it up.
			var kept atomic.Pointer[float64]
			return moving(func(x, _ []float64) {
				if p := kept.Swap(&x[0]); p != nil {
					*p = 9
				}
			})(h, s)
		}), `wrote component "t.x" of Points[1] outside its tile's rows: value went from 12 to 9`),
	}, nil)
}

func TestResultsThatDependOnTheWay(t *testing.T) {
	crowded := func(create creation) func(*suite) {
		return func(s *suite) {
			moveIs(create)(s)
			for range 2 * store.BlockRows {
				s.Cases[0].Before.Points = append(s.Cases[0].Before.Points, point{V: new(0.0)})
			}
		}
	}
	faults := map[string]fault{
		"tiles": says(crowded(moving(func(x, _ []float64) {
			if len(x) == store.BlockRows {
				x[0]++
			}
		})), "tiles of 64 rows", `system "move" gives another result`),
		"workers": says(moveAlso(func(x, _ []float64) {
			if bytes.Contains(debug.Stack(), []byte("(*pool)")) {
				x[0]++
			}
		}), "with kernels scalar, workers 3"),
		"fusion": says(func(s *suite) {
			// The second system counts on the first having seen every row.
			var seen atomic.Int64
			first := system("move", func(h handles, s *scheduler.Setup) scheduler.Step {
				seen.Store(0)
				return moving(func(x, _ []float64) { seen.Add(int64(len(x))) })(h, s)
			})
			second := system("then", func(h handles, s *scheduler.Setup) scheduler.Step {
				x := scheduler.Writes(s, h.x)
				return s.EachTile(func(t scheduler.Tile) {
					if seen.Load() == store.BlockRows {
						x.In(t)[0]++
					}
				})
			})
			crowded(nil)(s)
			s.Build, s.Specs["then"] = building(scheduler.Chain(first, second)...), identity
		}, "FAIL /suite/c/frame: with kernels scalar, workers 1, fused true"),
	}
	if levels := kernels.Levels(); len(levels) > 1 {
		best := levels[len(levels)-1]
		faults["level"] = says(func(s *suite) {
			s.Tolerance = 0.1 // which is for specs alone
			moveAlso(func(x, _ []float64) {
				if kernels.Current() == best {
					x[0] += 1e-9
				}
			})(s)
		}, fmt.Sprintf("with kernels %v", best))
	}
	testFaults(t, faults, nil)
}

func TestTiersThatDoNotCommute(t *testing.T) {
	double, doubleSpec := counting(func(n int) int { return 2 * n })
	add, addSpec := counting(func(n int) int { return n + 1 })
	idle, _ := counting(func(n int) int { return n })
	tier := func(b creation, bystanders int) func(*suite) {
		return func(s *suite) {
			systems := []scheduler.System{system("a", double), system("b", b)}
			s.Specs = map[string]spec{"a": doubleSpec, "b": addSpec}
			for i := range bystanders {
				systems = append(systems, system(fmt.Sprint("idle", i), idle))
				s.Specs[fmt.Sprint("idle", i)] = identity
			}
			s.Build = building(systems...)
		}
	}
	testFaults(t, map[string]fault{
		"systems": says(tier(add, 0), `systems ["a" "b"] share a tier but do not commute; in the order ["b" "a"]`, "got 2, want 1"),
		"specs":   says(tier(idle, 0), `specs ["a" "b"] share a tier but do not commute`),
		"large":   says(tier(add, 20), "do not commute"),
	}, nil)
}

func TestOrdersAreAllOrASample(t *testing.T) {
	for names, want := range map[string]int{"ab": 1, "abc": 5, "abcd": 23, "abcde": 23, "abcdefghijklmnopqrstuvwxyz": 23} {
		distinct := map[string]bool{names: true}
		for _, order := range orders(strings.Split(names, "")) {
			distinct[strings.Join(order, "")] = true
		}
		if len(distinct)-1 != want {
			t.Errorf("%s has %d other orders, want %d", names, len(distinct)-1, want)
		}
	}
}

var sink atomic.Pointer[[]float64]

func TestAllocationIsCaught(t *testing.T) {
	if instrumented() {
		t.Skip("allocations are not counted in this build")
	}
	s := sound()
	s.NoAllocs = []string{"move"}
	moveAlso(func(x, _ []float64) { sink.Store(&x) })(&s)
	wantLog(t, record(t, s), `system "move" is in NoAllocs, but its allocations in one run are 1`)
}

func TestAGeneratedFailureShrinksAndGivesItsSeed(t *testing.T) {
	s := sound()
	moveAlso(func(x, _ []float64) { x[0] = min(x[0], 100) })(&s)
	s.Cases, s.Generate = nil, func(t *rapid.T) example {
		x := rapid.IntRange(0, 1000).Draw(t, "x")
		return example{Before: state{Points: []point{{X: float64(x), V: new(0.0)}}}}
	}
	wantLog(t, record(t, s), "FAIL /suite/generated", "-rapid.seed=", "got 100, want 101", "Points[0].X: 101, Points[0].V: 0")
}
