package spatial

import (
	"fmt"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/memory"
	"github.com/swath-ecs/swath/kernels"
)

// ownLists give each member a list of its own. Most points of a shared list are of no use to
// a given member, so these are faster to go through, but slower to make.
type ownLists[F kernels.Float] struct {
	order *pairOrder[F]
	made  bool

	rows   []ownRow
	squads []ownSquad

	// The parts take rows as they need them. No result depends on who gets which.
	listers  []*lister[F]
	parts    int
	counting bool // the rows are only counted
	taken    atomic.Int64
	limit    int64
	chore    func(part int)
}

// An ownRow has the next point of each member of a squad. A member whose list
// has ended has the point after the last, which is near nothing.
type ownRow = [squadSize]uint32

const ownRowBytes = 4 * squadSize

type ownSquad struct {
	rows    []ownRow
	lengths [squadSize]int32
}

func (l *ownLists[F]) init(order *pairOrder[F]) { l.order, l.chore = order, l.listPart }

func (l *ownLists[F]) bytes() int64 { return bytesIn(l.rows) + bytesIn(l.squads) }

// listCost is about what a member's list costs, in nanoseconds.
const listCost = 50

func (l *ownLists[F]) make() error {
	l.squads = core.Resize(l.squads, l.order.squads())
	l.parts = min(l.order.crew.Parts(len(l.order.members)*listCost), maxParts)
	for len(l.listers) < l.parts {
		l.listers = append(l.listers, newLister(l.order))
	}
	if !l.pass(false, int64(len(l.rows))) {
		// Half of the memory is left for what else the frame needs. core.Resize adds a quarter.
		room := memory.Usable() / 2
		if !l.pass(true, int64(room/(1.25*ownRowBytes))) {
			return fmt.Errorf("%w: they need over %.0f MiB, which is all that can be had; lower Radius or Skin, or spread the entities out",
				ErrTooLarge, room/(1<<20))
		}
		clear(l.squads[:cap(l.squads)])
		l.rows = core.Resize(l.rows, int(l.taken.Load()))
		l.rows = l.rows[:cap(l.rows)]
		l.pass(false, int64(len(l.rows)))
	}
	l.made = true
	return nil
}

// pass goes through the squads until their rows exceed a limit, and reports whether it got to the end.
func (l *ownLists[F]) pass(counting bool, limit int64) bool {
	l.counting, l.limit = counting, limit
	l.taken.Store(0)
	l.order.crew.Spread(l.parts, l.chore)
	return l.taken.Load() <= limit
}

func (l *ownLists[F]) listPart(part int) {
	for i, end := cut(len(l.squads), l.parts, part); i < end; i++ {
		squad, shared := &l.squads[i], l.listers[part].shared(i, true)
		squad.count(shared)
		rows := int64(slices.Max(squad.lengths[:]))
		taken := l.taken.Add(rows)
		if taken > l.limit {
			return
		}
		if !l.counting {
			squad.rows = l.rows[taken-rows : taken]
			squad.fill(shared, uint32(len(l.order.images)))
		}
	}
}

func (s *ownSquad) count(shared []listed) {
	clear(s.lengths[:])
	for entries := range slices.Chunk(shared, wordEntries) {
		for member, word := range byMember(entries) {
			s.lengths[member] += int32(bits.OnesCount64(word))
		}
	}
}

func (s *ownSquad) fill(shared []listed, nowhere uint32) {
	var next [squadSize]int
	for entries := range slices.Chunk(shared, wordEntries) {
		for member, word := range byMember(entries) {
			next[member] += deal(s.rows[next[member]:], member, entries, word)
		}
	}
	for member, first := range next {
		for row := first; row < len(s.rows); row++ {
			s.rows[row][member] = nowhere
		}
	}
}

// deal gives a member the entries whose bits are set. It is apart so that its loop stays in registers.
//
//go:noinline
func deal(rows []ownRow, member int, entries []listed, word uint64) (n int) {
	for ; word != 0; word &= word - 1 {
		rows[n][member&(squadSize-1)] = entries[bits.TrailingZeros64(word)].point
		n++
	}
	return n
}

// wordEntries of a shared list are separated at a time.
const wordEntries = 64

// byMember returns, for each member, a bit for each of up to 64 entries that it has.
func byMember(entries []listed) (words [squadSize]uint64) {
	// Four entries share a word, and then the bits change places as in a transposed matrix.
	for i, entry := range entries {
		words[i%squadSize] |= uint64(entry.members) << (i & (wordEntries - squadSize))
	}
	for width, mask := squadSize/2, uint64(0x00ff00ff00ff00ff); width > 0; width, mask = width/2, mask^mask<<(width/2) {
		for i := 0; i < squadSize; i = (i + width + 1) &^ width {
			low, high := &words[i%squadSize], &words[(i+width)%squadSize]
			swapped := (*low>>(width&63) ^ *high) & mask
			*low ^= swapped << (width & 63)
			*high ^= swapped
		}
	}
	return words
}
