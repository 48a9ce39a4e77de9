package scheduler

import "slices"

// An access is one way in which a system touches one thing.
type access struct {
	name string
	mode mode
}

type mode uint8

const (
	readRow    mode = iota // a column, in the tile's own rows
	writeRow               // likewise
	lookUp                 // a component, in any row
	update                 // likewise
	accumulate             // likewise, once the step has ended
	follow                 // a component or resource, before the step begins
	readResource
	writeResource
	emit
	receive
	queue // a type, by writes that land at the tier's end, or before its next writer
	hold  // something outside the world, alone
)

func (m mode) writes() bool {
	return m == writeRow || m == update || m == accumulate || m == writeResource || m == emit
}
func (m mode) byRow() bool   { return m == readRow || m == writeRow }
func (m mode) isEvent() bool { return m == emit || m == receive }

// excludes reports whether two systems that touch one thing in these modes must take turns.
func (m mode) excludes(other mode) bool {
	if m == other && (m == hold || m == queue || m == emit) {
		return m != emit
	}
	return m.isEvent() == other.isEvent() && (m.writes() || other.writes())
}

func (s *system) declare(name string, mode mode) {
	if a := (access{name, mode}); !slices.Contains(s.access, a) {
		s.access = append(s.access, a)
	}
}

// names returns, sorted, what the system touches in any of the modes.
func (s *system) names(modes ...mode) []string {
	names := []string{}
	for _, a := range s.access {
		if slices.Contains(modes, a.mode) {
			names = append(names, a.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// overwrites reports whether writes that s has queued would undo the work of a
// later system of its tier, if they waited for the tier's end.
func (s *system) overwrites(later *system) bool {
	return slices.ContainsFunc(s.access, func(x access) bool {
		return x.mode == queue && (later.kind == KindExclusive || slices.ContainsFunc(later.access, func(y access) bool {
			return y.name == x.name && (y.mode == queue || y.mode.writes() && !y.mode.isEvent())
		}))
	})
}

// wholeWorld is what an exclusive step conflicts over.
const wholeWorld = "the whole world"

// conflict returns what makes the order of a and b matter.
func conflict(a, b *system) (over []string) {
	if a.kind == KindExclusive || b.kind == KindExclusive {
		return []string{wholeWorld}
	}
	for _, x := range a.access {
		for _, y := range b.access {
			switch {
			case x.name != y.name, !x.mode.excludes(y.mode):
			case x.mode == hold && y.mode == hold: // they take turns, which no user needs to hear of
			case x.mode.byRow() && y.mode.byRow() && a.filter.Disjoint(&b.filter):
			default:
				over = append(over, x.name)
			}
		}
	}
	slices.Sort(over)
	return slices.Compact(over)
}
