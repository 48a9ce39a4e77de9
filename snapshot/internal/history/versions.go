package history

import "github.com/swath-ecs/swath/internal/core"

// versions keeps an array as it was at each checkpoint of a ring, and stores a
// block anew only when it has changed.
//
// There are as many mirrors of the array as checkpoints. Each new version of a
// block goes to the mirror after that of the last one, which no checkpoint can
// still need. So nothing is counted or freed, and two checkpoints name the same
// mirror exactly when they share the version.
type versions struct {
	layout   *core.Layout
	mirrors  []core.Array
	mirrorOf [][]uint16 // by position in the ring, then block
}

// MaxDepth is the most checkpoints that a history can hold.
const MaxDepth = 1 << 16

func newVersions(layout *core.Layout, depth int) versions {
	return versions{layout, make([]core.Array, depth), make([][]uint16, depth)}
}

// begin makes the checkpoint at a position share every block with the previous
// one. If the mirrors are shorter than rows, they grow to capacity.
func (v *versions) begin(at, previous, rows, capacity int) {
	if rows > v.mirrors[0].Len() {
		capacity = max(capacity, rows+rows/4)
		blocks := core.BlocksIn(capacity)
		for i, old := range v.mirrors {
			v.mirrors[i] = v.layout.NewArray(capacity)
			v.layout.CopyArray(v.mirrors[i], old)
			v.mirrorOf[i] = append(v.mirrorOf[i], make([]uint16, blocks-len(v.mirrorOf[i]))...)
		}
	}
	copy(v.mirrorOf[at], v.mirrorOf[previous])
}

// blockOf returns the rows of a block that an array of that length has.
func blockOf(block, length int) (lo, hi int) {
	return min(block*core.BlockRows, length), min((block+1)*core.BlockRows, length)
}

// store gives a checkpoint its own copy of a block of src.
func (v *versions) store(at, block int, src core.Array) {
	mirror := &v.mirrorOf[at][block]
	if *mirror++; int(*mirror) == len(v.mirrors) {
		*mirror = 0
	}
	lo, hi := blockOf(block, src.Len())
	v.layout.CopyArray(v.mirrors[*mirror].Slice(lo, hi), src.Slice(lo, hi))
}

// block returns a block as it was at a checkpoint, when the array had that length.
func (v *versions) block(at, block, length int) core.Array {
	lo, hi := blockOf(block, length)
	if lo == hi {
		return core.Array{}
	}
	return v.mirrors[v.mirrorOf[at][block]].Slice(lo, hi)
}

// load copies a block of a checkpoint to dst, which has the length of that
// time, and returns the copy.
func (v *versions) load(at, block int, dst core.Array) core.Array {
	part := dst.Slice(blockOf(block, dst.Len()))
	v.layout.CopyArray(part, v.block(at, block, dst.Len()))
	return part
}

// differs reports whether two checkpoints have different versions of a block.
func (v *versions) differs(a, b, block int) bool { return v.mirrorOf[a][block] != v.mirrorOf[b][block] }
