package conformance

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// maxLines is the most differences in one failure.
const maxLines = 8

// diff returns how got differs from want, a line for each difference, or nothing
// if they are equal up to renaming. Entities are named by their place in want.
func (k *kit[S, A]) diff(got, want S, t tolerance) string {
	graphs := func(paths bool) (g, w []*node) {
		g, w = k.model.graph(reflect.ValueOf(&got).Elem(), paths), k.model.graph(reflect.ValueOf(&want).Elem(), paths)
		t.paint(slices.Concat(g, w))
		return g, w
	}
	if t.match(graphs(false)) {
		return ""
	}
	lines := t.explain(graphs(true))
	if n := len(lines) - maxLines; n > 0 {
		lines = append(lines[:maxLines], fmt.Sprintf("and %d more", n))
	}
	return "\n\t" + strings.Join(lines, "\n\t")
}

// explain lists the differences under a likely pairing of the nodes.
func (t tolerance) explain(got, want []*node) (lines []string) {
	partner := t.pair(got, want)
	for _, w := range want {
		if g := partner[w]; g == nil {
			lines = append(lines, fmt.Sprintf("%v: missing, want %s", w, showLeaves(w.leaves)))
		} else {
			for _, d := range t.differences(g.leaves, w.leaves) {
				lines = append(lines, fmt.Sprintf("%v%s: got %v, want %v", w, d[1].path, d[0], d[1]))
			}
		}
	}
	for _, g := range got {
		if partner[g] == nil {
			lines = append(lines, fmt.Sprintf("%s: unexpected %s", g.class, showLeaves(g.leaves)))
		}
	}
	// Look-alikes may be paired the wrong way round, so references are blamed
	// only when nothing else is.
	if lines != nil {
		return lines
	}
	for _, w := range want {
		for i, e := range w.out {
			target := partner[partner[w].out[i].other]
			if target == e.other {
				continue
			}
			if e.leaf < 0 {
				lines = append(lines, fmt.Sprintf("%v: got %s in %v, want it in %v", w, showLeaves(w.leaves), target, e.other))
			} else {
				lines = append(lines, fmt.Sprintf("%v%s: got %v, want %v", w, w.leaves[e.leaf].path, target, e.other))
			}
		}
	}
	return lines
}

// pair finds partners, both ways round: first among nodes that are alike down to
// their neighbours, then among the alike, then by the fewest differences.
func (t tolerance) pair(got, want []*node) map[*node]*node {
	partner := map[*node]*node{}
	pass := func(cost func(g, w *node) (int, bool)) {
		for _, w := range want {
			var best *node
			least := 0
			for _, g := range got {
				if partner[w] != nil || partner[g] != nil || g.class != w.class {
					continue
				}
				if c, ok := cost(g, w); ok && (best == nil || c < least || c == least && g.index == w.index) {
					best, least = g, c
				}
			}
			if best != nil {
				partner[w], partner[best] = best, w
			}
		}
	}
	refine(slices.Concat(got, want))
	pass(func(g, w *node) (int, bool) { return 0, g.color == w.color && t.alike(g, w) })
	pass(func(g, w *node) (int, bool) { return 0, t.alike(g, w) })
	pass(func(g, w *node) (int, bool) { return len(t.differences(g.leaves, w.leaves)), true })
	return partner
}

// differences returns the pairs of leaves that differ. Where the shapes do, it
// passes over what lies inside.
func (t tolerance) differences(got, want []leaf) (pairs [][2]leaf) {
	for len(got) > 0 && len(want) > 0 {
		g, w := got[0], want[0]
		if got, want = got[1:], want[1:]; t.sameLeaf(g, w) {
			continue
		}
		pairs = append(pairs, [2]leaf{g, w})
		got, want = skip(got, g.path), skip(want, w.path)
	}
	return pairs
}

// skip drops the first leaves for as long as they are at or under path.
func skip(leaves []leaf, path string) []leaf {
	for ; len(leaves) > 0; leaves = leaves[1:] {
		if rest, ok := strings.CutPrefix(leaves[0].path, path); !ok || rest != "" && rest[0] != '.' && rest[0] != '[' {
			break
		}
	}
	return leaves
}
