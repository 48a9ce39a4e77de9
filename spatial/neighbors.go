package spatial

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// Neighbors are the others within the radius of one entity, each with its value of a
// component of type V. That is struct{} if none is needed. A kernel takes a pointer to them:
//
//	//swath:kernel
//	func crowd(heat *float32, near *spatial.Neighbors[float32, float32]) {
//		for other := range near.All {
//			*heat += other.Value / (1 + other.Dist2)
//		}
//	}
//
// Its system then takes the [Pairs] and that component.
type Neighbors[F kernels.Float, V any] struct {
	// Generated code knows this layout, and what All does with it.
	at     motion.Vec3[F]
	limit  F
	member uint32   // its number in the squad
	shared []listed // this or the next is empty
	own    []ownRow
	points []pairPoint[F, V]
}

type pairPoint[F kernels.Float, V any] struct {
	at     motion.Vec3[F]
	value  V
	entity store.Entity
}

// A Pair is what an entity knows of one neighbour.
type Pair[F kernels.Float, V any] struct {
	Entity store.Entity
	Offset motion.Vec3[F] // from the entity to the nearest image of the neighbour; Z is zero in a plane
	Dist2  F              // the square of its length
	Value  V              // as it was before the step, or zero if the neighbour lacks the component
}

// All yields each neighbour once, and never the entity itself. The order depends
// only on the state of the world, so a sum over them has the same bits everywhere.
func (n *Neighbors[F, V]) All(yield func(Pair[F, V]) bool) {
	for _, entry := range n.shared {
		p := &n.points[entry.point]
		d := p.at.Sub(n.at)
		if d2 := d.Dot(d); d2 <= n.limit && entry.members&(1<<(n.member%squadSize)) != 0 {
			if !yield(Pair[F, V]{p.entity, d, d2, p.value}) {
				return
			}
		}
	}
	for i := range n.own {
		p := &n.points[n.own[i][n.member%squadSize]]
		d := p.at.Sub(n.at)
		if d2 := d.Dot(d); d2 <= n.limit {
			if !yield(Pair[F, V]{p.entity, d, d2, p.value}) {
				return
			}
		}
	}
}

// Port makes a kernel's system visit the entities of the pairs, as [NeighborsIn] does.
func (*Neighbors[F, V]) Port(s *scheduler.Setup, pairs *Pairs[F], values store.Readable[V]) scheduler.Port[Neighbors[F, V]] {
	return newVisit(s, pairs, values, true)
}

// NeighborsIn declares that a tile step visits the entities of the pairs, and returns the
// neighbours of each row. The step [scheduler.Setup.Follows] them in an order that keeps
// neighbours together. It may write the position and the values, since it sees copies. If V is struct{}, values may be nil.
//
// An entity whose position is not finite is visited, but has no neighbours and is none.
func NeighborsIn[F kernels.Float, V any](s *scheduler.Setup, pairs *Pairs[F], values store.Readable[V]) scheduler.Port[Neighbors[F, V]] {
	return newVisit(s, pairs, values, false)
}

// A visit is the route of one step among some pairs.
type visit[F kernels.Float, V any] struct {
	pairs    *Pairs[F]
	values   store.Readable[V]
	valued   *store.Query
	compiled bool

	singly  bool // the members go through their lists one at a time, in this frame
	byRow   []V
	points  []pairPoint[F, V]
	build   uint64 // of the pairs, when points got its entities
	listers scheduler.Workspace[lister[F]]
	parts   int
	place   func(part int)
}

func newVisit[F kernels.Float, V any](s *scheduler.Setup, p *Pairs[F], values store.Readable[V], compiled bool) scheduler.Port[Neighbors[F, V]] {
	if p == nil {
		panic("spatial: nil Pairs; get them from NewPairs")
	}
	if values == nil && reflect.TypeFor[V]().Size() > 0 {
		s.Fail(fmt.Errorf("its neighbours have values of type %v, but their component is nil; pass one, or use struct{}", reflect.TypeFor[V]()))
	}
	v := &visit[F, V]{pairs: p, values: values, compiled: compiled}
	v.place = v.placePoints
	v.listers = scheduler.NewWorkspace(s, func() *lister[F] { return newLister(&p.order) })
	if values != nil {
		v.valued = p.world.View().Query(append(slices.Clip(p.terms), store.With(p.component), store.Optional(values))...)
	}
	s.Follows(v)
	return scheduler.NewPort(s, v.fill, nil)
}

func (v *visit[F, V]) DerivesFrom() []*store.Type {
	types := append(v.pairs.types(), (*store.Type)(v.pairs.basis))
	if v.values != nil {
		types = appendNew(types, v.values.Type())
	}
	return types
}

// placeCost is about what it takes to bring one point up to date, in nanoseconds.
const placeCost = 5

func (v *visit[F, V]) Stops(t scheduler.Task) (scheduler.Stops, error) {
	p := v.pairs
	v.singly = !v.compiled || kernels.Current() == kernels.Scalar
	if err := p.refresh(t.Frame(), v.singly); err != nil {
		return scheduler.Stops{}, err
	}
	if v.values != nil {
		v.readValues()
	}
	nowhere := len(p.order.images)
	v.points = core.Resize(v.points, nowhere+1)
	v.points[nowhere] = pairPoint[F, V]{at: motion.Vec3[F]{X: F(math.NaN())}}
	v.parts = p.crew().Parts(placeCost * len(v.points))
	p.crew().Spread(v.parts, v.place)
	v.build = p.builds
	return scheduler.Stops{Entities: p.order.entities, Among: p.query, Ranks: p.order.ranks, Group: squadSize, Version: p.builds}, nil
}

func (v *visit[F, V]) readValues() {
	v.byRow = core.Resize(v.byRow, len(v.pairs.current.Entities))
	rest := v.byRow
	for rows := range v.valued.Tables() {
		if copy(rest, v.values.Read(rows)) == 0 {
			clear(rest[:rows.Len()])
		}
		rest = rest[rows.Len():]
	}
}

func (v *visit[F, V]) placePoints(part int) {
	p, o := v.pairs, &v.pairs.order
	lo, hi := cut(len(o.images), v.parts, part)
	points, images := v.points[lo:hi], o.images[lo:hi]
	if v.build != p.builds {
		for i, owner := range o.owners[lo:hi] {
			points[i].at, points[i].entity = o.anchors[lo+i], owner
		}
	}
	// Each loop reads one array at random, and no branch waits for that, so the cache misses overlap.
	if values := v.byRow; values != nil {
		for i, image := range images {
			points[i].value = values[rowOf(image)]
		}
	}
	if p.options.Skin == 0 {
		return
	}
	const few = 256
	x, y, z := &o.axes[0], &o.axes[1], &o.axes[2]
	for first := 0; first < len(points); first += few {
		some := points[first:min(first+few, len(points))]
		for i := range some {
			some[i].at = pointAt(p.current.Positions, int(rowOf(images[first+i])), o.dim)
		}
		for i, anchor := range o.anchors[lo+first:][:len(some)] {
			at := &some[i].at
			if x.far(at.X, anchor.X) {
				at.X = x.bring(at.X, anchor.X)
			}
			if y.far(at.Y, anchor.Y) {
				at.Y = y.bring(at.Y, anchor.Y)
			}
			if z.far(at.Z, anchor.Z) {
				at.Z = z.bring(at.Z, anchor.Z)
			}
		}
	}
}

func (v *visit[F, V]) fill(t scheduler.Tile, rows []Neighbors[F, V]) {
	p, first := v.pairs, t.Stop()
	limit := p.options.Radius * p.options.Radius
	var shared []listed
	var own []ownRow
	if p.lists.made {
		own = p.lists.squads[first/squadSize].rows
	} else {
		// With a skin, pruning decides which pairs are missed. Otherwise it saves time, but little in a plane.
		shared = v.listers.In(t).shared(first/squadSize, p.options.Skin > 0 || p.order.dim == 3)
	}
	for i, point := range p.order.members[first:][:len(rows)] {
		n := &rows[i]
		n.at, n.limit, n.member = v.points[point].at, limit, uint32((first+i)%squadSize)
		n.shared, n.own, n.points = shared, own, v.points
		if v.singly {
			n.own = own[:p.lists.squads[first/squadSize].lengths[n.member]]
		}
	}
}
