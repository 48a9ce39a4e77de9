package adjacency

import "github.com/swath-ecs/swath/internal/core"

// A Pile is links in bulk, grouped by the slot of their member but otherwise in the
// order in which they came. Dealing it out by owner sorts every list without a comparison.
//
// Call Count for every link, then Arrange, then Add for every link.
type Pile[V any] struct {
	next   []uint32 // by member: first how many links, then where the next goes
	sizes  []uint32 // by owner
	owners []uint32
	values []V
}

// NewPile returns a pile for links among that many slots.
func NewPile[V any](slots int) *Pile[V] {
	return &Pile[V]{next: make([]uint32, slots), sizes: make([]uint32, slots)}
}

// FillBytes returns the memory that it takes to pile up and fill in that many links.
func FillBytes[V any](slots, links int) float64 {
	return float64(slots)*float64(8+sizeOf[page]()/pageSize) + float64(links)*float64(4+8+2*sizeOf[V]())
}

// Count announces a link.
func (p *Pile[V]) Count(owner, member core.Entity) {
	p.sizes[owner.Index()]++
	p.next[member.Index()]++
}

// Arrange makes room for the links that were counted.
func (p *Pile[V]) Arrange() {
	total := startsOf(p.next)
	p.owners, p.values = make([]uint32, total), make([]V, total)
}

// startsOf replaces each size by the sum of those before it.
func startsOf(sizes []uint32) (total uint32) {
	for i, n := range sizes {
		sizes[i] = total
		total += n
	}
	return total
}

// Add adds a link that was counted.
func (p *Pile[V]) Add(owner, member core.Entity, value V) {
	at := p.next[member.Index()]
	p.next[member.Index()]++
	p.owners[at], p.values[at] = owner.Index(), value
}

// Fill replaces the lists with the links of a pile, which it uses up. Their ends must be
// the present tenants of the slots. Of equal links, the last gives the value.
func (l *Lists[V]) Fill(p *Pile[V], slots []core.Slot) {
	l.Clear()
	total, next := len(p.owners), p.sizes
	if total > cap(l.members) {
		l.reserve(total)
	}
	members, values := l.members[:total], l.values[:total]
	startsOf(next)
	var lo uint32
	for slot, hi := range p.next {
		member := core.MakeEntity(uint32(slot), slots[slot].Generation)
		for i, owner := range p.owners[lo:hi] {
			at := next[owner]
			next[owner]++
			members[at], values[at] = member, p.values[int(lo)+i]
		}
		lo = hi
	}
	l.members, l.values = members, values
	lo = 0
	for slot, end := range next {
		if end > lo {
			list, block := l.claim(core.MakeEntity(uint32(slot), slots[slot].Generation))
			*list, *block = span{lo, l.dropRepeats(lo, end)}, span{lo, end}
			l.len += int(list.hi - lo)
		}
		lo = end
	}
}

// dropRepeats keeps the last of each run of equal members, and returns the list's new end.
func (l *Lists[V]) dropRepeats(lo, hi uint32) uint32 {
	members, values, last := l.members[lo:hi], l.values[lo:hi], 0
	for i := 1; i < len(members); i++ {
		if members[i] != members[last] {
			last++
		}
		if last != i {
			members[last], values[last] = members[i], values[i]
		}
	}
	return lo + uint32(last) + 1
}

// CountLists is Count for the links of some lists.
func (p *Pile[V]) CountLists(l *Lists[V]) {
	for owner := range l.Owners {
		for _, member := range l.Members(owner) {
			p.Count(owner, member)
		}
	}
}

// AddLists is Add for the links of some lists.
func (p *Pile[V]) AddLists(l *Lists[V]) {
	for owner := range l.Owners {
		values := l.Values(owner)
		for i, member := range l.Members(owner) {
			p.Add(owner, member, values[i])
		}
	}
}

// Reversed returns a pile of the links turned round, without their values.
func (l *Lists[V]) Reversed(slots int) *Pile[struct{}] {
	p := NewPile[struct{}](slots)
	for owner := range l.Owners {
		for _, member := range l.Members(owner) {
			p.Count(member, owner)
		}
	}
	p.Arrange()
	for owner := range l.Owners {
		for _, member := range l.Members(owner) {
			p.Add(member, owner, struct{}{})
		}
	}
	return p
}
