package scheduler

import (
	"cmp"
	"slices"
	"sort"

	"github.com/swath-ecs/swath/internal/core"
)

// A system that moves no other is put straight into its tier, so that adding
// many in turn does not sort the schedule again for each.

// A roster is what placing one more system needs to know of the others.
type roster struct {
	byName map[string]*system
	firsts []string        // the systems that are First
	sought map[string]bool // the names in any During
}

func newRoster(systems []*system) roster {
	r := roster{byName: make(map[string]*system, len(systems)), sought: make(map[string]bool)}
	for _, sys := range systems {
		r.byName[sys.name] = sys
		if sys.def.First {
			r.firsts = append(r.firsts, sys.name)
		}
		for _, name := range sys.def.During {
			r.sought[name] = true
		}
	}
	return r
}

// fixedTiers returns the number of tiers of fixed systems.
func (s *Scheduler) fixedTiers() int {
	return sort.Search(len(s.tiers), func(i int) bool { return !s.tiers[i][0].def.Fixed })
}

// tierFor returns the tier that sortIntoTiers would give def. It reports false
// if def might move another system, or be at fault.
func (s *Scheduler) tierFor(def System) (tier int, ok bool) {
	r := &s.roster
	if def.Name == "" || r.byName[def.Name] != nil || r.sought[def.Name] || def.First || len(def.During) > 0 {
		return 0, false
	}
	if !def.Fixed {
		tier = s.fixedTiers()
	}
	for _, name := range slices.Concat(def.After, r.firsts) {
		earlier := r.byName[name]
		if earlier == nil || len(earlier.def.During) > 0 || def.Fixed && !earlier.def.Fixed {
			return 0, false
		}
		tier = max(tier, earlier.tier+1)
	}
	for _, name := range def.Before {
		later := r.byName[name]
		if later == nil || len(later.def.During) > 0 || later.tier <= tier && later.def.Fixed == def.Fixed || later.def.Fixed && !def.Fixed {
			return 0, false
		}
	}
	return tier, true
}

// insert creates a system and puts it into the tier that tierFor gave.
func (s *Scheduler) insert(def System, tier int) error {
	s.busy = true
	defer s.world.Leave(s.world.Enter(core.Creating))
	defer func() { s.busy = false }()
	sys, err := s.create(def)
	if err != nil {
		s.settle([]*system{sys})
		return err
	}
	s.seat(sys, tier)
	if s.needsCheck(sys) {
		if err := s.check(s.tiers); err != nil {
			s.tiers[tier] = without(s.tiers[tier], []*system{sys})
			s.tiers = slices.DeleteFunc(s.tiers, func(tier []*system) bool { return len(tier) == 0 })
			s.settle([]*system{sys})
			return err
		}
		s.settle(nil)
	} else if sys.kind != KindInit {
		s.growBuffersOf(sys)
	}
	s.world.Registered("system", nil, sys.name)
	return nil
}

// seat puts sys in its place, in a tier that may be new.
func (s *Scheduler) seat(sys *system, tier int) {
	if tier == len(s.tiers) || s.tiers[tier][0].def.Fixed != sys.def.Fixed {
		s.tiers = slices.Insert(s.tiers, tier, nil)
		for _, later := range s.tiers[tier+1:] {
			for _, other := range later {
				other.tier++
			}
		}
	}
	sys.tier = tier
	s.tiers[tier], s.systems = insertInOrder(s.tiers[tier], sys), insertInOrder(s.systems, sys)
	s.roster.byName[sys.name], s.planned = sys, false
}

func insertInOrder(systems []*system, sys *system) []*system {
	i, _ := slices.BinarySearchFunc(systems, sys, func(a, b *system) int {
		return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(a.name, b.name))
	})
	return slices.Insert(systems, i, sys)
}

// needsCheck reports whether a newcomer bears on the clock, events or strictness.
func (s *Scheduler) needsCheck(sys *system) bool {
	return sys.def.Fixed && s.fixedSteps().owner != s || len(sys.names(emit, receive)) > 0 ||
		s.options.Strict && slices.ContainsFunc(s.tiers[sys.tier], func(other *system) bool {
			return other != sys && len(conflict(other, sys)) > 0
		})
}
