package conformance

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A Suite pairs an implementation with its specification. S is the state, as the
// package describes it, and A the arguments of a frame.
type Suite[S, A any] struct {
	// Build registers what the systems use and returns them. It is called for
	// each of many new worlds. The entities that it and the Create functions
	// make are then replaced by those of the case.
	Build func(*store.World) []scheduler.System

	// Transactions, unless nil, registers transactions and returns a function
	// that runs each, under its name. It is called after Build, on the same world.
	Transactions func(*store.World) map[string]func(A) error

	// Args writes a frame's arguments to the world and returns its time step.
	// If it is nil, the step is 1/60.
	Args func(*store.World, A) (dt float64)

	// Specs says what each system does, its run condition included. A spec gets
	// a deep copy of the state, which it may change and return. That of a fixed
	// system describes one fixed step, and that of an init-only one its Create.
	// That of a transaction returns the state unchanged where the run fails.
	Specs map[string]func(S, A) S

	// Unmodelled gives the reason why each other system or transaction has no
	// spec. Such a system keeps its place in the order, but is not even created.
	Unmodelled map[string]string

	// Cases are the examples, and Generate, unless nil, draws more.
	Cases    []Case[S, A]
	Generate func(*rapid.T) Case[S, A]

	// Events has each kind of event that a system receives, and any other that
	// is to be compared.
	Events []Event[S]

	// Write and Read carry the untagged fields to the world and back. They are
	// called after the tagged ones are done, with labels that are real handles.
	Write func(*store.World, S)
	Read  func(*store.World, *S)

	// Tolerance lets a float differ from its spec by that fraction of its size,
	// or by that amount if its size is below 1. With zero, the bits must agree,
	// except those of NaNs.
	Tolerance float64

	// NoAllocs names the systems that must not allocate once they are warm. It is
	// not checked in builds that allocate by themselves, as with -race.
	NoAllocs []string

	// FixedStep and MaxFixedSteps are those of [scheduler.Options].
	FixedStep     float64
	MaxFixedSteps int
}

// A Case is a state to start from, and optionally what must come of it.
type Case[S, A any] struct {
	Name   string
	Before S
	Args   A

	// After, unless nil, is the state after a frame, whose events have expired.
	// If System is set, it is the state after that system or transaction alone.
	After  *S
	System string

	// NoOp says that no system changes Before, init-only ones apart.
	NoOp bool
}

// Test checks that the suite is complete, and then that in each case:
//
//   - each system does what its spec does, both to Before and to the state that
//     the frame has reached at its turn;
//   - each transaction does to Before what its spec does, and nothing if it fails;
//   - no step writes what it may only read, or outside its tile's rows;
//   - the systems of a tier commute, and so do their specs;
//   - a frame does what the specs do in the order of the schedule;
//   - After, NoOp and NoAllocs hold;
//   - every kernel level, number of workers and size of tile gives the same
//     bits, fused or not.
//
// It switches the kernel level and counts allocations, so it must not run in
// parallel with other tests.
func Test[S, A any](t *testing.T, suite Suite[S, A]) {
	t.Helper()
	test(goTest{t}, suite)
}

// A tester is what the kit needs of a test, so that its own can watch it fail.
type tester interface {
	rapid.TB
	subtest(name string, f func(tester))
}

type goTest struct{ *testing.T }

func (t goTest) subtest(name string, f func(tester)) {
	t.Run(name, func(t *testing.T) { f(goTest{t}) })
}

func test[S, A any](t tester, suite Suite[S, A]) {
	t.Helper()
	defer func(l kernels.Level) { must(kernels.Use(l)) }(kernels.Current())
	k := &kit[S, A]{Suite: suite}
	if err := try(k.prepare); err != nil {
		t.Fatalf("conformance: %v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(k.Unmodelled)) {
		t.subtest("unmodelled/"+name, func(t tester) { t.Skip(k.Unmodelled[name]) })
	}
	for _, c := range k.Cases {
		t.subtest(c.Name, func(t tester) {
			for _, check := range k.checks(c) {
				t.subtest(check.name, func(t tester) {
					if err := try(check.run); err != nil {
						t.Error(err)
					}
				})
			}
		})
	}
	if k.Generate != nil {
		t.subtest("generated", func(t tester) { rapid.Check(t, k.property) })
	}
}

func (k *kit[S, A]) property(t *rapid.T) {
	c := k.Generate(t)
	for _, check := range k.checks(c) {
		if err := try(check.run); err != nil {
			t.Fatalf("%s: %v\nbefore: %s\nargs: %s", check.name, err, show(c.Before), show(c.Args))
		}
	}
}

// A kit is a suite with what has been learnt of its implementation.
type kit[S, A any] struct {
	Suite[S, A]
	model            model
	systems          []scheduler.SystemPlan // the modelled ones, in the order of the frame
	transactionNames []string               // the modelled ones, sorted
	fixed            []bool                 // by event: whether a fixed system receives it
}

// prepare fails unless systems, specs and state all correspond.
func (k *kit[S, A]) prepare() {
	switch {
	case k.Build == nil:
		failf("the suite has no Build function")
	case len(k.Cases) == 0 && k.Generate == nil:
		failf("the suite has no cases")
	case !(k.Tolerance >= 0 && k.Tolerance < 1):
		failf("Tolerance is %v; it must be at least 0 and below 1", k.Tolerance)
	}
	if k.Transactions == nil {
		k.Transactions = func(*store.World) map[string]func(A) error { return nil }
	}
	w := store.NewWorld()
	systems := k.Build(w)
	transactions := slices.Sorted(maps.Keys(k.Transactions(w)))
	must(k.checkNames(systems, transactions))
	k.transactionNames = slices.DeleteFunc(transactions, func(name string) bool { return k.Specs[name] == nil })
	r := k.build(way{level: kernels.Current()}, nil)
	defer r.scheduler.Close()
	k.systems = slices.DeleteFunc(r.scheduler.Plan().Systems, func(s scheduler.SystemPlan) bool { return k.Specs[s.Name] == nil })
	k.model = newModel[S](r.world, k.prepareEvents(), k.Write != nil && k.Read != nil)
}

func (k *kit[S, A]) checkNames(systems []scheduler.System, transactions []string) error {
	var names []string
	var errs []error
	report := func(format string, args ...any) { errs = append(errs, fmt.Errorf(format, args...)) }
	declare := func(what, name string) {
		names = append(names, name)
		reason, unmodelled := k.Unmodelled[name]
		switch modelled := k.Specs[name] != nil; {
		case !modelled && !unmodelled:
			report("%s %q has no spec; write one, or list it in Unmodelled", what, name)
		case modelled && unmodelled:
			report("%s %q has a spec and is also unmodelled", what, name)
		case unmodelled && reason == "":
			report("%s %q is unmodelled without a reason", what, name)
		}
	}
	for _, s := range systems {
		declare("system", s.Name)
	}
	for _, name := range transactions {
		if slices.Contains(names, name) {
			report("%q names both a system and a transaction, which cannot share a spec", name)
		}
		declare("transaction", name)
	}
	need := func(what string, given, known []string) {
		for _, name := range given {
			if !slices.Contains(known, name) {
				report("%s names %q, which is no such system%s", what, name, suggest.Hint(name, known))
			}
		}
	}
	specs := slices.Sorted(maps.Keys(k.Specs))
	need("Specs", specs, names)
	need("Unmodelled", slices.Sorted(maps.Keys(k.Unmodelled)), names)
	systemSpecs := slices.DeleteFunc(specs, func(name string) bool { return slices.Contains(transactions, name) })
	need("NoAllocs, which is for modelled systems,", k.NoAllocs, systemSpecs)
	for _, c := range k.Cases {
		if err := k.checkCase(c); err != nil {
			report("case %q: %w", c.Name, err)
		}
	}
	return errors.Join(errs...)
}

func (k *kit[S, A]) checkCase(c Case[S, A]) error {
	switch {
	case c.System != "" && k.Specs[c.System] == nil:
		return fmt.Errorf("its System is %q, which has no spec", c.System)
	case c.System != "" && c.After == nil:
		return errors.New("its System is set but After is not")
	}
	return nil
}
