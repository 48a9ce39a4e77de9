package spatial

import (
	"math"
	"math/bits"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/store"
)

// A pairOrder puts entities that are close together next to each other.
//
// Space is cut into lines along X that are as thick as the lists reach, and each line into
// short steps. Points are sorted by line and step, so that no memory goes to empty space.
// An entity near a periodic edge also has points beyond the opposite one, its ghosts.
// With those, nothing after this needs to know of the period.
type pairOrder[F kernels.Float] struct {
	crew  *core.World
	axes  [3]axis[F]
	dim   int
	limit F       // the square of how far the lists reach
	reach float64 // a little more than that far
	ruler [3]keyRuler
	inner Box[F] // a point strictly inside it is finite, at home and without ghosts

	// By point, in order.
	keys    []uint64
	anchors []motion.Vec3[F] // where it was at the build; a squad more follow, for vectors to run into
	images  []int32          // its entity's row in the basis, or the complement of that for a ghost
	owners  []store.Entity

	// By member, which is a point that is no ghost.
	members  []int32
	entities []store.Entity
	ranks    []int32 // their rows in the basis

	// Scratch for build.
	basis    *pairBasis[F]
	parts    []orderPart[F]
	unsorted []motion.Vec3[F] // the entities' own points by row, then the ghosts
	ghostOf  []int32          // the row of each ghost
	sorter   keySorter
	chores   struct{ measure, key, arrange, enlist func(part int) }
}

type orderPart[F kernels.Float] struct {
	extent[F]
	ghosts, members int // first how many it has, then how many come before it
	lost            bool
}

// A keyRuler gives one axis its bits of a key. Steps that are 2²⁰ apart may share them.
type keyRuler struct {
	perUnit     float64
	first, last int64
	shift       int
	mask        uint64
}

const (
	stepsPerReach = 4 // along a line
	maxAxisBits   = 20

	// Lines are a little thicker than the reach, so that no rounding within farthestStep puts neighbours two lines apart.
	thicker      = 1 + 1.0/1024
	farthestStep = 1 << 40

	// orderCost is about what a point costs in each part of a build, in nanoseconds.
	orderCost = 5
)

// step never decreases as x grows.
func (r *keyRuler) step(x float64) int64 {
	t := math.Floor(x * r.perUnit)
	if !(t > -farthestStep) {
		return -farthestStep
	}
	if t > farthestStep {
		return farthestStep
	}
	return int64(t)
}

func (r *keyRuler) bits(step int64) uint64 { return uint64(step-r.first) & r.mask << (r.shift & 63) }

func (o *pairOrder[F]) init(crew *core.World, axes [3]axis[F], dim int, reach F) {
	relative, _ := precision[F]()
	o.crew, o.axes, o.dim, o.reach = crew, axes, dim, float64(reach)*float64(1+4*relative)
	o.limit = reach * reach
	o.chores.measure, o.chores.key, o.chores.arrange, o.chores.enlist = o.measure, o.findKeys, o.arrange, o.enlist
	o.sorter.init(crew)
	inset := func(a axis[F]) (lo, hi F) {
		if a.period == 0 {
			return F(math.Inf(-1)), F(math.Inf(1))
		}
		margin := F(2 * a.margin(o.reach))
		return a.lo + margin, a.hi - margin
	}
	o.inner.Min.X, o.inner.Max.X = inset(axes[0])
	o.inner.Min.Y, o.inner.Max.Y = inset(axes[1])
	o.inner.Min.Z, o.inner.Max.Z = inset(axes[2])
}

func (o *pairOrder[F]) bytes() int64 {
	return bytesIn(o.anchors) + bytesIn(o.images) + bytesIn(o.members) + bytesIn(o.entities) + bytesIn(o.owners) + bytesIn(o.ranks) +
		bytesIn(o.unsorted) + bytesIn(o.ghostOf) + o.sorter.bytes()
}

func (o *pairOrder[F]) build(basis *pairBasis[F]) {
	n := len(basis.Entities)
	o.basis, o.parts = basis, core.Resize(o.parts, min(o.crew.Parts(n*orderCost), maxParts))
	o.crew.Spread(len(o.parts), o.chores.measure)
	ghosts, keyBits := o.layOut()
	o.unsorted, o.ghostOf = core.Resize(o.unsorted, n+ghosts), core.Resize(o.ghostOf, ghosts)
	o.sorter.reset(n + ghosts)
	o.crew.Spread(len(o.parts), o.chores.key)
	o.keys = o.sorter.sort(keyBits, len(o.parts))

	o.anchors, o.images = core.Resize(o.anchors, n+ghosts+squadSize), core.Resize(o.images, n+ghosts)
	o.crew.Spread(len(o.parts), o.chores.arrange)
	before := 0
	for i := range o.parts {
		o.parts[i].members, before = before, before+o.parts[i].members
	}
	o.members, o.entities, o.ranks = core.Resize(o.members, n), core.Resize(o.entities, n), core.Resize(o.ranks, n)
	o.owners = core.Resize(o.owners, n+ghosts)
	o.crew.Spread(len(o.parts), o.chores.enlist)
	o.basis = nil
}

func (b *Box[F]) surrounds(p motion.Vec3[F]) bool {
	return b.Min.X < p.X && p.X < b.Max.X && b.Min.Y < p.Y && p.Y < b.Max.Y && b.Min.Z < p.Z && p.Z < b.Max.Z
}

// home returns a row's position within the period, and whether it is finite.
func (o *pairOrder[F]) home(row int) (p motion.Vec3[F], finite bool) {
	p = pointAt(o.basis.Positions, row, o.dim)
	if !floats.Finite(p.X) || !floats.Finite(p.Y) || !floats.Finite(p.Z) {
		return p, false
	}
	if x, y, z := &o.axes[0], &o.axes[1], &o.axes[2]; !x.holds(p.X) || !y.holds(p.Y) || !z.holds(p.Z) {
		p = motion.Vec3[F]{X: x.wrap(p.X), Y: y.wrap(p.Y), Z: z.wrap(p.Z)}
	}
	return p, true
}

func pointAt[F kernels.Float](lanes []F, row, dim int) motion.Vec3[F] {
	if dim == 2 {
		return motion.Vec3[F]{X: lanes[2*row], Y: lanes[2*row+1]}
	}
	return motion.Vec3[F]{X: lanes[3*row], Y: lanes[3*row+1], Z: lanes[3*row+2]}
}

// across returns what takes a point to its ghost on each axis, which is zero where it has none.
func (o *pairOrder[F]) across(p motion.Vec3[F]) (shift motion.Vec3[F], ghosts int) {
	shift = motion.Vec3[F]{X: o.axes[0].across(p.X, o.reach), Y: o.axes[1].across(p.Y, o.reach), Z: o.axes[2].across(p.Z, o.reach)}
	return shift, 1<<(oneIf(shift.X != 0)+oneIf(shift.Y != 0)+oneIf(shift.Z != 0)) - 1
}

func (o *pairOrder[F]) measure(part int) {
	box, ghosts, lost := nowhere[F](), 0, false
	lo, hi := cut(len(o.basis.Entities), len(o.parts), part)
	for row := lo; row < hi; row++ {
		p := pointAt(o.basis.Positions, row, o.dim)
		if !o.inner.surrounds(p) {
			var finite bool
			if p, finite = o.home(row); !finite {
				lost = true
				continue
			}
			_, n := o.across(p)
			ghosts += n
		}
		if p.X < box.Min.X || p.X > box.Max.X || p.Y < box.Min.Y || p.Y > box.Max.Y || p.Z < box.Min.Z || p.Z > box.Max.Z {
			box.include(&Box[F]{Min: p, Max: p})
		}
	}
	o.parts[part] = orderPart[F]{extent: extent[F]{lanesOf(box.Min), lanesOf(box.Max)}, ghosts: ghosts, lost: lost}
}

// layOut shares out the bits of a key, and the room for ghosts.
func (o *pairOrder[F]) layOut() (ghosts, keyBits int) {
	all, lost := o.parts[0].extent, false
	for i := range o.parts {
		part := &o.parts[i]
		all.include(part.lo, part.hi)
		part.ghosts, ghosts, lost = ghosts, ghosts+part.ghosts, lost || part.lost
	}
	for i := range o.ruler {
		r, lo, hi := &o.ruler[i], float64(all.lo[i]), float64(all.hi[i])
		if a := &o.axes[i]; a.period != 0 {
			lo, hi = float64(a.lo)-2*a.margin(o.reach), float64(a.hi)+2*a.margin(o.reach)
		}
		if r.perUnit = 1 / (o.reach * thicker); i == 0 {
			r.perUnit *= stepsPerReach
		}
		r.first, r.last = r.step(lo), r.step(hi)
		width := min(bits.Len64(uint64(max(r.last-r.first, 0))), maxAxisBits)
		r.shift, r.mask = keyBits, 1<<width-1
		keyBits += width
	}
	return ghosts, keyBits + oneIf(lost)
}

// lostKey comes after every line. It is that of a position that is not finite.
func (o *pairOrder[F]) lostKey() uint64 { return (o.ruler[2].mask + 1) << o.ruler[2].shift }

func (o *pairOrder[F]) keyOf(p motion.Vec3[F]) uint64 {
	x, y, z := &o.ruler[0], &o.ruler[1], &o.ruler[2]
	key := x.bits(x.step(float64(p.X))) | y.bits(y.step(float64(p.Y)))
	if o.dim == 3 {
		key |= z.bits(z.step(float64(p.Z)))
	}
	return key
}

func (o *pairOrder[F]) findKeys(part int) {
	n, keys := len(o.basis.Entities), o.sorter.keys
	lo, hi := cut(n, len(o.parts), part)
	ghost := o.parts[part].ghosts
	for row := lo; row < hi; row++ {
		if p := pointAt(o.basis.Positions, row, o.dim); o.inner.surrounds(p) {
			o.unsorted[row], keys[row] = p, o.keyOf(p)
			continue
		}
		p, finite := o.home(row)
		if o.unsorted[row] = p; !finite {
			keys[row] = o.lostKey()
			continue
		}
		keys[row] = o.keyOf(p)
		shift, ghosts := o.across(p)
		for axes := 1; ghosts > 0; axes++ {
			x, y, z := F(axes&1), F(axes>>1&1), F(axes>>2)
			if x != 0 && shift.X == 0 || y != 0 && shift.Y == 0 || z != 0 && shift.Z == 0 {
				continue
			}
			image := motion.Vec3[F]{X: p.X + mul(x, shift.X), Y: p.Y + mul(y, shift.Y), Z: p.Z + mul(z, shift.Z)}
			o.unsorted[n+ghost], o.ghostOf[ghost], keys[n+ghost] = image, int32(row), o.keyOf(image)
			ghost, ghosts = ghost+1, ghosts-1
		}
	}
}

func (o *pairOrder[F]) arrange(part int) {
	n, members := int32(len(o.basis.Entities)), 0
	lo, hi := cut(len(o.images), len(o.parts), part)
	anchors, images := o.anchors[lo:hi], o.images[lo:hi]
	for i, from := range o.sorter.order[lo:hi] {
		if anchors[i], images[i] = o.unsorted[from], from; from < n {
			members++
		} else {
			images[i] = ^o.ghostOf[from-n]
		}
	}
	o.parts[part].members = members
}

// rowOf returns the row in the basis that one of the images has.
func rowOf(image int32) int32 { return image ^ image>>31 }

func (o *pairOrder[F]) enlist(part int) {
	lo, hi := cut(len(o.images), len(o.parts), part)
	images, owners, entities := o.images[lo:hi], o.owners[lo:hi], o.basis.Entities
	for i, row := range images {
		owners[i] = entities[rowOf(row)]
	}
	member := o.parts[part].members
	for i, row := range images {
		if row >= 0 {
			o.members[member], o.entities[member], o.ranks[member] = int32(lo+i), owners[i], row
			member++
		}
	}
}
