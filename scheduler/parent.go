package scheduler

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

// A Parent shows a tile step the value that an entity's parent has. Parents are done before
// their children, so the step may write that very component, and so hand it down a whole tree.
type Parent[T any] struct {
	Value T // zero unless it is found
	Found bool
}

// Port gives each row the value of c on its target in tree. It has the step follow a route,
// on the terms of [Setup.Follows]: first all its entities whose parent it does not visit, then
// their children and so on, each depth in the order of tables and rows. A step may take several
// Parents, all of one tree.
//
// Nothing is found if there is no parent, or if that lacks c. A parent that the step does not
// visit, such as a disabled one, shows the value that it has. On a cycle of entities that the
// step visits, the one with the lowest index counts as having no parent.
func (*Parent[T]) Port(s *Setup, tree *relation.OneToMany, c store.Readable[T]) Port[Parent[T]] {
	t := s.own(c)
	s.system().declare(t.Name(), follow)
	parents := s.hierarchyOf(tree).parentsWith(t)
	return NewPort(s, func(tile Tile, rows []Parent[T]) {
		fillParents(rows, t, parents.spotsOf(tile))
	}, nil)
}

func fillParents[T any](rows []Parent[T], t *core.Type, spots []core.Spot) {
	for i := 0; i < len(spots); {
		if table := spots[i].Table; table != core.NoTable {
			i += fillFromTable(rows[i:], core.Whole[T](t, table), spots[i:])
		} else {
			rows[i] = Parent[T]{}
			i++
		}
	}
}

// fillFromTable fills rows for as long as their spots are in the table of the first, and returns their number.
func fillFromTable[T any](rows []Parent[T], values []T, spots []core.Spot) int {
	table := spots[0].Table
	rows = rows[:len(spots)]
	for i, spot := range spots {
		if spot.Table != table {
			return i
		}
		rows[i].Value = values[spot.Row]
		rows[i].Found = true
	}
	return len(spots)
}

// parentSpots are the rows of one component that the stops of a hierarchy read.
type parentSpots struct {
	of    *hierarchy
	typ   *core.Type
	spots []core.Spot // by stop
}

// spotsOf returns those of a tile. Every stop is in one tile of each run, so stale
// spots are all found again, and the workers share that.
func (p *parentSpots) spotsOf(t Tile) []core.Spot {
	spots := p.spots[t.Stop():][:t.Len()]
	if p.of.moved {
		p.typ.Spots(spots, p.of.parents[t.Stop():][:len(spots)])
	}
	return spots
}
