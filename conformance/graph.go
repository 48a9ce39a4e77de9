package conformance

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/store"
)

// A node is a part of a state whose position means nothing: an entity, an event
// or an entry of a map keyed by entities. The rest of the state is one more.
type node struct {
	class   string // nodes of different classes never match
	index   int    // in its slice, or -1
	leaves  []leaf // an entity leaf has only its sort of target: none, dead or live
	out, in []edge
	color   uint64 // the same for nodes that may match
}

// An edge is a reference, seen from one of its ends.
type edge struct {
	leaf  int // of the node that holds the reference
	other *node
}

func (n *node) String() string {
	if n.index < 0 {
		return n.class
	}
	return fmt.Sprintf("%s[%d]", n.class, n.index)
}

func (n *node) link(leaf int, to *node) {
	n.out, to.in = append(n.out, edge{leaf, to}), append(to.in, edge{leaf, n})
}

// graph returns the nodes of an addressable state.
func (m *model) graph(state reflect.Value, paths bool) []*node {
	var nodes []*node
	var add func(class string, index int, fill func(*flattener)) *node
	add = func(class string, index int, fill func(*flattener)) *node {
		n := &node{class: class, index: index}
		nodes = append(nodes, n)
		f := flattener{paths: paths, leaves: make([]leaf, 0, 8), entry: func(path string, key, value gotype.Value) {
			add(class+path, -1, func(f *flattener) {
				f.value(".key", key)
				f.value(".value", value)
			}).link(-1, n)
		}}
		fill(&f)
		n.leaves = f.leaves
		return n
	}

	lists := slices.Clone(m.events)
	labelled := map[store.Entity]*node{}
	for _, k := range m.kinds {
		lists = append(lists, k.index)
		for i, v := range field(state, k.index).Seq2() {
			n := add(k.name, int(i.Int()), func(f *flattener) { f.fields("", gotype.VariableOf(v), []int{k.id}) })
			if label := k.label(v); labelled[label] != nil {
				failf("%v and %v have the same id, %d", labelled[label], n, uint64(label))
			} else if label != 0 {
				labelled[label] = n
			}
		}
	}
	for _, index := range m.events {
		for i, v := range field(state, index).Seq2() {
			add(state.Type().Field(index).Name, int(i.Int()), func(f *flattener) { f.value("", gotype.VariableOf(v)) })
		}
	}
	add("state", -1, func(f *flattener) { f.fields("", gotype.VariableOf(state), lists) })

	for _, n := range nodes {
		n.resolve(labelled)
	}
	return nodes
}

// resolve turns labels into edges.
func (n *node) resolve(labelled map[store.Entity]*node) {
	for i, l := range n.leaves {
		if l.kind != entityLeaf {
			continue
		}
		text := "a dead entity"
		if target := labelled[store.Entity(l.bits)]; target != nil {
			text = "a living entity"
			n.link(i, target)
		} else if l.bits == 0 {
			text = "no entity"
		}
		n.leaves[i] = leaf{path: l.path, text: text}
	}
}

// A tolerance is [Suite.Tolerance].
type tolerance float64

func (t tolerance) near(a, b float64) bool {
	d := math.Abs(a - b)
	return a == b || !math.IsInf(d, 0) && d <= float64(t)*max(1, math.Abs(a), math.Abs(b))
}

func (t tolerance) sameLeaf(a, b leaf) bool {
	return a.equal(b) || t > 0 && a.isFloat() && a.kind == b.kind && t.near(a.float(), b.float())
}

// alike reports whether two nodes match, apart from where their edges lead.
func (t tolerance) alike(a, b *node) bool {
	return a.class == b.class && slices.EqualFunc(a.leaves, b.leaves, t.sameLeaf)
}

// paint gives alike nodes the same color.
func (t tolerance) paint(nodes []*node) {
	groups := t.groups(nodes)
	for _, n := range nodes {
		h := mix.String(0, n.class)
		for _, l := range n.leaves {
			if group, ok := groups[l.bits]; ok && l.isFloat() {
				l.bits = group
			}
			h = mix.String(mix.Fold(h, l.bits), l.text)
		}
		n.color = h
	}
}

// groups maps the bits of each float to those of the least that it is linked to
// by a chain of near ones. Nearness cannot be hashed, but that can.
func (t tolerance) groups(nodes []*node) map[uint64]uint64 {
	if t == 0 {
		return nil
	}
	var floats []float64
	for _, n := range nodes {
		for _, l := range n.leaves {
			if l.isFloat() {
				floats = append(floats, l.float())
			}
		}
	}
	slices.Sort(floats)
	groups := map[uint64]uint64{}
	var least uint64
	for i, x := range floats {
		if i == 0 || !t.near(floats[i-1], x) {
			least = math.Float64bits(x)
		}
		groups[math.Float64bits(x)] = least
	}
	return groups
}
