package vectorize

import (
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// A gather reads memory once for each lane and field. Where several fields of a table's
// element are wanted, it is faster to read a piece of it for each lane, and to transpose those.

const smallestPiece = 16

// pieceAround returns the bytes of an element to read for a place in it, if pieces are worth it.
func (v *vectorizer) pieceAround(p ir.Place) (w window, ok bool) {
	if !inElement(p) {
		return w, false
	}
	unit, size := p.Shape().Type.Size(), p.Path[0].From.Elem.Size
	if unit < 4 || size < smallestPiece || size%unit != 0 {
		return w, false
	}
	w.size = smallestPiece
	if wide := 4 * unit; wide <= size && wide < v.Bytes {
		w.size = wide
	}
	w.offset = min(p.Offset()/w.size*w.size, size-w.size)
	return w, len(v.offsetsRead(p)) > 1
}

// inElement reports whether a place is in a table, and has no other index than its element's.
func inElement(p ir.Place) bool {
	return p.Root != nil && p.Root.Role == ir.Table && len(p.Indexes()) == 1 && p.Path[0].Index != nil
}

// offsetsRead returns where the kernel reads in the element that holds p.
func (v *vectorizer) offsetsRead(p ir.Place) (offsets []int) {
	for s := range ir.Walk(v.kernel.Body) {
		load, ok := s.(*ir.Value)
		if !ok || load.Op != ir.Load || load.Place.Root != p.Root || !inElement(load.Place) {
			continue
		}
		if q := load.Place; unwidened(q.Path[0].Index) == unwidened(p.Path[0].Index) && !slices.Contains(offsets, q.Offset()) {
			offsets = append(offsets, q.Offset())
		}
	}
	return offsets
}

// gatherPieces reads a place from the elements at some offsets. The fields of one piece share the loads.
func (v *vectorizer) gatherPieces(p ir.Place, w window, offsets value) value {
	t := p.Shape().Type
	lane, partsPerWay := laneOf(t).Int(), t.Size()/4
	return v.build(t, false, func(part int) vec.Reg {
		stash := v.Emit(vec.Vector, vec.Instr{Op: vec.Stash, A: offsets.part(part / partsPerWay)})
		packed := vec.Each(w.size/t.Size(), func(i int) vec.Reg {
			first := part%partsPerWay*v.Lanes(lane) + i*v.Bytes/w.size
			return v.Emit(vec.Vector, vec.Instr{Op: vec.GatherPieces, A: stash, Param: v.params[p.Root], Imm: int64(w.offset), Size: w.size, Stride: first})
		})
		return v.Unpack(lane, packed, (p.Offset()-w.offset)/t.Size())
	})
}
