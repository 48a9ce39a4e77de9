package vectorize

import (
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// A layout says how the rows of one parameter move between memory and lanes.
type layout struct {
	root          *ir.Root
	unit          vec.Type     // rows are transposed in lanes of this size
	written       map[int]bool // by offset
	stored        []int        // the cells at those offsets
	loads, stores []window
}

// A window is the bytes of each row that move together. It is the whole row,
// or 1, 2, 4, 8 or 16 bytes of it.
type window struct{ offset, size int }

func (w window) holds(offset int) bool { return w.offset <= offset && offset < w.offset+w.size }

func (v *vectorizer) findLayouts() {
	v.layouts = make(map[*ir.Root]*layout)
	for _, root := range v.kernel.Params {
		v.layouts[root] = &layout{root: root, written: make(map[int]bool)}
	}
	for s := range ir.Walk(v.kernel.Body) {
		if store, ok := s.(*ir.Store); ok && store.Place.Root.Role == ir.Row {
			for _, choice := range store.Place.Choices() {
				v.layouts[choice.Root].written[choice.Offset()] = true
			}
		}
	}
	read, written := v.touched(v.kernel.Body)
	for _, root := range v.kernel.Params {
		l := v.layouts[root]
		var used, stored []int
		for _, number := range slices.Concat(written, read) {
			if c := v.cells.all[number]; c.root == root && !slices.Contains(used, c.offset) {
				used, l.unit = append(used, c.offset), max(l.unit, laneOf(c.typ).Int())
				if l.written[c.offset] {
					stored, l.stored = append(stored, c.offset), append(l.stored, number)
				}
			}
		}
		l.loads, l.stores = l.cover(used, nil), l.cover(stored, opaqueBytes(root.Shape))
	}
}

// cover returns windows for the scalars at some offsets, and none of the bytes to avoid.
func (l *layout) cover(offsets []int, avoid []bool) (windows []window) {
	size, unit := l.root.Shape.Size, l.unit.Size()
	if len(offsets) == 0 {
		return nil
	}
	// Transposing whole rows costs more for each field the longer they are.
	if fields := size / unit; size%unit == 0 && avoid == nil && (fields <= 8 || fields <= 16 && 2*len(offsets) >= fields) {
		return []window{{0, size}}
	}
	slices.Sort(offsets)
	for len(offsets) > 0 {
		w := window{offsets[0] / unit * unit, unit}
		if rest := size - w.offset; rest < unit {
			w.offset = offsets[0] / 2 * 2
			w.size = min(size-w.offset, 2)
		}
		for wider := 2 * unit; wider <= 16 && w.offset+wider <= size; wider *= 2 {
			upper := window{w.offset + wider/2, wider / 2}
			if slices.ContainsFunc(offsets, upper.holds) && (avoid == nil || !slices.Contains(avoid[w.offset:w.offset+wider], true)) {
				w.size = wider
			}
		}
		windows, offsets = append(windows, w), slices.DeleteFunc(offsets, w.holds)
	}
	return windows
}

// opaqueBytes marks the bytes of strings, pointers and the like, or is nil if there are none.
func opaqueBytes(shape *ir.Shape) []bool {
	if !shape.HasOpaque {
		return nil
	}
	marks := slices.Repeat([]bool{shape.Parts() == 0}, shape.Size)
	for i := range shape.Parts() {
		at := ir.Place{Root: &ir.Root{Shape: shape}}.At(i)
		copy(marks[at.Offset():], opaqueBytes(at.Shape()))
	}
	return marks
}
