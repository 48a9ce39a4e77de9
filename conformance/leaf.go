package conformance

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/store"
)

// A leaf is one scalar of a value, or a fact about its shape.
type leaf struct {
	path string // empty unless the flattener is asked for paths
	kind leafKind
	bits uint64
	text string
}

type leafKind uint8

const (
	wordLeaf leafKind = iota
	stringLeaf
	intLeaf
	uintLeaf
	lengthLeaf
	float32Leaf
	float64Leaf
	entityLeaf
)

func (l leaf) isFloat() bool  { return l.kind == float32Leaf || l.kind == float64Leaf }
func (l leaf) float() float64 { return math.Float64frombits(l.bits) }

func (l leaf) equal(m leaf) bool { return l.kind == m.kind && l.bits == m.bits && l.text == m.text }

func (l leaf) String() string {
	switch l.kind {
	case wordLeaf:
		return l.text
	case stringLeaf:
		return strconv.Quote(l.text)
	case intLeaf:
		return fmt.Sprint(int64(l.bits))
	case lengthLeaf:
		return fmt.Sprint("length ", l.bits)
	case float32Leaf:
		return fmt.Sprint(float32(l.float()))
	case float64Leaf:
		return fmt.Sprint(l.float())
	case entityLeaf:
		if e := store.Entity(l.bits); e.Generation() != 0 {
			return e.String()
		}
	}
	return fmt.Sprint(l.bits)
}

// A flattener turns addressable values into leaves. Two values of one type are
// equal just if their leaves are.
type flattener struct {
	leaves []leaf
	paths  bool
	// entry, unless nil, takes each entry of a map whose keys hold entities, as
	// their order depends on the labels.
	entry    func(path string, key, value gotype.Value)
	pointers []gotype.Value // their targets, while they are being followed
}

func (f *flattener) add(path string, kind leafKind, bits uint64, text string) {
	f.leaves = append(f.leaves, leaf{path, kind, bits, text})
}

func (f *flattener) addFloat(path string, x float64, single bool) {
	kind := float64Leaf
	if single {
		kind = float32Leaf
	}
	if math.IsNaN(x) {
		x = math.NaN()
	}
	f.add(path, kind, math.Float64bits(x), "")
}

func (f *flattener) value(path string, v gotype.Value) {
	switch kind := v.Kind; {
	case kind == gotype.Float:
		f.addFloat(path, v.Float(), v.Size == 4)
	case kind == gotype.Int:
		f.add(path, intLeaf, uint64(v.Int()), "")
	case kind == gotype.Entity:
		f.add(path, entityLeaf, v.Bits(), "")
	case kind == gotype.Uint:
		f.add(path, uintLeaf, v.Bits(), "")
	case kind == gotype.Bool:
		f.add(path, wordLeaf, 0, strconv.FormatBool(v.Bits() != 0))
	case kind == gotype.String:
		f.add(path, stringLeaf, 0, v.Text())
	case v.IsTime():
		f.fields(path, v.WallTime(), nil)
	case kind == gotype.Struct:
		f.fields(path, v, nil)
	case kind == gotype.Slice, kind == gotype.Array:
		f.elements(path, v)
	case kind == gotype.Map:
		f.entries(path, v)
	case v.Target() == nil:
		f.add(path, wordLeaf, 0, "nil")
	case kind == gotype.Interface:
		f.add(path, wordLeaf, 0, v.Inner().Go.String())
		f.value(path, v.Inner())
	case v.IsZone():
		f.zone(path, v)
	case kind == gotype.Pointer && !v.IsLive():
		f.follow(path, v.Inner())
	default:
		f.add(path, wordLeaf, 0, "present")
	}
}

// fields adds those of a struct, except the ones at the given indexes.
func (f *flattener) fields(path string, v gotype.Value, except []int) {
	for i := range v.Parts() {
		if slices.Contains(except, i) || v.Fields[i].Uncounted {
			continue
		}
		name := ""
		if f.paths {
			name = path + "." + v.Fields[i].Name
		}
		f.value(name, v.Part(i))
	}
}

func (f *flattener) elements(path string, v gotype.Value) {
	if v.Kind == gotype.Slice {
		f.add(path, lengthLeaf, uint64(v.Parts()), "")
	}
	for i := range v.Parts() {
		name := ""
		if f.paths {
			name = fmt.Sprintf("%s[%d]", path, i)
		}
		f.value(name, v.Part(i))
	}
}

func (f *flattener) entries(path string, v gotype.Value) {
	type entry struct {
		key   string
		value gotype.Value
	}
	var entries []entry
	f.add(path, lengthLeaf, uint64(v.Parts()), "")
	for key, value := range v.Entries {
		var k flattener
		k.value("", key)
		if f.entry != nil && slices.ContainsFunc(k.leaves, func(l leaf) bool { return l.kind == entityLeaf }) {
			// Without paths, its position tells this map from others in the value.
			f.entry(cmp.Or(path, fmt.Sprint(len(f.leaves))), key, value)
		} else {
			entries = append(entries, entry{fmt.Sprint(k.leaves), value})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	for _, e := range entries {
		f.add(path, wordLeaf, 0, "key "+e.key)
		f.value(path+e.key, e.value)
	}
}

func (f *flattener) zone(path string, v gotype.Value) {
	if name, alone := v.ZoneName(); alone {
		f.add(path, wordLeaf, 0, name)
	} else {
		f.follow(path, v.Inner())
	}
}

func (f *flattener) follow(path string, target gotype.Value) {
	if i := slices.Index(f.pointers, target); i >= 0 {
		f.add(path, wordLeaf, uint64(i), "a cycle")
		return
	}
	f.add(path, wordLeaf, 0, "present")
	f.pointers = append(f.pointers, target)
	f.value(path, target)
	f.pointers = f.pointers[:len(f.pointers)-1]
}

// show prints a value on one line, with what its pointers point to.
func show[T any](v T) string {
	f := flattener{paths: true}
	f.value("", gotype.VariableOf(reflect.ValueOf(&v).Elem()))
	return showLeaves(f.leaves)
}

func showLeaves(leaves []leaf) string {
	var parts []string
	for i, l := range leaves {
		// What follows a pointer or slice shows that there is one.
		shape := l.kind == lengthLeaf || l.kind == wordLeaf && l.text == "present"
		if shape && i+1 < len(leaves) && strings.HasPrefix(leaves[i+1].path, l.path) {
			continue
		}
		if l.path == "" {
			parts = append(parts, l.String())
		} else {
			parts = append(parts, strings.TrimPrefix(l.path, ".")+": "+l.String())
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
