// Package compare finds where two Go values differ, by the rules of the
// checksum, and prints values for people to read.
package compare

import (
	"math"

	"github.com/swath-ecs/swath/internal/gotype"
)

// A Comparer walks pairs of values. It follows each pair of references once, which ends
// cycles, so what many values share is reported with the first of them alone.
//
// The two values may have different types. Their fields are then matched by name.
type Comparer struct {
	yield func(Site) bool
	path  []step

	seen   map[pair]bool
	trials int    // calls of equal in progress
	tried  []pair // what those have added to seen
}

// A pair is two references.
type pair struct {
	a, b   gotype.Value // their targets
	length int
}

// Each yields the places at which a and b differ, and reports whether yield always
// returned true. A value without a type is absent.
func (c *Comparer) Each(a, b gotype.Value, yield func(Site) bool) bool {
	c.yield, c.path = yield, c.path[:0]
	return c.walk(a, b)
}

func (c *Comparer) differ(a, b gotype.Value) bool { return c.yield(Site{a, b, c.path}) }

func (c *Comparer) descend(to step, a, b gotype.Value) bool {
	c.path = append(c.path, to)
	more := c.walk(a, b)
	c.path = c.path[:len(c.path)-1]
	return more
}

// equal compares two values without reporting them.
func (c *Comparer) equal(a, b gotype.Value) bool {
	yield, before := c.yield, len(c.tried)
	c.yield = func(Site) bool { return false }
	c.trials++
	same := c.walk(a, b)
	c.trials--
	c.yield = yield
	if !same {
		for _, p := range c.tried[before:] {
			delete(c.seen, p)
		}
	}
	if !same || c.trials == 0 {
		c.tried = c.tried[:before]
	}
	return same
}

// enter reports whether the targets of two references are yet to be compared.
func (c *Comparer) enter(a, b gotype.Value) bool {
	p := pair{a.At(a.Target()), b.At(b.Target()), a.Parts()}
	if p.a == p.b || c.seen[p] {
		return false
	}
	if c.seen == nil {
		c.seen = make(map[pair]bool)
	}
	c.seen[p] = true
	if c.trials > 0 {
		c.tried = append(c.tried, p)
	}
	return true
}

func (c *Comparer) walk(a, b gotype.Value) bool {
	switch {
	case a.Type == nil || b.Type == nil:
		return a.Type == b.Type || c.differ(a, b)
	case SameBytes(a, b, 1):
		return true
	case a.Kind == gotype.Interface || b.Kind == gotype.Interface:
		return c.interfaces(a, b)
	case a.Kind != b.Kind:
		return c.differ(a, b)
	}
	switch a.Kind {
	case gotype.Struct:
		return c.structs(a, b)
	case gotype.Array, gotype.Slice:
		return c.lists(a, b)
	case gotype.Map:
		return c.maps(a, b)
	case gotype.Pointer:
		return c.pointers(a, b)
	}
	return sameLeaf(a, b) || c.differ(a, b)
}

// sameLeaf tells 0 from -0, but not one NaN from another, since CPUs differ in their payloads.
func sameLeaf(a, b gotype.Value) bool {
	switch a.Kind {
	case gotype.Float:
		x, y := a.Float(), b.Float()
		return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
	case gotype.Int:
		return a.Int() == b.Int()
	case gotype.String:
		return a.Text() == b.Text()
	case gotype.Opaque:
		return isNil(a) == isNil(b)
	}
	return a.Bits() == b.Bits()
}

func isNil(v gotype.Value) bool { return v.Kind >= gotype.Slice && v.Target() == nil }

// held returns what an interface holds, and any other value as it is.
func held(v gotype.Value) gotype.Value {
	if v.Kind == gotype.Interface && !isNil(v) {
		return v.Inner()
	}
	return v
}

func (c *Comparer) interfaces(a, b gotype.Value) bool {
	x, y := held(a), held(b)
	switch {
	case x.Kind == gotype.Interface || y.Kind == gotype.Interface:
		return x.Kind == y.Kind || c.differ(a, b)
	case a.Go == b.Go && x.Go != y.Go:
		return c.differ(a, b)
	}
	return c.walk(x, y)
}

func (c *Comparer) pointers(a, b gotype.Value) bool {
	if isNil(a) || isNil(b) || a.IsLive() || b.IsLive() {
		return isNil(a) == isNil(b) || c.differ(a, b)
	}
	if a.IsZone() && b.IsZone() {
		nameA, aloneA := a.ZoneName()
		nameB, aloneB := b.ZoneName()
		if aloneA || aloneB {
			return aloneA == aloneB && nameA == nameB || c.differ(a, b)
		}
	}
	return !c.enter(a, b) || c.walk(a.Inner(), b.Inner())
}

func (c *Comparer) structs(a, b gotype.Value) bool {
	if a.IsTime() && b.IsTime() {
		x, y := a.WallTime(), b.WallTime()
		for i := range x.Fields {
			if !c.equal(x.Part(i), y.Part(i)) {
				return c.differ(x, y)
			}
		}
		return true
	}
	if a.Go != b.Go {
		return c.fieldsByName(a, b)
	}
	for i := range a.Fields {
		if f := &a.Fields[i]; !f.Uncounted && !c.descend(step{field: f.Name}, a.Part(i), b.Part(i)) {
			return false
		}
	}
	return true
}

func (c *Comparer) fieldsByName(a, b gotype.Value) bool {
	for i := range a.Fields {
		if f := &a.Fields[i]; matters(f) && !c.descend(step{field: f.Name}, a.Part(i), fieldOf(b, f.Name)) {
			return false
		}
	}
	for i := range b.Fields {
		f := &b.Fields[i]
		if matters(f) && fieldOf(a, f.Name).Type == nil && !c.descend(step{field: f.Name}, gotype.Value{}, b.Part(i)) {
			return false
		}
	}
	return true
}

// matters is false for a field that a snapshot or the checksum leaves out.
func matters(f *gotype.Field) bool { return f.Name != "_" && f.Size > 0 && !f.Uncounted }

func fieldOf(v gotype.Value, name string) gotype.Value {
	for i := range v.Fields {
		if v.Fields[i].Name == name {
			return v.Part(i)
		}
	}
	return gotype.Value{}
}

// stretch is how many elements are first compared as bytes.
const stretch = 256

func (c *Comparer) lists(a, b gotype.Value) bool {
	n := a.Parts()
	switch {
	case n != b.Parts():
		return c.differ(a, b)
	case n == 0, n <= stretch && SameBytes(a.Part(0), b.Part(0), n), a.Kind == gotype.Slice && !c.enter(a, b):
		return true
	}
	for lo := 0; lo < n; lo += stretch {
		hi := min(lo+stretch, n)
		if SameBytes(a.Part(lo), b.Part(lo), hi-lo) {
			continue
		}
		for i := lo; i < hi; i++ {
			if !c.descend(step{index: i}, a.Part(i), b.Part(i)) {
				return false
			}
		}
	}
	return true
}
