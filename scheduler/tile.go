package scheduler

import (
	"math/rand/v2"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// A place is where in a frame one worker is.
type place struct {
	system      *system
	tableID     uint32
	first, rows int
	mask        []uint64 // nil if all the rows are the step's
	lead        int      // how many that are not come first
	dt          float64  // the frame's, one load nearer
	table       *core.Table
	direct      bool // the run is
	job         int  // which of the system's buffers is being filled
	index       int  // of the worker
	frame       *frame

	bundled bool // the tile is the bundle, and has no table
	// On a route: the rows at hand, which of them the tile begins at, and the stops at which it and its span do.
	spots                 []core.Spot
	spotsFrom, stop, span int

	bundle  bundle
	streams streamPool
	_       [64]byte // keeps workers off each other's cache lines
}

// frame is what all systems share during one frame or fixed step.
type frame struct {
	dt      float64
	number  uint64
	key     uint64 // hash of seed and frame number
	tracing bool
}

// backward is true of every other frame, which begins where the last one ended, with what is in cache.
func (f *frame) backward() bool { return f.number%2 == 1 }

func newPlace(index int, frame *frame) *place {
	return &place{index: index, frame: frame}
}

// A Context is a [Tile] or a [Task].
type Context interface {
	place() *place
}

// placeOf returns where c is, which must be in owner's step.
func placeOf(c Context, owner *system) *place {
	p := c.place()
	if p.system != owner {
		panic(errForeignHandle)
	}
	return p
}

// A Tile is a short run of rows in one table. It is valid during the call that
// it is passed to.
type Tile struct{ at *place }

func (t Tile) place() *place { return t.at }

// Dt returns the frame's time step or, in a fixed system, the fixed one.
func (t Tile) Dt() float64 { return t.at.dt }

// Frame returns the number of frames that came before this one or, in a fixed
// system, the number of fixed steps.
func (t Tile) Frame() uint64 { return t.at.frame.number }

// Len returns the number of rows, which is at least one.
func (t Tile) Len() int { return t.at.rows }

// Entities returns the entity of each row, which the step must not change.
func (t Tile) Entities() []store.Entity {
	if t.at.bundled {
		return t.at.bundle.allEntities()[t.at.first:][:t.at.rows:t.at.rows]
	}
	end := t.at.first + t.at.rows
	return t.at.table.Entities()[t.at.first:end:end]
}

// Has reports whether the tile's entities have the component, on the terms of [store.Rows.Has].
func (t Tile) Has(c store.AnyComponent) bool { return t.at.has((*core.Type)(c.Type())) }

func (at *place) has(t *core.Type) bool {
	if at.system.blind {
		panic("scheduler: Has in a step that has declared itself Blind")
	}
	return at.system.query.Has(t, at.table, at.first+at.lead, at.first+at.rows)
}

// Dice returns e's random numbers for this frame and system. They depend on
// the world's seed, the frame number, the system's name and e, and on nothing
// else. Each call returns a stream of its own that starts from e's beginning,
// so call it once for each entity. The streams last until the step returns, and
// take 24 bytes each.
func (t Tile) Dice(e store.Entity) *Dice { return t.at.diceOf(e) }

// Rand is [Tile.Dice] with the methods of package rand. Of those, NormFloat64 and
// ExpFloat64 may give other bits on another machine.
func (t Tile) Rand(e store.Entity) *rand.Rand { return t.at.random(e) }

// Fail abandons the step, and makes the frame fail with err.
func (t Tile) Fail(err error) { panic(abort{err}) }

// A Task is one run of a task or exclusive step. It is valid during the call
// that it is passed to.
type Task struct{ at *place }

func (t Task) place() *place { return t.at }

// Dt is [Tile.Dt].
func (t Task) Dt() float64 { return t.at.dt }

// Frame is [Tile.Frame].
func (t Task) Frame() uint64 { return t.at.frame.number }

// Dice is [Tile.Dice]. The zero entity gives the system a stream of its own.
func (t Task) Dice(e store.Entity) *Dice { return t.at.diceOf(e) }

// Rand is [Tile.Rand].
func (t Task) Rand(e store.Entity) *rand.Rand { return t.at.random(e) }

// Since returns when the system last ran, for [store.Rows.Changed]. It panics
// unless the system declared [Setup.Changed].
func (t Task) Since() store.Tick {
	if t.at.system.changed == nil {
		panic("scheduler: Since without Setup.Changed; declare the components in Create")
	}
	return store.Tick(t.at.system.since)
}
