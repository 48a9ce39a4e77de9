package spatial

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/store"
)

// ErrTooLarge fails a frame in which the lists of some [Pairs] would not fit in memory.
var ErrTooLarge = errors.New("too large for memory")

// PairOptions configure [Pairs].
type PairOptions[F kernels.Float] struct {
	_ [0]func() // not comparable, so that any field can be added

	// Radius is how far apart two neighbours may be.
	Radius F

	// Skin makes the lists reach that much further, so that they last until some
	// entity has moved by half of it. Without one they are made anew after any move.
	Skin F

	// Every, unless zero, has lists with a skin made anew after that many frames,
	// however far anything has moved. A pair that closes by more than the skin
	// within that time is missed until then.
	Every int

	// Period makes space repeat outside this box, on each axis where Max exceeds Min.
	// Positions need not lie inside it. It must be over twice as wide as the lists reach.
	Period Box[F]
}

// Pairs are the lists of which entities are near each other. A step gets
// them through a parameter of type [Neighbors], or from [NeighborsIn].
// Several steps may share them.
type Pairs[F kernels.Float] struct {
	source
	terms    []store.Term
	position store.Lanes[F]
	options  PairOptions[F]

	// The lists and their order follow from the basis alone. With a skin that is
	// older than the world, so it is kept in a resource.
	basis    *core.Type
	basisSet store.Tick // the resource has not changed since, if the lists are sound
	current  pairBasis[F]
	sound    bool
	builds   uint64

	// How many steps the present lists have served, and the ones before them.
	served, servedBefore int

	order pairOrder[F]
	lists ownLists[F]

	strayed []bool // by part
	stray   func(part int)
}

// A pairBasis is some entities and where they were, in the order of the query. Snapshots hold it.
type pairBasis[F kernels.Float] struct {
	Frame     uint64
	Entities  []store.Entity
	Positions []F
}

// NewPairs returns the pairs among the entities that have position and satisfy the terms.
// The name, of the form "namespace.name", is that of a resource in which they keep what a
// saved or rewound run needs to give the same bits.
//
// NewPairs panics unless position is two or three floats of type F, or if an option makes no sense.
func NewPairs[F kernels.Float](name string, position store.AnyComponent, options PairOptions[F], terms ...store.Term) *Pairs[F] {
	p := &Pairs[F]{source: newSource(position, terms), terms: slices.Clone(terms), position: store.LanesOf[F](position), options: options}
	dim := checkPosition(position, p.position)
	options.check()
	p.order.init(p.crew(), periodicAxes(options.Period, dim), dim, options.Radius+options.Skin)
	for i, a := range p.order.axes {
		if a.period != 0 && !(2*p.order.reach < float64(a.period)) {
			panic(fmt.Sprintf("spatial: Radius and Skin come to %v; that must be under half the Period, which is %v in %c",
				options.Radius+options.Skin, a.period, "XYZ"[i]))
		}
	}
	p.lists.init(&p.order)
	p.stray = p.findStrays
	p.basis = (*core.Type)(store.RegisterResource(p.world, name, pairBasis[F]{}).Type())
	p.basis.Watch(&core.Watcher{Bytes: p.bytes})
	return p
}

func (o *PairOptions[F]) check() {
	_, tiny := precision[F]()
	switch reach := o.Radius + o.Skin; {
	case o.Radius < tiny || !floats.Finite(o.Radius*o.Radius):
		panic(fmt.Sprintf("spatial: Radius is %v; it must be positive, and its square must neither overflow nor underflow", o.Radius))
	case o.Skin < 0 || !floats.Finite(reach*reach):
		panic(fmt.Sprintf("spatial: Skin is %v; it must not be negative, nor so large that a square overflows", o.Skin))
	case o.Every < 0 || o.Every > 0 && o.Skin == 0:
		panic(fmt.Sprintf("spatial: Every is %d; it must not be negative, and needs a Skin", o.Every))
	}
}

func (p *Pairs[F]) bytes() (used, reserved int64) {
	basis := core.ResourceValue[pairBasis[F]](p.basis)
	reserved = bytesIn(basis.Entities) + bytesIn(basis.Positions) + bytesIn(p.current.Entities) + bytesIn(p.current.Positions) +
		p.order.bytes() + p.lists.bytes()
	return reserved, reserved
}

// stepsToRepay says, by dimension, how many compiled steps win back the time for making own lists.
var stepsToRepay = [...]int{2: 32, 3: 2}

// refresh brings the order up to date in a frame, and makes own lists if they are asked for or promise to last.
func (p *Pairs[F]) refresh(frame uint64, own bool) error {
	moved := !p.sound || p.stale()
	if moved {
		p.catchUp()
		p.readCurrent()
	}
	p.current.Frame = frame
	basis, renew := &p.current, moved
	if p.options.Skin > 0 {
		replaced := p.basis.SweptSince(core.Tick(p.basisSet))
		if renew = p.outworn(moved || replaced); !renew {
			basis = core.ResourceValue[pairBasis[F]](p.basis)
			p.sound = p.sound && !replaced
		}
	}
	if renew || !p.sound {
		p.sound = false
		p.builds++
		p.served, p.servedBefore = 0, p.served
		p.order.build(basis)
		p.lists.made = false
	}
	p.served++
	// Own lists change no result, so the guess that they will repay need not be part of the world.
	if !p.lists.made && (own || max(p.served, p.servedBefore) >= stepsToRepay[p.order.dim]) {
		if err := p.lists.make(); err != nil && own {
			return fmt.Errorf("spatial: the lists of %q: %w", p.basis.Name(), err)
		}
	}
	if !p.sound && p.options.Skin > 0 {
		p.keepBasis(basis)
	}
	p.sound = true
	return nil
}

func (p *Pairs[F]) readCurrent() {
	c, n := &p.current, p.query.Len()
	c.Entities, c.Positions = core.Resize(c.Entities, n)[:0], core.Resize(c.Positions, n*p.position.Dim())[:0]
	for rows := range p.query.Tables() {
		c.Entities, c.Positions = append(c.Entities, rows.Entities()...), append(c.Positions, p.position.Read(rows)...)
	}
}

func (p *Pairs[F]) keepBasis(basis *pairBasis[F]) {
	if kept := core.ResourceValue[pairBasis[F]](p.basis); kept != basis {
		kept.Frame = basis.Frame
		kept.Entities, kept.Positions = core.Resize(kept.Entities, len(basis.Entities)), core.Resize(kept.Positions, len(basis.Positions))
		copy(kept.Entities, basis.Entities)
		copy(kept.Positions, basis.Positions)
		p.basis.NoteView()
	}
	p.basisSet = p.world.Mark()
}

// strayCost is about what it takes to see how far one entity has moved, in nanoseconds.
const strayCost = 3

// outworn reports whether the lists of the kept basis no longer serve. Unless
// the entities or the basis have changed since the last call, only their age can matter.
func (p *Pairs[F]) outworn(changed bool) bool {
	kept := core.ResourceValue[pairBasis[F]](p.basis)
	if changed && (len(kept.Positions) != len(p.current.Positions) || len(kept.Entities) != len(p.current.Entities) ||
		!core.HasPrefix(kept.Entities, p.current.Entities)) {
		return true
	}
	if p.options.Every > 0 {
		return p.current.Frame-kept.Frame >= uint64(p.options.Every)
	}
	if !changed {
		return false
	}
	p.strayed = core.Resize(p.strayed, min(p.crew().Parts(strayCost*len(kept.Entities)), maxParts))
	p.crew().Spread(len(p.strayed), p.stray)
	return slices.Contains(p.strayed, true)
}

func (p *Pairs[F]) findStrays(part int) {
	relative, _ := precision[F]()
	dim, limit := p.position.Dim(), float64(p.options.Skin/2)-2*float64(mul(relative, p.options.Radius+p.options.Skin))
	then, now := core.ResourceValue[pairBasis[F]](p.basis).Positions, p.current.Positions
	lo, hi := cut(len(p.current.Entities), len(p.strayed), part)
	p.strayed[part] = false
	// Most rows are clearly near, which needs no care for the period or for what is not finite.
	clearly := float64(limit*math.Abs(limit)) * (1 - 1.0/1024)
	for row := lo; row < hi; row++ {
		d := pointAt(now, row, dim).Sub(pointAt(then, row, dim))
		if x, y, z := float64(d.X), float64(d.Y), float64(d.Z); x*x+y*y+z*z < clearly {
			continue
		}
		var d2 float64
		for i, was := range then[row*dim:][:dim] {
			is := now[row*dim+i]
			if is == was || math.IsNaN(float64(is)) && math.IsNaN(float64(was)) {
				continue
			}
			d := float64(p.order.axes[i].moved(was, is))
			d2 += float64(d * d)
		}
		if d2 != 0 && !(d2 <= float64(limit*math.Abs(limit))) {
			p.strayed[part] = true
			return
		}
	}
}
