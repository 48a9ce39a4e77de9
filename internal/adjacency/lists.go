// Package adjacency keeps a sorted list of entities for each entity, with a value
// beside each member. It is the storage of graphs and many-to-many relations.
//
// Reads change nothing, so they may run at once.
package adjacency

import (
	"reflect"

	"github.com/swath-ecs/swath/internal/core"
)

// Lists holds the lists, each in order of entity index. The zero Lists is empty.
//
// A slot has one list at a time, so an entity's must be emptied before its successor gets one.
type Lists[V any] struct {
	pages   []*page       // by slot; nil where no slot has had a list
	members []core.Entity // the blocks of all lists
	values  []V           // beside members
	free    [32]uint32    // by the logarithm of its size, a free block's place + 1; see blocks.go
	len     int
	version uint64
}

// pageSize keeps a few links among many entities from costing a span for each.
const pageSize = 512

// A page locates the lists of some slots. The spans lie together, since a step reads nothing else.
type page struct {
	spans       [pageSize]span
	blocks      [pageSize]span   // the room of each list, which contains its span
	generations [pageSize]uint32 // of the owners
}

type span struct{ lo, hi uint32 }

// Len returns the number of members of all lists.
func (l *Lists[V]) Len() int { return l.len }

// Version returns a number that changes whenever a member comes or goes.
func (l *Lists[V]) Version() uint64 { return l.version }

// Span returns where owner's list is in the slices of [Lists.Arrays].
func (l *Lists[V]) Span(owner core.Entity) (lo, hi uint32) {
	if p, i := l.pageOf(owner), owner%pageSize; p != nil && p.generations[i] == owner.Generation() {
		return p.spans[i].lo, p.spans[i].hi
	}
	return 0, 0
}

// SpanOfLiving is Span for an entity that is known to be alive.
func (l *Lists[V]) SpanOfLiving(owner core.Entity) (lo, hi uint32) {
	if p := l.pageOf(owner); p != nil {
		return p.spans[owner%pageSize].lo, p.spans[owner%pageSize].hi
	}
	return 0, 0
}

func (l *Lists[V]) pageOf(owner core.Entity) *page {
	if i := uint(uint32(owner) / pageSize); i < uint(len(l.pages)) {
		return l.pages[i]
	}
	return nil
}

// Arrays returns the memory of all lists.
func (l *Lists[V]) Arrays() ([]core.Entity, []V) { return l.members, l.values }

// Members returns owner's list.
func (l *Lists[V]) Members(owner core.Entity) []core.Entity {
	lo, hi := l.Span(owner)
	return l.members[lo:hi:hi]
}

// Values returns the values beside owner's list.
func (l *Lists[V]) Values(owner core.Entity) []V {
	lo, hi := l.Span(owner)
	return l.values[lo:hi:hi]
}

// Owners yields in order the entities whose lists are not empty.
func (l *Lists[V]) Owners(yield func(core.Entity) bool) {
	for n, p := range l.pages {
		for i := 0; p != nil && i < pageSize; i++ {
			if p.spans[i].hi > p.spans[i].lo && !yield(core.MakeEntity(uint32(n*pageSize+i), p.generations[i])) {
				return
			}
		}
	}
}

// Search returns the place that e has in a list, or would have.
func Search(list []core.Entity, e core.Entity) (i int, found bool) {
	// A short list is counted through, since halving it would mispredict at every turn.
	const short = 16
	lo, hi := 0, len(list)
	for hi-lo > short {
		if mid := int(uint(lo+hi) / 2); list[mid].Index() < e.Index() {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	i = lo
	for _, member := range list[lo:hi] {
		i += int((uint64(member.Index()) - uint64(e.Index())) >> 63)
	}
	return i, i < len(list) && list[i] == e
}

// Get returns the value of e in owner's list, and whether it is there.
func (l *Lists[V]) Get(owner, e core.Entity) (value V, found bool) {
	lo, hi := l.Span(owner)
	i, found := Search(l.members[lo:hi], e)
	if found {
		value = l.values[int(lo)+i]
	}
	return value, found
}

// claim makes the list of owner's slot its own, and returns where that and its block are.
func (l *Lists[V]) claim(owner core.Entity) (list, block *span) {
	n, i := int(owner.Index()/pageSize), owner%pageSize
	if n >= len(l.pages) {
		l.pages = append(l.pages, make([]*page, n+1-len(l.pages))...)
	}
	if l.pages[n] == nil {
		l.pages[n] = new(page)
	}
	p := l.pages[n]
	p.generations[i] = owner.Generation()
	return &p.spans[i], &p.blocks[i]
}

// Prefetch starts to load what a change to owner's list will need.
func (l *Lists[V]) Prefetch(owner core.Entity) {
	if p, i := l.pageOf(owner), owner%pageSize; p != nil {
		core.Prefetch([]*uint32{&p.generations[i], &p.blocks[i].lo, &p.spans[i].lo})
	}
}

// PrefetchMembers follows Prefetch, since it needs to know where the list is.
func (l *Lists[V]) PrefetchMembers(owner core.Entity) {
	if lo, hi := l.SpanOfLiving(owner); lo < hi {
		core.Prefetch([]*core.Entity{&l.members[lo], &l.members[hi-1]})
	}
}

// Put gives e a value in owner's list. It returns the old one, if e was there.
func (l *Lists[V]) Put(owner, e core.Entity, value V) (old V, was bool) {
	list, block := l.claim(owner)
	i, was := Search(l.members[list.lo:list.hi], e)
	if was {
		old = l.values[int(list.lo)+i]
	} else {
		l.open(list, block, uint32(i))
	}
	at := int(list.lo) + i
	l.members[at], l.values[at] = e, value
	return old, was
}

// open makes a gap before member i.
func (l *Lists[V]) open(list, block *span, i uint32) {
	l.len++
	l.version++
	if list.lo > block.lo && i <= (list.hi-list.lo)/2 {
		l.move(list.lo-1, list.lo, list.lo+i)
		list.lo--
		return
	}
	if list.hi == block.hi {
		l.rehouse(list, block)
	}
	l.move(list.lo+i+1, list.lo+i, list.hi)
	list.hi++
}

// Remove takes e from owner's list. It returns its value, if it was there.
func (l *Lists[V]) Remove(owner, e core.Entity) (old V, was bool) {
	lo, hi := l.Span(owner)
	i, was := Search(l.members[lo:hi], e)
	if !was {
		return old, false
	}
	list, block := l.claim(owner)
	at := lo + uint32(i)
	old = l.values[at]
	// Moving the shorter side lets a long list be emptied from either end.
	if at-lo < hi-at-1 {
		l.move(lo+1, lo, at)
		list.lo++
	} else {
		l.move(at, at+1, hi)
		list.hi--
	}
	if list.lo == list.hi {
		l.release(*block)
		*list, *block = span{}, span{}
	}
	l.len--
	l.version++
	return old, true
}

func (l *Lists[V]) move(to, lo, hi uint32) {
	if lo < hi {
		copy(l.members[to:], l.members[lo:hi])
		copy(l.values[to:], l.values[lo:hi])
	}
}

// Clear empties all lists, and keeps their memory.
func (l *Lists[V]) Clear() {
	for _, p := range l.pages {
		if p != nil {
			*p = page{}
		}
	}
	*l = Lists[V]{pages: l.pages, members: l.members[:0], values: l.values[:0], version: l.version + 1}
}

// Bytes returns the memory that the lists use, and that is reserved for them.
func (l *Lists[V]) Bytes() (used, reserved int64) {
	const handleSize = 8
	for _, p := range l.pages {
		if p != nil {
			reserved += sizeOf[page]()
		}
	}
	if l.len > 0 {
		used = reserved + int64(l.len)*(handleSize+sizeOf[V]())
	}
	return used, reserved + int64(cap(l.members))*handleSize + int64(cap(l.values))*sizeOf[V]()
}

func sizeOf[T any]() int64 { return int64(reflect.TypeFor[T]().Size()) }
