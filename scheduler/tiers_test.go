package scheduler_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func tiersOf(systems ...scheduler.System) ([][]string, error) {
	systems = slices.Clone(systems)
	for i := range systems {
		systems[i].Create = func(*scheduler.Setup) scheduler.Step { return nil }
	}
	s, err := scheduler.New(store.NewWorld(), scheduler.Options{}, systems...)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return s.Plan().Tiers, nil
}

type tierCase struct {
	Name    string
	Systems []struct {
		Name                  string
		Before, After, During []string
	}
	Tiers            [][]string
	Error            string
	OrderIndependent bool `json:"order_independent"`
}

func TestTiersAgreeWithReference(t *testing.T) {
	data, err := os.ReadFile("testdata/tiers.json")
	var cases []tierCase
	if err := errors.Join(err, json.Unmarshal(data, &cases)); err != nil || len(cases) == 0 {
		t.Fatalf("read %d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		t.Run(c.Name, c.check)
	}
}

func (c tierCase) check(t *testing.T) {
	var systems []scheduler.System
	for _, s := range c.Systems {
		systems = append(systems, scheduler.System{Name: s.Name, Before: s.Before, After: s.After, During: s.During})
	}
	tiers, err := tiersOf(systems...)
	_, cycle := errors.AsType[*scheduler.CycleError](err)
	_, unknown := errors.AsType[*scheduler.UnknownSystemError](err)
	if cycle != (c.Error == "cycle") || unknown != (c.Error == "unknown") || c.Error == "" && err != nil {
		t.Fatalf("error %v, want %q", err, c.Error)
	}
	if err == nil && c.OrderIndependent && fmt.Sprintf("%q", tiers) != fmt.Sprintf("%q", c.Tiers) {
		t.Errorf("tiers %q, want %q", tiers, c.Tiers)
	}
	if err == nil {
		checkConstraints(t, systems, tiers)
	}
	shuffler := rand.New(rand.NewPCG(1, 2))
	for range 5 {
		shuffler.Shuffle(len(systems), reflect.Swapper(systems))
		if again, errAgain := tiersOf(systems...); !reflect.DeepEqual(again, tiers) || fmt.Sprint(errAgain) != fmt.Sprint(err) {
			t.Fatalf("another declaration order gives %q, %v; the first gave %q, %v", again, errAgain, tiers, err)
		}
	}
}

func checkConstraints(t *testing.T, systems []scheduler.System, tiers [][]string) {
	tierOf := func(name string) int {
		return slices.IndexFunc(tiers, func(tier []string) bool { return slices.Contains(tier, name) })
	}
	for _, s := range systems {
		own := tierOf(s.Name)
		if own < 0 || slices.ContainsFunc(s.Before, func(n string) bool { return tierOf(n) <= own }) ||
			slices.ContainsFunc(s.After, func(n string) bool { return tierOf(n) >= own }) {
			t.Errorf("tiers %q break a constraint of %q", tiers, s.Name)
		}
	}
}

func TestDuringMovesLaterButNotPastFollowers(t *testing.T) {
	tiers, err := tiersOf(
		scheduler.System{Name: "a"},
		scheduler.System{Name: "b", After: []string{"a"}},
		scheduler.System{Name: "free", During: []string{"b", "nobody"}},
		scheduler.System{Name: "held", During: []string{"b"}, Before: []string{"b"}},
	)
	check.Equal(t, "tiers", fmt.Sprint(tiers, err), "[[a held] [b free]] <nil>")
}

func TestFirstLeadsItsOwnKind(t *testing.T) {
	tiers, err := tiersOf(scheduler.System{Name: "a"}, scheduler.System{Name: "z", First: true}, scheduler.System{Name: "tick", Fixed: true})
	check.Equal(t, "tiers", fmt.Sprint(tiers, err), "[[tick] [z] [a]] <nil>")
}

func TestFaultsInTheOrder(t *testing.T) {
	type S = scheduler.System
	for message, systems := range map[string][]S{
		`"b" -> "c" -> "d" -> "b"`: {
			{Name: "a", After: []string{"d"}}, {Name: "d", After: []string{"c"}},
			{Name: "b", After: []string{"d"}, Before: []string{"c"}}, {Name: "c"},
		},
		`"a" -> "a"`: {{Name: "a", Before: []string{"a"}}},
		`system "move" runs after unknown system "gravty"; did you mean "gravity"?`: {
			{Name: "gravity"}, {Name: "drag"}, {Name: "move", After: []string{"gravty"}},
		},
		`two systems are named "a"`: {{Name: "a"}, {Name: "a"}},
		"has no name":               {{}},
	} {
		_, err := tiersOf(systems...)
		check.Error(t, err, message)
	}
}

func TestChainLeavesItsArgumentsAlone(t *testing.T) {
	after := append(make([]string, 0, 2), "z")
	systems := []scheduler.System{{Name: "b"}, {Name: "a", After: after}}
	tiers, err := tiersOf(append(scheduler.Chain(systems...), scheduler.System{Name: "z"})...)
	check.Equal(t, "tiers", fmt.Sprint(tiers, err), "[[b z] [a]] <nil>")
	check.Equal(t, "spare capacity", after[:2][1], "")
}
