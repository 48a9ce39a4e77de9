package adjacency

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/swath-ecs/swath/internal/core"
)

// A list that outgrows its block moves to one whose size is a power of two. Free
// blocks of each size are chained through their first members.

// MaxMembers bounds the room of all lists together.
const MaxMembers = math.MaxInt32

// rehouse moves a list to a block with room to spare at its end.
func (l *Lists[V]) rehouse(list, block *span) {
	n := list.hi - list.lo
	class := bits.Len32(max(n+n/4, 3))
	base := l.take(class)
	l.move(base, list.lo, list.hi)
	l.release(*block)
	*list, *block = span{base, base + n}, span{base, base + 1<<class}
}

func (l *Lists[V]) take(class int) (base uint32) {
	if next := l.free[class%len(l.free)]; next != 0 {
		l.free[class] = uint32(l.members[next-1])
		return next - 1
	}
	used := len(l.members)
	if int64(used)+1<<class > MaxMembers {
		panic(fmt.Sprintf("store: the links of one relation or graph need room for more than %d entities", MaxMembers))
	}
	n := used + 1<<class
	if n > cap(l.members) {
		l.reserve(n + min(n/2, MaxMembers-n))
	}
	l.members, l.values = l.members[:n], l.values[:n]
	return uint32(used)
}

func (l *Lists[V]) reserve(n int) {
	l.members = core.Resized(l.members, n)
	l.values = append(make([]V, 0, n), l.values...)
}

// release frees a block. One from [Lists.Fill] may have any size, and is cut into powers of two.
func (l *Lists[V]) release(block span) {
	for base, end := block.lo, block.hi; base < end; {
		class := bits.Len32(end-base) - 1
		l.members[base] = core.Entity(l.free[class])
		l.free[class] = base + 1
		base += 1 << class
	}
}
