package spatial

import (
	"slices"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/spatial/internal/reach"
)

// squadSize consecutive members share one list. With a member in each lane of a vector, a point
// is read once for them all. Such a list is so quick to make that it is never kept.
const squadSize = reach.Squad

// A listed is a point that is near some members of a squad. Generated code knows its layout.
type listed struct {
	point   uint32
	members uint32 // a bit for each
}

// A lister makes the shared list of one squad after another.
type lister[F kernels.Float] struct {
	runSearch[F]
	list []listed
	at   [squadSize]motion.Vec3[F] // the members' anchors
}

func newLister[F kernels.Float](o *pairOrder[F]) *lister[F] {
	// Few lists are longer, so frames need not allocate.
	const usual = 4096
	return &lister[F]{runSearch: runSearch[F]{pairOrder: o}, list: make([]listed, 0, usual)}
}

func (o *pairOrder[F]) squads() int { return (len(o.members) + squadSize - 1) / squadSize }

// shared returns a squad's list, which lasts until the next call. Pruning leaves out each pair
// that was out of reach at the build. Without it, there are just more of them.
func (l *lister[F]) shared(squad int, prune bool) []listed {
	members := l.members[squad*squadSize : min((squad+1)*squadSize, len(l.members))]
	for i := 0; prune && i < len(members); i++ {
		l.at[i] = l.anchors[members[i]]
	}
	l.list = l.list[:0]
	l.around(members, func(lo, hi int, some uint32) {
		n := len(l.list)
		l.list = slices.Grow(l.list, hi-lo)
		run := l.list[n:][:hi-lo]
		if prune {
			l.measureRun(run, lo, some)
		} else {
			for i := range run {
				run[i] = listed{uint32(lo + i), some}
			}
		}
		if int(members[0]) < hi && lo <= int(members[len(members)-1]) {
			excludeSelves(run, lo, members)
		}
		if prune {
			run = dropUnwanted(run)
		}
		l.list = l.list[:n+len(run)]
	})
	return l.list
}

// measureRun lists the points from first on, each for those of some members that it is near.
func (l *lister[F]) measureRun(run []listed, first int, some uint32) {
	var near [16 * squadSize]uint32
	for ; len(run) > 0; first, run = first+len(near), run[min(len(near), len(run)):] {
		n := min(len(near), len(run))
		whole := (n + squadSize - 1) &^ (squadSize - 1) // vectors
		reach.Find(near[:whole], l.anchors[first:first+whole], &l.at, l.limit)
		for i := range run[:n] {
			run[i] = listed{uint32(first + i), near[i] & some}
		}
	}
}

func excludeSelves(run []listed, first int, members []int32) {
	for i, point := range members {
		if at := int(point) - first; uint(at) < uint(len(run)) {
			run[at].members &^= 1 << i
		}
	}
}

func dropUnwanted(run []listed) []listed {
	n := 0
	for _, entry := range run {
		run[n] = entry
		n += oneIf(entry.members != 0)
	}
	return run[:n]
}
