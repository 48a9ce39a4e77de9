package lattice

import (
	"fmt"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A Sweep is a step that visits every line of a lattice, on all workers.
//
// It goes through the lattice in layers, which are lines in two dimensions and
// planes in three. Each worker takes a band of layers.
type Sweep struct {
	setup   *scheduler.Setup
	world   *core.World
	shape   Shape
	windows []anyWindow
	visit   func(*Line)

	lines       []*Line // where each band is
	begin, walk func(band int)

	// These belong to the frame.
	bands int
	task  scheduler.Task
	key   uint64
}

// anyWindow is a [Window] of any type.
type anyWindow interface {
	// reserve makes room for that many bands.
	reserve(bands int) error
	// begin copies what a band needs of the layers that other bands will change.
	begin(band, firstLayer, endLayer int)
	// enter copies what a layer needs of its own band.
	enter(band, layer int)
	// aim finds the lines around one.
	aim(line *Line)
}

// NewSweep begins a sweep in a system's Create function. It fails the system if the shape makes no sense.
func NewSweep(s *scheduler.Setup, shape Shape) *Sweep {
	if err := shape.check(); err != nil {
		s.Fail(err)
	}
	return &Sweep{setup: s, world: (*core.World)(s.World()), shape: shape}
}

// EachLine returns a task that calls visit for each line of cells along X. Lines go
// to several workers at once, so visit should write only its own line, and
// read the other lines of a field that it writes only through a [Window].
func (s *Sweep) EachLine(visit func(*Line)) scheduler.Step {
	s.visit, s.begin, s.walk = visit, s.beginBand, s.walkBand
	return s.setup.Task(s.run)
}

func (s *Sweep) checkField(t *store.Type, shape Shape) error {
	if shape != s.shape {
		return fmt.Errorf("lattice: the field %q is %v, but the sweep is %v", t.Name(), shape, s.shape)
	}
	return nil
}

// cellsPerNanosecond is about what a light kernel does.
const cellsPerNanosecond = 2

func (s *Sweep) run(t scheduler.Task) error {
	s.bands = min(s.world.Parts(s.shape.Len()/cellsPerNanosecond), s.shape.layers())
	s.task, s.key = t, t.Dice(0).Uint64()
	for len(s.lines) < s.bands {
		s.lines = append(s.lines, &Line{sweep: s, band: len(s.lines)})
	}
	for _, window := range s.windows {
		if err := window.reserve(s.bands); err != nil {
			return err
		}
	}
	if len(s.windows) > 0 {
		s.world.Spread(s.bands, s.begin)
	}
	s.world.Spread(s.bands, s.walk)
	return nil
}

func (s Shape) layers() int {
	if s.Depth > 0 {
		return s.Depth
	}
	return s.Height
}

func (s Shape) linesPerLayer() int {
	if s.Depth > 0 {
		return s.Height
	}
	return 1
}

func (s *Sweep) firstLayer(band int) int { return stretch(band, s.bands, s.shape.layers()) }

func (s *Sweep) beginBand(band int) {
	for _, window := range s.windows {
		window.begin(band, s.firstLayer(band), s.firstLayer(band+1))
	}
}

func (s *Sweep) walkBand(band int) {
	line, lines := s.lines[band], s.shape.linesPerLayer()
	for layer, end := s.firstLayer(band), s.firstLayer(band+1); layer < end; layer++ {
		for _, window := range s.windows {
			window.enter(band, layer)
		}
		for i := range lines {
			line.first, line.inLayer = Cell((layer*lines+i)*s.shape.Width), i
			for _, window := range s.windows {
				window.aim(line)
			}
			s.visit(line)
		}
	}
}

// A Line is the cells that differ only in X. It is valid during the call that it is passed to.
type Line struct {
	sweep   *Sweep
	band    int
	first   Cell
	inLayer int
	dice    []scheduler.Dice
	here    []Here
	_       [64]byte // keeps workers off each other's cache lines
}

// First returns the cell whose X is zero.
func (l *Line) First() Cell { return l.first }

// Tile returns a tile without rows, for its time step and frame number, and for
// a [scheduler.Input] that needs no more than those.
func (l *Line) Tile() scheduler.Tile { return scheduler.Tile(l.sweep.task) }

// Dice returns each cell's random numbers, from their beginning. They depend on the
// world's seed, the frame number, the system's name and the cell, and on nothing else.
func (l *Line) Dice() []scheduler.Dice {
	if l.dice == nil {
		l.dice = make([]scheduler.Dice, l.sweep.shape.Width)
	}
	seed := l.sweep.key + uint64(l.first)*mix.Gamma
	for x := range l.dice {
		l.dice[x] = scheduler.Dice(mix.Hash(seed))
		seed += mix.Gamma
	}
	return l.dice
}

// Here tells a kernel its cell. A kernel that takes a pointer to it runs on every cell, as one that takes a [Near] does.
type Here struct{ Cell Cell }

// Here returns each of the line's cells.
func (l *Line) Here() []Here {
	if l.here == nil {
		l.here = make([]Here, l.sweep.shape.Width)
	}
	for x := range l.here {
		l.here[x].Cell = l.first + Cell(x)
	}
	return l.here
}
