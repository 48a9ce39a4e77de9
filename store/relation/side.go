package relation

import (
	"slices"

	"github.com/swath-ecs/swath/internal/adjacency"
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/internal/ordered"
)

// A side is one direction of a many-to-many relation: the partners of each entity, in order.
//
// A change to a list moves up to all of it. So an entity with very many partners
// has them in crowds instead, until it has none.
type side struct {
	lists  adjacency.Lists[struct{}]
	crowds ordered.Map[store.Entity]
}

const longestList = 2048

func (s *side) crowded(e store.Entity) bool { return s.crowds.Len() > 0 && s.crowds.Count(e) > 0 }

func (s *side) add(e, partner store.Entity) bool {
	if s.crowded(e) {
		return s.crowds.Add(e, partner)
	}
	_, was := s.lists.Put(e, partner, struct{}{})
	if list := s.lists.Members(e); len(list) > longestList {
		for range list {
			first := s.lists.Members(e)[0]
			s.crowds.Add(e, first)
			s.lists.Remove(e, first)
		}
	}
	return !was
}

func (s *side) remove(e, partner store.Entity) bool {
	if s.crowded(e) {
		return s.crowds.Remove(e, partner)
	}
	_, was := s.lists.Remove(e, partner)
	return was
}

func (s *side) has(e, partner store.Entity) bool {
	_, found := s.lists.Get(e, partner)
	return found || s.crowds.Len() > 0 && s.crowds.Has(e, partner)
}

func (s *side) count(e store.Entity) int {
	if s.crowded(e) {
		return s.crowds.Count(e)
	}
	return len(s.lists.Members(e))
}

// After returns the first partner of e that follows last, or zero. Every entity follows zero.
func (s *side) After(e, last store.Entity) store.Entity {
	if s.crowded(e) {
		return s.crowds.After(e, last)
	}
	if rest := s.listAfter(e, last); len(rest) > 0 {
		return rest[0]
	}
	return 0
}

func (s *side) listAfter(e, last store.Entity) []store.Entity {
	list := s.lists.Members(e)
	if last == 0 {
		return list
	}
	i, _ := adjacency.Search(list, last)
	if i < len(list) && list[i].Index() == last.Index() && list[i] <= last {
		i++
	}
	return list[i:]
}

// walk yields the partners of e. After a change it goes on after the last one.
func (s *side) walk(e store.Entity, yield func(store.Entity) bool) {
	var last store.Entity
	for changed := true; changed; {
		if s.crowded(e) {
			// The walk of a crowd ends with it, though the loop may have given e a new list.
			more, version := true, s.lists.Version()
			s.crowds.WalkAfter(e, last, func(partner store.Entity) bool {
				last, more = partner, yield(partner)
				return more
			})
			changed = more && s.lists.Version() != version && !s.crowded(e)
			continue
		}
		version := s.lists.Version()
		changed = false
		for _, last = range s.listAfter(e, last) {
			if !yield(last) {
				return
			}
			if changed = s.lists.Version() != version; changed {
				break
			}
		}
	}
}

// owners returns in order the entities that have partners.
func (s *side) owners() []store.Entity {
	owners := slices.AppendSeq(slices.Collect(s.lists.Owners), s.crowds.Keys)
	slices.SortFunc(owners, core.CompareEntities)
	return owners
}

func (s *side) clear() {
	s.lists.Clear()
	s.crowds.Clear()
}

func (s *side) bytes() (used, reserved int64) {
	used, reserved = s.lists.Bytes()
	crowdsUsed, crowdsReserved := s.crowds.Bytes()
	return used + crowdsUsed, reserved + crowdsReserved
}
