package spatial

import (
	"math"
	"math/rand/v2"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/store"
)

// leafPoints is the most points in a leaf of a pointTree, on average.
const leafPoints = 24

// A pointTree is a copy of a grid's points, halved as a [Tree] is. The row of a
// center is the point's slot.
type pointTree[F kernels.Float] struct {
	lazy
	halving[F]
	nodes []item[F] // the bounds of each node's points, and the least of their entities
}

func (t *pointTree[F]) build(g *Grid[F]) {
	t.reserve(len(g.points), leafPoints)
	for slot, p := range g.points {
		t.centers[slot] = center[F]{lanesOf(p), int32(slot)}
	}
	var pivots rand.PCG
	t.halve(0, 0, &pivots)
	t.nodes = core.Resize(t.nodes, 2<<t.depth)
	for i := len(t.nodes) - 1; i > 0; i-- {
		node := item[F]{nowhere[F](), store.Entity(math.MaxUint64)}
		if i < 1<<t.depth {
			node.box, node.entity = t.nodes[2*i].box, min(t.nodes[2*i].entity, t.nodes[2*i+1].entity)
			node.box.include(&t.nodes[2*i+1].box)
		}
		for _, c := range t.leaf(i) {
			p := motion.Vec3[F]{X: c.at[0], Y: c.at[1], Z: c.at[2]}
			node.box.include(&Box[F]{p, p})
			node.entity = min(node.entity, g.entities[c.row])
		}
		t.nodes[i] = node
	}
}

// leaf returns the points of a node, or none if it has children.
func (t *pointTree[F]) leaf(node int) []center[F] {
	if node < 1<<t.depth {
		return nil
	}
	lo, hi := t.share(node-1<<t.depth, t.depth)
	return t.centers[lo:hi]
}

// nearestInTree gives what nearestInCells would without a budget.
func (g *Grid[F]) nearestInTree(best shortlist[F], center motion.Vec3[F], radius F, keep filter[F]) shortlist[F] {
	from, ok := g.locate(center)
	if valid := ok && radius >= 0; !valid {
		return best
	}
	g.tree.ensure(g.builds, func() { g.tree.build(g) })
	d := descent[F]{grid: g, from: from, ball: newBall(radius)}
	if keep != nil {
		return d.visitNearestFirst(best, keep)
	}
	return d.visit(best, 1, nil)
}

// A descent is a search of a pointTree.
type descent[F kernels.Float] struct {
	grid *Grid[F]
	from motion.Vec3[F]
	ball ball[F]
}

// visit offers the points of a node that may be among the best.
func (d *descent[F]) visit(best shortlist[F], node int, keep filter[F]) shortlist[F] {
	if t := &d.grid.tree; node >= 1<<t.depth {
		return d.scan(best, t.leaf(node), keep)
	}
	bounds := d.boundsBelow(node)
	first := oneIf(nearer(bounds[1], bounds[0]))
	for _, i := range [...]int{first, 1 - first} {
		if d.mayImprove(best, &bounds[i]) {
			best = d.visit(best, 2*node+i, keep)
		}
	}
	return best
}

// boundsBelow returns for each child a neighbour that none of its points comes before, with the child as its Slot.
func (d *descent[F]) boundsBelow(node int) (bounds [2]Neighbor[F]) {
	g := d.grid
	for i := range bounds {
		child := &g.tree.nodes[2*node+i]
		lo, hi := sub(child.box.Min, d.from), sub(child.box.Max, d.from)
		gap := motion.Vec3[F]{X: g.axes[0].gap(lo.X, hi.X), Y: g.axes[1].gap(lo.Y, hi.Y), Z: g.axes[2].gap(lo.Z, hi.Z)}
		bounds[i] = Neighbor[F]{child.entity, gap, dot(gap, gap), int32(2*node + i)}
	}
	return bounds
}

func (d *descent[F]) mayImprove(best shortlist[F], bound *Neighbor[F]) bool {
	return (!best.full() || nearer(*bound, *best.farthest())) && d.ball.holds(bound.Offset)
}

func (d *descent[F]) scan(best shortlist[F], points []center[F], keep filter[F]) shortlist[F] {
	g := d.grid
	limit := best.limit()
	for i := range points {
		c := &points[i]
		x, y, z := g.axes[0].shortest(c.at[0]-d.from.X), g.axes[1].shortest(c.at[1]-d.from.Y), g.axes[2].shortest(c.at[2]-d.from.Z)
		dist2 := mul(x, x) + mul(y, y) + mul(z, z)
		if dist2 > limit {
			continue
		}
		offset := motion.Vec3[F]{X: x, Y: y, Z: z}
		if !d.ball.holds(offset) {
			continue
		}
		if n := (Neighbor[F]{g.entities[c.row], offset, dist2, c.row}); keep == nil || keep(n) {
			best = best.offer(n)
			limit = best.limit()
		}
	}
	return best
}
