package spatial

import (
	"math/bits"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

const (
	// lookAhead is how many slots are tried for a squad. Distant clusters may
	// share the fine grid's cells, so not every next slot is near.
	lookAhead = 64

	// maxListed bounds the points around a squad that are put in order on the stack.
	maxListed = 4096
)

// sweepFine is sweep for at most a share of the fine grid's slots.
func (q *squad[F]) sweepFine(at, end int) {
	var taken [share]bool
	var rowAt [share]int32
	var rows [maxTargets]int32
	var listed, scratch [maxListed]int32
	var copied sources[F]
	g := q.grid
	points, cell := g.fine.points[at:end], g.fine.axes[0].size
	for i, slot := range g.slotOf[at:end] {
		rowAt[i] = g.rowAt[slot] // in a loop of its own, where the cache misses overlap
	}
	for first, from := range points {
		if taken[first] {
			continue
		}
		q.size = 0
		for i := first; i < min(first+lookAhead, len(points)) && q.size < q.capacity; i++ {
			p := points[i]
			if d := sub(p, from); !taken[i] && near(d.X/8, cell) && near(d.Y, cell) && near(d.Z, cell) {
				q.targets[0][q.size], q.targets[1][q.size], q.targets[2][q.size] = p.X, p.Y, p.Z
				rows[q.size], taken[i] = rowAt[i], true
				q.size++
			}
		}
		var lo, hi motion.Vec3[F]
		lo.X, hi.X = extremes(q.targets[0][:q.size])
		lo.Y, hi.Y = extremes(q.targets[1][:q.size])
		lo.Z, hi.Z = extremes(q.targets[2][:q.size])
		clear(q.sums[:q.terms()])
		if n, ok := q.listAround(&listed, lo, hi); ok {
			q.addSlots(sortSlots(listed[:n], scratch[:n]), &copied)
		} else {
			q.addAround(lo, hi)
		}
		q.deliver(rows[:q.size])
	}
}

func near[F kernels.Float](d, limit F) bool { return -limit <= d && d <= limit }

// sources is room for scattered slots to be copied into one run.
type sources[F kernels.Float] struct {
	points [maxSources]motion.Vec3[F]
	values [maxSources * 3]F
}

// addSlots adds the points of the slots, in that order.
func (q *squad[F]) addSlots(slots []int32, copied *sources[F]) {
	own := *q // pointing q at copied would move that to the heap
	own.runs[0].point, own.runs[0].value = &copied.points[0], &copied.values[0]
	points, values, dim := q.grid.points, q.values, q.dim
	for len(slots) > 0 {
		n := min(len(slots), maxSources)
		for i, slot := range slots[:n] {
			copied.points[i] = points[slot]
		}
		for i := 0; q.width > 0 && i < n; i++ {
			for lane, value := range values[int(slots[i])*dim:][:dim] {
				copied.values[i*dim+lane] = value
			}
		}
		own.runs[0].count, own.rule.runs, slots = n, 1, slots[n:]
		own.flush()
	}
	q.sums = own.sums
}

// listAround lists the slots of the points that may be within reach of a box.
// It reports false if they may be too many.
func (q *squad[F]) listAround(listed *[maxListed]int32, lo, hi motion.Vec3[F]) (n int, ok bool) {
	f := q.grid.fine
	x, seamX := f.axes[0].window(lo.X, hi.X, q.reach)
	y, seamY := f.axes[1].window(lo.Y, hi.Y, q.reach)
	z, seamZ := window{count: 1}, false
	if f.position.Dim() == 3 {
		z, seamZ = f.axes[2].window(lo.Z, hi.Z, q.reach)
	}
	q.rule.seam = oneIf(seamX || seamY || seamZ)
	around := Box[F]{
		motion.Vec3[F]{X: lo.X - q.reach, Y: lo.Y - q.reach, Z: lo.Z - q.reach},
		motion.Vec3[F]{X: hi.X + q.reach, Y: hi.Y + q.reach, Z: hi.Z + q.reach},
	}
	width, stop := f.axes[0].cells, x.start+x.count
	for layer := range z.count {
		below := f.axes[1].cells * z.cell(layer, f.axes[2].cells)
		for line := range y.count {
			starts := f.starts[width*(below+y.cell(line, f.axes[1].cells)):]
			for _, sp := range [...]span{{starts[x.start], starts[min(stop, width)]}, {starts[0], starts[max(stop-width, 0)]}} {
				if n+int(sp.end-sp.at) > maxListed {
					return 0, false
				}
				slots := q.grid.slotOf[sp.at:sp.end]
				if q.rule.seam != 0 {
					n += copy(listed[n:], slots)
				} else {
					n += keepInside(listed[n:], slots, f.points[sp.at:sp.end], &around)
				}
			}
		}
	}
	return n, true
}

// keepInside copies the slots whose points are in the box, and returns their number.
func keepInside[F kernels.Float](dst, slots []int32, points []motion.Vec3[F], box *Box[F]) (n int) {
	lo, hi := box.Min, box.Max
	for i, slot := range slots {
		p := &points[i]
		dst[n] = slot
		n += oneIf(lo.X <= p.X) & oneIf(p.X <= hi.X) & oneIf(lo.Y <= p.Y) & oneIf(p.Y <= hi.Y) & oneIf(lo.Z <= p.Z) & oneIf(p.Z <= hi.Z)
	}
	return n
}

// sortSlots returns the slots in order, in their own memory or in scratch. It
// sorts by digits, since comparing would cost several times more than the sums.
func sortSlots(slots, scratch []int32) []int32 {
	if len(slots) < 2 {
		return slots
	}
	least, greatest := slots[0], slots[0]
	for _, slot := range slots {
		least, greatest = min(least, slot), max(greatest, slot)
	}
	length := bits.Len32(uint32(greatest - least))
	widest := min(bits.Len(uint(len(slots)))+1, 8)
	passes := (length + widest - 1) / widest
	digit := uint((length + passes - 1) / passes)
	mask := uint8(1<<digit - 1)
	for shift := uint(0); shift < uint(length); shift += digit {
		var next [256]uint16
		for _, slot := range slots {
			next[uint8((slot-least)>>(shift&31))&mask]++
		}
		total := uint16(0)
		for d, count := range next[:int(mask)+1] {
			next[d] = total
			total += count
		}
		for _, slot := range slots {
			d := uint8((slot-least)>>(shift&31)) & mask
			scratch[next[d]] = slot
			next[d]++
		}
		slots, scratch = scratch, slots
	}
	return slots
}
