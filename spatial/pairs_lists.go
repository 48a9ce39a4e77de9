package spatial

import (
	"fmt"
	"math/bits"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/memory"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/spatial/internal/reach"
)

// squadSize consecutive members share one list. With a member in each lane of a
// vector, a point is read once for them all, and nothing is gathered.
const squadSize = reach.Squad

// A listed is a point that is near some members of a squad. Generated code knows its layout.
type listed struct {
	point   uint32
	members uint32 // a bit for each
}

// pairLists say which points each member may meet.
type pairLists[F kernels.Float] struct {
	order *pairOrder[F]
	limit F // the square of how far they reach

	made, pruned, separated bool
	shared                  listSet // by squad
	own                     listSet // by member, for code that takes one at a time

	found  []foundRuns // by squad
	parts  int
	chores struct{ count, fill, countOwn, fillOwn func(part int) }
}

// foundRuns spare most squads a second search.
type foundRuns struct {
	n    int // which may be more than are kept
	runs [squadSize]struct{ lo, hi, some uint32 }
}

// A listSet is many lists in one array, with gaps between them.
type listSet struct {
	entries []listed
	spans   []struct{ start, length int }
}

func (s *listSet) at(i int) []listed { return s.entries[s.spans[i].start:][:s.spans[i].length] }

// allot gives each list as much room as its length says.
func (s *listSet) allot() error {
	var total int64
	for i := range s.spans {
		s.spans[i].start = int(total)
		total += int64(s.spans[i].length)
	}
	if total > int64(cap(s.entries)) {
		if err := checkRoom(total); err != nil {
			return err
		}
	}
	s.entries = core.Resize(s.entries, int(total))
	return nil
}

// checkRoom refuses a new array of so many entries if it would take over half of the memory
// that is left. The rest is a margin, for what else the frame needs.
func checkRoom(entries int64) error {
	// An entry takes a quarter more than its size, as core.Resize leaves room to grow.
	// Asking the system takes longer than making short lists.
	const entryBytes, small = 10, 1 << 20
	need := entryBytes * float64(entries)
	if need <= small {
		return nil
	}
	if limit := memory.Usable() / 2; need > limit {
		return fmt.Errorf("%w: they need %.0f MiB, and at most %.0f can be had; lower Radius or Skin, or spread the entities out",
			ErrTooLarge, need/(1<<20), limit/(1<<20))
	}
	return nil
}

func (l *pairLists[F]) init(order *pairOrder[F], reach F) {
	l.order, l.limit = order, reach*reach
	l.chores.count, l.chores.fill, l.chores.countOwn, l.chores.fillOwn = l.count, l.fill, l.countOwn, l.fillOwn
}

func (l *pairLists[F]) bytes() int64 {
	return bytesIn(l.found) + bytesIn(l.shared.entries) + bytesIn(l.shared.spans) + bytesIn(l.own.entries) + bytesIn(l.own.spans)
}

func (l *pairLists[F]) forget() { l.made, l.separated = false, false }

// listCost is about what a member costs in each part of the listing, in nanoseconds.
const listCost = 10

// complete makes whatever is missing. Pruning tests each pair's distance. Lists that are to last
// need it; otherwise it changes no result, and is left out in a plane, where it saves little.
func (l *pairLists[F]) complete(lasting, separate bool) error {
	o, prune := l.order, lasting || separate || l.order.dim == 3
	l.parts = o.crew.Parts(len(o.members) * listCost)
	if !l.made || prune && !l.pruned {
		l.made, l.pruned = false, prune
		l.shared.spans = core.Resize(l.shared.spans, (len(o.members)+squadSize-1)/squadSize)
		l.found = core.Resize(l.found, len(l.shared.spans))
		o.crew.Spread(l.parts, l.chores.count)
		if err := l.shared.allot(); err != nil {
			return err
		}
		o.crew.Spread(l.parts, l.chores.fill)
		l.made = true
	}
	if separate && !l.separated {
		l.own.spans = core.Resize(l.own.spans, len(o.members))
		o.crew.Spread(l.parts, l.chores.countOwn)
		if err := l.own.allot(); err != nil {
			return err
		}
		o.crew.Spread(l.parts, l.chores.fillOwn)
		l.separated = true
	}
	return nil
}

func (l *pairLists[F]) membersOf(squad int) []int32 {
	all := l.order.members
	return all[squad*squadSize : min((squad+1)*squadSize, len(all))]
}

func (l *pairLists[F]) count(part int) {
	search := runSearch[F]{pairOrder: l.order}
	for squad, end := cut(len(l.shared.spans), l.parts, part); squad < end; squad++ {
		length, n, found := 0, 0, &l.found[squad]
		search.around(l.membersOf(squad), func(lo, hi int, some uint32) {
			run := &found.runs[n%len(found.runs)]
			run.lo, run.hi, run.some = uint32(lo), uint32(hi), some
			length, n = length+hi-lo, n+1
		})
		l.shared.spans[squad].length, found.n = length, n
	}
}

func (l *pairLists[F]) fill(part int) {
	search := runSearch[F]{pairOrder: l.order}
	var at [squadSize]motion.Vec3[F]
	for squad, end := cut(len(l.shared.spans), l.parts, part); squad < end; squad++ {
		members, list, n := l.membersOf(squad), l.shared.at(squad), 0
		for i := 0; l.pruned && i < len(members); i++ {
			at[i] = l.order.anchors[members[i]]
		}
		add := func(lo, hi int, some uint32) {
			run := list[n:][:hi-lo]
			if l.pruned {
				l.measure(run, lo, some, &at)
			} else {
				for i := range run {
					run[i] = listed{uint32(lo + i), some}
				}
			}
			if int(members[0]) < hi && lo <= int(members[len(members)-1]) {
				excludeSelves(run, lo, members)
			}
			if l.pruned {
				run = dropUnwanted(run)
			}
			n += len(run)
		}
		if found := &l.found[squad]; found.n > len(found.runs) {
			search.around(members, add)
		} else {
			for _, run := range found.runs[:found.n] {
				add(int(run.lo), int(run.hi), run.some)
			}
		}
		l.shared.spans[squad].length = n
	}
}

// measure lists the points from first on, each for those of some members that it is near.
func (l *pairLists[F]) measure(run []listed, first int, some uint32, members *[squadSize]motion.Vec3[F]) {
	var near [16 * squadSize]uint32
	for ; len(run) > 0; first, run = first+len(near), run[min(len(near), len(run)):] {
		n := min(len(near), len(run))
		whole := (n + squadSize - 1) &^ (squadSize - 1) // vectors
		reach.Find(near[:whole], l.order.anchors[first:first+whole], members, l.limit)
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

func (l *pairLists[F]) countOwn(part int) {
	for squad, end := cut(len(l.shared.spans), l.parts, part); squad < end; squad++ {
		var lengths [squadSize]int
		for _, entry := range l.shared.at(squad) {
			for members := entry.members; members != 0; members &= members - 1 {
				lengths[bits.TrailingZeros32(members)%squadSize]++
			}
		}
		for i := range l.membersOf(squad) {
			l.own.spans[squad*squadSize+i].length = lengths[i]
		}
	}
}

func (l *pairLists[F]) fillOwn(part int) {
	for squad, end := cut(len(l.shared.spans), l.parts, part); squad < end; squad++ {
		var next [squadSize]int
		for i := range l.membersOf(squad) {
			next[i] = l.own.spans[squad*squadSize+i].start
		}
		for _, entry := range l.shared.at(squad) {
			for members := entry.members; members != 0; members &= members - 1 {
				at := &next[bits.TrailingZeros32(members)%squadSize]
				l.own.entries[*at] = entry
				*at++
			}
		}
	}
}
