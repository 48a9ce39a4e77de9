package conformance

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store/txn"
)

// A check is one subtest of a case.
type check struct {
	name string
	run  func()
}

// A trial is a case being checked.
type trial[S, A any] struct {
	*kit[S, A]
	Case[S, A]
	frame func() (trace[S], error)
}

// checks returns those of a case, the most specific first.
func (k *kit[S, A]) checks(c Case[S, A]) []check {
	t := trial[S, A]{k, c, sync.OnceValues(func() (frame trace[S], err error) {
		err = try(func() { frame = k.fold(c) })
		return frame, err
	})}
	if err := try(t.checkSeeding); err != nil {
		return []check{{"seeding", func() { must(err) }}}
	}
	var checks []check
	tiers := map[int][]string{}
	for _, s := range k.systems {
		checks = append(checks, check{"system/" + s.Name, func() { t.checkSystem(s) }})
		if s.Kind != scheduler.KindInit {
			tiers[s.Tier] = append(tiers[s.Tier], s.Name)
		}
	}
	for _, s := range k.systems {
		if names := tiers[s.Tier]; len(names) > 1 && names[0] == s.Name {
			checks = append(checks, check{"commute/" + strings.Join(names, ","), func() { t.checkTier(names) }})
		}
	}
	for _, name := range k.transactionNames {
		checks = append(checks, check{"transaction/" + name, func() { t.checkTransaction(name) }})
	}
	return append(checks, check{"frame", t.checkFrame})
}

// expect fails with the message and the differences unless the states match.
func (k *kit[S, A]) expect(got, want S, t tolerance, format string, args ...any) {
	if diff := k.diff(got, want, t); diff != "" {
		failf("%s:%s", fmt.Sprintf(format, args...), diff)
	}
}

// agree is expect within the suite's tolerance.
func (k *kit[S, A]) agree(got, want S, format string, args ...any) {
	k.expect(got, want, tolerance(k.Tolerance), format, args...)
}

func (t trial[S, A]) checkSeeding() {
	must(t.checkCase(t.Case))
	r := t.build(plain, nil)
	defer r.scheduler.Close()
	r.seed(t.Before, t.Args)
	t.expect(r.read(), t.Before, 0, "Before does not read back from the world that it seeds")
}

// eachStart calls f with Before and with each other state that the system meets
// in the frame. If the frame's specs fail, checkFrame says so.
func (t trial[S, A]) eachStart(name string, f func(state S, isBefore bool)) {
	f(t.Before, true)
	frame, _ := t.frame()
	for _, state := range frame.turns[name] {
		if t.diff(state, t.Before, 0) != "" {
			within("at its turn in the frame", func() { f(state, false) })
		}
	}
}

// applyPure returns what a spec makes of the state, and fails unless it does so twice.
func (t trial[S, A]) applyPure(state S, name string) S {
	want := t.apply(state, t.Args, name)
	t.expect(t.apply(state, t.Args, name), want, 0, "spec %q is not pure: a second call gave another result", name)
	return want
}

// checkAfter fails if the case has an After for the name that either side misses.
func (t trial[S, A]) checkAfter(got, want S, what, name string) {
	if t.System == name {
		t.agree(want, *t.After, "spec %q does not give After", name)
		t.agree(got, *t.After, "%s does not give After", what)
	}
}

func (t trial[S, A]) checkSystem(s scheduler.SystemPlan) {
	what, args := fmt.Sprintf("system %q", s.Name), t.Args
	t.eachStart(s.Name, func(state S, isBefore bool) {
		want := t.applyPure(state, s.Name)
		t.audit(s, state, args)
		run := func(w way) S { return t.runSystems(w, state, args, s.Name) }
		if s.Kind == scheduler.KindInit {
			run = func(w way) S { return t.runInit(w, state, args, s.Name) }
		}
		got := run(plain)
		if isBefore && t.NoOp && s.Kind != scheduler.KindInit {
			t.agree(got, state, "%s changes a no-op state", what)
			t.agree(want, state, "spec %q changes a no-op state", s.Name)
		}
		if isBefore {
			t.checkAfter(got, want, what, s.Name)
		}
		t.agree(got, want, "%s differs from its spec", what)
		t.checkWays(what, got, run, false)
		if slices.Contains(t.NoAllocs, s.Name) {
			t.checkAllocs(s.Name, state, args)
		}
	})
}

func (t trial[S, A]) checkTransaction(name string) {
	what, want := fmt.Sprintf("transaction %q", name), t.applyPure(t.Before, name)
	got, err := t.runTransaction(plain, t.Before, t.Args, name)
	if errors.As(err, new(*txn.ObserverError)) {
		failf("%s: %w", what, err)
	}
	if err != nil {
		what = fmt.Sprintf("%s, which failed (%v),", what, err)
		t.expect(got, t.Before, 0, "%s left changes behind", what)
	}
	t.checkAfter(got, want, what, name)
	t.agree(got, want, "%s differs from its spec", what)
	t.checkWays(what, got, func(w way) S {
		state, _ := t.runTransaction(w, t.Before, t.Args, name) // only the states are compared
		return state
	}, false)
}

func (t trial[S, A]) checkFrame() {
	frame, err := t.frame()
	must(err)
	run := func(w way) S { return t.runFrame(w, t.Before, t.Args) }
	got := run(plain)
	if t.After != nil && t.System == "" {
		t.agree(frame.after, *t.After, "the specs, in the order of the schedule, do not give After")
		t.agree(got, *t.After, "the frame does not give After")
	}
	t.agree(got, frame.after, "the frame differs from its specs")
	t.checkWays("the frame", got, run, true)
}

// checkWays allows no tolerance, since the same bits are promised.
func (k *kit[S, A]) checkWays(what string, want S, run func(way) S, fusion bool) {
	for _, w := range ways(fusion)[1:] {
		within("with "+w.String(), func() { k.expect(run(w), want, 0, "%s gives another result than with %v", what, plain) })
	}
}

func (t trial[S, A]) checkTier(names []string) {
	args := t.Args
	t.eachStart(names[0], func(state S, _ bool) {
		systems, specs := t.runSystems(plain, state, args, names...), t.apply(state, args, names...)
		for _, order := range orders(names) {
			const message = "%s %q share a tier but do not commute; in the order %q"
			t.agree(t.runSystems(plain, state, args, order...), systems, message, "systems", names, order)
			t.agree(t.apply(state, args, order...), specs, message, "specs", names, order)
		}
	})
}

// maxOrders is enough for every other order of four systems.
const maxOrders = 23

// orders returns every other order of the sorted names or, if those are too
// many, a fixed sample. That begins with the reverse, which swaps every pair.
func orders(names []string) [][]string {
	count := 1
	for n := 2; n <= len(names) && count <= maxOrders; n++ {
		count *= n
	}
	order, random := slices.Clone(names), rand.New(rand.NewPCG(1, uint64(len(names))))
	slices.Reverse(order)
	all := [][]string{names}
	for len(all) < min(count, maxOrders+1) {
		if !slices.ContainsFunc(all, func(known []string) bool { return slices.Equal(known, order) }) {
			all = append(all, slices.Clone(order))
		}
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	return all[1:]
}
