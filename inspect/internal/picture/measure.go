// Package picture samples a world's entities and lattices for drawing, in a time that does not grow with the world.
package picture

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/gotype"
)

// A Kind says what the values of a [Measure] are like.
type Kind string

// The kinds.
const (
	Integer Kind = "integer" // or a boolean, as 0 or 1
	Real    Kind = "real"
	Length  Kind = "length" // of a vector
	Angle   Kind = "angle"  // of a vector's first two parts, from -π to π
)

// A Measure is a number that can be taken from each value of a type.
type Measure struct {
	Path  string
	Kind  Kind
	parts []number
}

// A vector is two or three numbers that belong together.
type vector struct {
	path  string
	parts []number
}

// A number is a place within a value.
type number struct {
	*gotype.Type
	offset uintptr
}

// A survey finds the numbers and vectors within a type. It stops short in a large one.
type survey struct {
	numbers []Measure
	vectors []vector
}

const maxNumbers, maxElements = 64, 8

func surveyOf(t reflect.Type) (s survey) {
	s.visit("", number{gotype.Of(t), 0})
	return s
}

func (s *survey) visit(path string, at number) {
	var parts []number
	var names []string
	switch {
	case len(s.numbers) == maxNumbers || at.Size == 0:
	case at.Kind == gotype.Struct && (at.Go.PkgPath() == "time" || at.Go.PkgPath() == "sync"): // their numbers mean nothing
	case at.Kind == gotype.Float:
		s.numbers = append(s.numbers, Measure{path, Real, []number{at}})
	case at.Kind < gotype.Float:
		s.numbers = append(s.numbers, Measure{path, Integer, []number{at}})
	case at.Kind == gotype.Array:
		for i := range min(at.Len, maxElements) {
			parts, names = append(parts, number{at.Elem, at.offset + uintptr(i)*at.Elem.Size}), append(names, fmt.Sprintf("[%d]", i))
		}
	case at.Kind == gotype.Struct:
		for _, f := range at.Fields {
			if f.Name != "_" {
				parts, names = append(parts, number{f.Type, at.offset + f.Offset}), append(names, "."+f.Name)
			}
		}
	}
	if axes := axesAmong(parts, names); axes != nil {
		s.vectors = append(s.vectors, vector{path, axes})
	}
	for i, part := range parts {
		s.visit(strings.TrimPrefix(path+names[i], "."), part)
	}
}

// axesAmong returns the numbers named X, Y and perhaps Z, or else all the parts if they are two or three floats.
func axesAmong(parts []number, names []string) (axes []number) {
	for _, axis := range []string{".x", ".y", ".z"} {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, axis) })
		if i < 0 || parts[i].Kind < gotype.Int || parts[i].Kind > gotype.Float {
			break
		}
		axes = append(axes, parts[i])
	}
	switch {
	case len(axes) >= 2:
		return axes
	case len(parts) < 2 || len(parts) > 3 || slices.ContainsFunc(parts, func(n number) bool { return n.Kind != gotype.Float }):
		return nil
	}
	return parts
}

// Numbers returns the numbers and booleans that lie directly within a type.
func Numbers(t reflect.Type) []Measure { return surveyOf(t).numbers }

// measuresOf returns the angles and lengths of a type's vectors, and its numbers.
func measuresOf(t reflect.Type) (all []Measure) {
	s := surveyOf(t)
	for _, v := range s.vectors {
		prefix := strings.TrimPrefix(v.path+".", ".")
		angle, length := Measure{prefix + "angle()", Angle, v.parts[:2]}, Measure{prefix + "length()", Length, v.parts}
		if len(v.parts) == 2 {
			all = append(all, angle, length)
		} else {
			all = append(all, length, angle)
		}
	}
	return append(all, s.numbers...)
}

// Of returns the measure of one value, which must be addressable.
func (m Measure) Of(value reflect.Value) float64 {
	var parts [3]float64
	for i, n := range m.parts {
		arrayAt(value, 1).gather(parts[i:i+1], n, []int32{0})
	}
	return m.combine(parts[0], parts[1], parts[2])
}

func (m Measure) combine(x, y, z float64) float64 {
	switch m.Kind {
	case Length:
		return math.Sqrt(x*x + y*y + z*z)
	case Angle:
		return math.Atan2(y, x)
	}
	return x
}

// ID joins the name of a type, which has no spaces, and a path within it.
func ID(name, path string) string { return strings.TrimSuffix(name+" "+path, " ") }

// preferring returns a comparison that puts first the IDs with the earliest of the words in them.
func preferring(words ...string) func(a, b Choice) int {
	rank := func(c Choice) int {
		_, name, _ := strings.Cut(strings.ToLower(c.ID), ".")
		return slices.IndexFunc(append(words, ""), func(word string) bool { return strings.Contains(name, word) })
	}
	return func(a, b Choice) int { return cmp.Compare(rank(a), rank(b)) }
}
