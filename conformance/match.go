package conformance

import (
	"slices"

	"github.com/swath-ecs/swath/internal/mix"
)

// match reports whether the painted nodes of as and bs pair off, so that paired
// nodes are alike and their edges lead to paired nodes.
//
// That is graph isomorphism. Colors are refined until they tell apart all that
// neighbours can; nodes with a color of their own are then paired and set aside,
// and the rest falls into pieces that are matched one by one. Only a piece that
// is connected and symmetric, such as a ring, needs a guess.
func (t tolerance) match(as, bs []*node) bool {
	if len(as) != len(bs) {
		return false
	}
	if len(as) == 1 && len(as[0].out) == 0 {
		return as[0].color == bs[0].color && t.alike(as[0], bs[0])
	}
	all := slices.Concat(as, bs)
	defer restore(all, colors(all))
	refine(all)

	var restA, restB []*node
	classesA, classesB := byColor(as), byColor(bs)
	for _, a := range as {
		switch candidates := classesB[a.color]; {
		case len(candidates) != len(classesA[a.color]):
			return false
		case len(candidates) > 1:
			restA = append(restA, a)
		case !t.alike(a, candidates[0]):
			return false
		}
	}
	for _, b := range bs {
		if len(classesB[b.color]) > 1 {
			restB = append(restB, b)
		}
	}
	piecesA, piecesB := pieces(restA), pieces(restB)
	if len(piecesA) != 1 || len(restA) < len(as) {
		return t.matchPieces(piecesA, piecesB)
	}
	a := as[0]
	return len(piecesB) == 1 && slices.ContainsFunc(classesB[a.color], func(b *node) bool {
		guess := []*node{a, b}
		defer restore(guess, colors(guess))
		a.color = mix.Hash(a.color + 1)
		b.color = a.color
		return t.alike(a, b) && t.match(as, bs)
	})
}

// matchPieces pairs off the pieces by augmenting paths, since under a tolerance
// the first partner that fits may be the only one for another.
func (t tolerance) matchPieces(as, bs [][]*node) bool {
	candidates := map[uint64][]int{}
	for j, b := range bs {
		candidates[colorOf(b)] = append(candidates[colorOf(b)], j)
	}
	partner, seen := map[int]int{}, map[int]bool{} // by index in bs
	var place func(i int) bool
	place = func(i int) bool {
		for _, wantTaken := range []bool{false, true} {
			for _, j := range candidates[colorOf(as[i])] {
				other, taken := partner[j]
				if taken != wantTaken || seen[j] || !t.match(as[i], bs[j]) {
					continue
				}
				if seen[j] = true; !taken || place(other) {
					partner[j] = i
					return true
				}
			}
		}
		return false
	}
	for i := range as {
		if clear(seen); !place(i) {
			return false
		}
	}
	return len(as) == len(bs)
}

// refine folds the colors of neighbours among the nodes into each node's own,
// until that splits no more of them. Other neighbours have been accounted for.
func refine(nodes []*node) {
	inside := make(map[*node]bool, len(nodes))
	for _, n := range nodes {
		inside[n] = true
	}
	sum := func(edges []edge) (h uint64) {
		for _, e := range edges {
			if inside[e.other] {
				h += mix.Fold(e.other.color, uint64(e.leaf))
			}
		}
		return h
	}
	next, distinct := make([]uint64, len(nodes)), map[uint64]bool{}
	for before := -1; len(distinct) > before; {
		before = len(distinct)
		clear(distinct)
		for i, n := range nodes {
			next[i] = mix.Fold(mix.Fold(n.color, sum(n.out)), sum(n.in))
			distinct[next[i]] = true
		}
		restore(nodes, next)
	}
}

// pieces splits the nodes into groups that no edge among them joins.
func pieces(nodes []*node) (groups [][]*node) {
	waiting := make(map[*node]bool, len(nodes))
	for _, n := range nodes {
		waiting[n] = true
	}
	for _, n := range nodes {
		if !waiting[n] {
			continue
		}
		waiting[n] = false
		group := []*node{n}
		for i := 0; i < len(group); i++ {
			for _, e := range slices.Concat(group[i].out, group[i].in) {
				if waiting[e.other] {
					waiting[e.other] = false
					group = append(group, e.other)
				}
			}
		}
		groups = append(groups, group)
	}
	return groups
}

func byColor(nodes []*node) map[uint64][]*node {
	classes := map[uint64][]*node{}
	for _, n := range nodes {
		classes[n.color] = append(classes[n.color], n)
	}
	return classes
}

func colorOf(piece []*node) (sum uint64) {
	for _, n := range piece {
		sum += n.color
	}
	return sum
}

func colors(nodes []*node) []uint64 {
	saved := make([]uint64, len(nodes))
	for i, n := range nodes {
		saved[i] = n.color
	}
	return saved
}

func restore(nodes []*node, colors []uint64) {
	for i, n := range nodes {
		n.color = colors[i]
	}
}
