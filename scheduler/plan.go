package scheduler

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/swath-ecs/swath/internal/core"
)

// A Plan describes how a scheduler runs a frame.
type Plan struct {
	Tiers     [][]string   `json:"tiers"`   // each in name order
	Systems   []SystemPlan `json:"systems"` // by tier, then name
	Conflicts []Conflict   `json:"conflicts"`
	Fused     [][]string   `json:"fused"` // systems that run back to back on each tile
}

// A SystemPlan is the access that one system declared.
type SystemPlan struct {
	Name     string   `json:"name"`
	Kind     Kind     `json:"kind"`
	Tier     int      `json:"tier"`
	Fixed    bool     `json:"fixed"`
	After    []string `json:"after"`
	Before   []string `json:"before"`
	Selects  []string `json:"selects"` // components that decide which entities it sees
	Reads    []string `json:"reads"`   // columns and resources that it does not write
	Writes   []string `json:"writes"`  // columns, updated components and resources
	Lookups  []string `json:"lookups"` // components read in any row, or through an index
	Emits    []string `json:"emits"`
	Receives []string `json:"receives"`
	Commands bool     `json:"commands"`
}

// A Conflict is a pair of systems in one tier whose order matters. First runs
// first only because of its name.
type Conflict struct {
	First  string   `json:"first"`
	Second string   `json:"second"`
	Over   []string `json:"over"`
}

func (c Conflict) String() string {
	return fmt.Sprintf("%s and %s share a tier and conflict over %s", printable(c.First), printable(c.Second), list(c.Over, ", "))
}

// A ConflictError is how a strict scheduler refuses conflicts.
type ConflictError struct{ Conflicts []Conflict }

func (e *ConflictError) Error() string {
	var b strings.Builder
	for _, c := range e.Conflicts {
		fmt.Fprintf(&b, "%v; ", c)
	}
	return "scheduler: " + b.String() + "order them with Before or After"
}

func findConflicts(systems []*system) []Conflict {
	conflicts := []Conflict{}
	for i, a := range systems {
		for _, b := range systems[i+1:] {
			if b.tier != a.tier {
				break
			}
			if over := conflict(a, b); len(over) > 0 {
				conflicts = append(conflicts, Conflict{a.name, b.name, over})
			}
		}
	}
	return conflicts
}

// Plan returns the tiers, each system's access, the conflicts and the fused runs.
func (s *Scheduler) Plan() Plan {
	s.plan()
	p := Plan{
		Tiers:     make([][]string, len(s.tiers)),
		Systems:   []SystemPlan{},
		Conflicts: findConflicts(stepping(s.systems)),
		Fused:     [][]string{},
	}
	for _, sys := range s.systems {
		p.Tiers[sys.tier] = append(p.Tiers[sys.tier], sys.name)
		writes := sys.names(writeRow, update, accumulate, writeResource, queue)
		p.Systems = append(p.Systems, SystemPlan{
			Name: sys.name, Kind: sys.kind, Tier: sys.tier, Fixed: sys.def.Fixed,
			After:    append([]string{}, sys.def.After...),
			Before:   append([]string{}, sys.def.Before...),
			Reads:    slices.DeleteFunc(sys.names(readRow, readResource), func(n string) bool { return slices.Contains(writes, n) }),
			Selects:  typeNames(sys.selects),
			Writes:   writes,
			Lookups:  sys.names(lookUp, follow),
			Emits:    sys.names(emit),
			Receives: sys.names(receive),
			Commands: sys.commands != nil,
		})
	}
	for _, st := range slices.Concat(s.fixedStages, s.stages) {
		for _, r := range st.runs {
			if len(r.systems) > 1 {
				p.Fused = append(p.Fused, systemNames(r.systems))
			}
		}
	}
	return p
}

func typeNames(types []*core.Type) []string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.Name()
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s SystemPlan) tierTitle() string {
	if s.Fixed {
		return fmt.Sprintf("tier %d (fixed)", s.Tier)
	}
	return fmt.Sprintf("tier %d", s.Tier)
}

// String returns the plan as lines of text.
func (p Plan) String() string {
	var b strings.Builder
	for i, sys := range p.Systems {
		if i == 0 || sys.Tier != p.Systems[i-1].Tier {
			fmt.Fprintln(&b, sys.tierTitle())
		}
		access := strings.Join(sys.accessParts(), "; ")
		if access != "" {
			access = ": " + access
		}
		fmt.Fprintf(&b, "  %s (%s)%s\n", printable(sys.Name), sys.Kind, access)
	}
	for _, c := range p.Conflicts {
		fmt.Fprintf(&b, "conflict: %v; they run in that order\n", c)
	}
	for _, names := range p.Fused {
		fmt.Fprintf(&b, "fused: %s\n", list(names, " + "))
	}
	return b.String()
}

func (s SystemPlan) accessParts() []string {
	var parts []string
	for _, part := range []struct {
		verb  string
		names []string
	}{{"reads", s.Reads}, {"writes", s.Writes}, {"looks up", s.Lookups}, {"receives", s.Receives}, {"emits", s.Emits}} {
		if len(part.names) > 0 {
			parts = append(parts, part.verb+" "+list(part.names, ", "))
		}
	}
	if s.Commands {
		parts = append(parts, "queues commands")
	}
	return parts
}

func list(names []string, separator string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = printable(name)
	}
	return strings.Join(quoted, separator)
}

// printable quotes a name that a terminal might act on.
func printable(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}
