package spatial

import "github.com/swath-ecs/swath/kernels"

// A frontier is a heap of the nodes of a pointTree that a search has yet to visit, the nearest
// on top. Each is given by its bound, whose Slot is the node.
type frontier[F kernels.Float] []Neighbor[F]

const maxFrontier = 256

// visitNearestFirst is visit for a search with a filter. Going depth first, that could test
// half of all points in vain before it crossed to those next door that pass.
func (d *descent[F]) visitNearestFirst(best shortlist[F], keep filter[F]) shortlist[F] {
	var room [maxFrontier]Neighbor[F]
	waiting := frontier[F](room[:0]).push(Neighbor[F]{Slot: 1})
	for len(waiting) > 0 && d.mayImprove(best, &waiting[0]) {
		node := int(waiting[0].Slot)
		waiting = waiting.pop()
		if node >= 1<<d.grid.tree.depth || len(waiting)+2 > maxFrontier {
			best = d.visit(best, node, keep)
			continue
		}
		for _, bound := range d.boundsBelow(node) {
			if d.mayImprove(best, &bound) {
				waiting = waiting.push(bound)
			}
		}
	}
	return best
}

// push needs room.
func (f frontier[F]) push(n Neighbor[F]) frontier[F] {
	i := len(f)
	f = f[:i+1]
	for ; i > 0 && nearer(n, f[(i-1)/2]); i = (i - 1) / 2 {
		f[i] = f[(i-1)/2]
	}
	f[i] = n
	return f
}

// pop drops the top.
func (f frontier[F]) pop() frontier[F] {
	i, end := 0, len(f)-1
	for child := 1; child < end; i, child = child, 2*child+1 {
		if child+1 < end && nearer(f[child+1], f[child]) {
			child++
		}
		if !nearer(f[child], f[end]) {
			break
		}
		f[i] = f[child]
	}
	f[i] = f[end]
	return f[:end]
}
