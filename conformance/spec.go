package conformance

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/scheduler"
)

// apply returns what the named specs, in that order, make of the state.
func (k *kit[S, A]) apply(state S, args A, names ...string) S {
	for _, name := range names {
		within(fmt.Sprintf("spec %q", name), func() { state = k.Specs[name](k.cloneCase(state, args, nil)) })
	}
	return state
}

// A visit is one run of a tier in a frame.
type visit struct {
	names []string // of its modelled systems that have a step
	tier  int
	fixed bool
}

// schedule asks the scheduler which tiers the case's frame runs. That depends
// on the time step, if there are fixed systems.
func (k *kit[S, A]) schedule(c Case[S, A]) (visits []visit) {
	r := k.build(plain, nil)
	defer r.scheduler.Close()
	r.seed(c.Before, c.Args)
	must(r.scheduler.Drive(r.begin(), func(t *scheduler.Tier) error {
		if names := t.Systems(); len(names) > 0 && k.Specs[names[0]] != nil {
			visits = append(visits, visit{names, t.Index(), k.plan(names[0]).Fixed})
		}
		return nil
	}))
	return visits
}

func (k *kit[S, A]) plan(name string) scheduler.SystemPlan {
	return k.systems[slices.IndexFunc(k.systems, func(s scheduler.SystemPlan) bool { return s.Name == name })]
}

// A trace is a frame as the specs have it.
type trace[S any] struct {
	turns map[string][]S // the states that each system met
	after S
}

// fold takes the case's state through the specs, in the order of the schedule.
func (k *kit[S, A]) fold(c Case[S, A]) trace[S] {
	t := trace[S]{turns: map[string][]S{}, after: c.Before}
	var earlier S // holds the events of past fixed steps, which only the rest of the frame sees
	visits := k.schedule(c)
	for i, v := range visits {
		if i > 0 && visits[i-1].fixed && (!v.fixed || v.tier <= visits[i-1].tier) {
			if k.moveEvents(&earlier, &t.after); !v.fixed {
				k.moveEvents(&t.after, &earlier)
			}
		}
		for _, name := range v.names {
			t.turns[name] = append(t.turns[name], t.after)
			t.after = k.apply(t.after, c.Args, name)
		}
	}
	k.moveEvents(new(S), &t.after)
	return t
}
