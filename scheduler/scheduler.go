package scheduler

import (
	"fmt"
	"math"
	"runtime"
	"runtime/trace"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/store"
)

// The limits on [Options].
const (
	MaxWorkers  = 1024
	MaxTileRows = 1 << 16
)

// Options say how to run a schedule. None of them changes a result. The zero
// value is a good choice.
type Options struct {
	// Workers is the most goroutines that run systems, the caller's included.
	// Zero means GOMAXPROCS. They start when a frame first has work for them.
	Workers int

	// Strict makes New refuse systems that share a tier and conflict, which
	// otherwise run in name order.
	Strict bool

	// Profile collects the figures for [Scheduler.Timings].
	Profile bool

	// NoFusion makes each tile step finish before the next begins.
	NoFusion bool

	// TileRows fixes the most rows in a tile, a multiple of [store.BlockRows].
	// Zero fits tiles to the cache.
	TileRows int

	// ForceParallel uses the workers even where that is slower, so that tests
	// on small worlds exercise them.
	ForceParallel bool
}

func (o Options) check() error {
	if o.Workers < 0 || o.Workers > MaxWorkers {
		return fmt.Errorf("scheduler: %d workers; want 1 to %d, or 0 for one per CPU", o.Workers, MaxWorkers)
	}
	if o.TileRows < 0 || o.TileRows > MaxTileRows || o.TileRows%store.BlockRows != 0 {
		return fmt.Errorf("scheduler: tiles of %d rows; want a multiple of %d up to %d", o.TileRows, store.BlockRows, MaxTileRows)
	}
	return nil
}

// A Scheduler runs systems on one world, a frame at a time.
type Scheduler struct {
	world   *core.World
	options Options
	systems []*system // by tier, then name
	tiers   int
	stages  []*stage

	clock *core.Type
	frame frame
	home  *place // the calling goroutine's
	pool  *pool  // nil until needed

	inboxes       map[string]anyInbox
	frameStart    []func()
	bufferSerials uint32

	stepping, closed bool
	failure          error // of the last frame, until it is accepted
	stopWatching     func()
}

// New orders the systems, runs their Create functions and returns a scheduler
// ready to step. The order in which they are given has no effect.
//
// A fault in the order is a [*CycleError] or an [*UnknownError], and is found
// before any Create runs. A later error leaves in the world what the Create
// functions have put there.
func New(w *store.World, options Options, systems ...System) (*Scheduler, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	if options.Workers == 0 {
		options.Workers = min(runtime.GOMAXPROCS(0), MaxWorkers)
	}
	tiers, err := sortIntoTiers(systems)
	if err != nil {
		return nil, err
	}
	s := &Scheduler{world: (*core.World)(w), options: options, tiers: len(tiers), clock: (*core.Type)(ClockOf(w).Type())}
	s.home = newPlace(0, &s.frame)
	s.stopWatching = s.world.Watch(&core.Watcher{Restarted: func() { s.failure = nil }})
	if err := s.build(tiers); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Scheduler) build(tiers [][]System) error {
	for tier, defs := range tiers {
		for _, def := range defs {
			if err := s.create(def, tier); err != nil {
				return err
			}
		}
	}
	stepping := s.steppingSystems()
	if err := checkEventOrder(stepping); err != nil {
		return err
	}
	if s.options.Strict {
		if conflicts := findConflicts(stepping); len(conflicts) > 0 {
			return &ConflictError{conflicts}
		}
	}
	if s.options.Profile {
		for _, sys := range stepping {
			sys.startProfile(s.options.Workers)
		}
	}
	s.stages = planStages(stepping, !s.options.NoFusion)
	for _, st := range s.stages {
		st.finish(s.options)
	}
	s.grow(1, 1)
	return nil
}

// steppingSystems returns the systems that do more than initialise.
func (s *Scheduler) steppingSystems() []*system {
	return slices.DeleteFunc(slices.Clone(s.systems), func(sys *system) bool { return sys.kind == KindInit })
}

// grow gives the systems' buffers room for that many workers and jobs. It may
// be called in the middle of a tier, so what they hold is kept.
func (s *Scheduler) grow(workers, jobs int) {
	for _, sys := range s.steppingSystems() {
		for _, grow := range sys.hooks.grow {
			if sys.kind == KindTile {
				grow(workers, jobs)
			} else {
				grow(1, 1)
			}
		}
	}
}

func (s *Scheduler) startWorkers() {
	workers, runs := s.options.Workers, 0
	for _, st := range s.stages {
		runs = max(runs, len(st.runs))
	}
	s.pool = newPool(s.home, workers, min(runs, 8)*maxJobsPerWorker)
	s.grow(workers, workers*maxJobsPerWorker)
}

// Workers returns the most goroutines that s runs systems on.
func (s *Scheduler) Workers() int { return s.options.Workers }

// Step runs one frame with the time step dt, which must be finite.
//
// If a system fails, Step returns a [*SystemError]. The frame is then partly
// applied, its remaining commands are dropped, and later steps return
// [ErrPartialFrame].
func (s *Scheduler) Step(dt float64) (err error) {
	switch {
	case s.stepping:
		panic("scheduler: Step called from a system; frames do not nest")
	case s.closed:
		return ErrClosed
	case s.failure != nil:
		return fmt.Errorf("%w: %w", ErrPartialFrame, s.failure)
	case math.IsNaN(dt) || math.IsInf(dt, 0):
		return fmt.Errorf("scheduler: time step %v is not finite", dt)
	}
	s.world.CheckUnjournaled("Step")
	clock := s.beginFrame(dt)
	completed := false
	defer func() {
		s.stepping = false
		s.world.Thaw()
		if !completed {
			err = s.fail(recover())
		}
	}()
	for _, st := range s.stages {
		s.runStage(st)
	}
	clock.Frame++
	completed = true
	return nil
}

func (s *Scheduler) beginFrame(dt float64) *Clock {
	clock := core.ResourceValue[Clock](s.clock)
	clock.Dt = dt
	s.frame = frame{*clock, mix.Fold(mix.Hash(s.world.Seed()), clock.Frame), trace.IsEnabled()}
	callAll(s.frameStart)
	s.stepping = true
	s.world.Freeze()
	return clock
}

// workerFailure is the panic that carries a worker's failure to Step.
type workerFailure struct{ err *SystemError }

func (s *Scheduler) fail(p any) error {
	if f, ok := p.(workerFailure); ok {
		s.failure = f.err
	} else {
		s.failure = recovered(s.home.system.name, p)
	}
	for _, sys := range s.systems {
		callAll(sys.hooks.discard)
	}
	return s.failure
}

// AcceptPartialFrame lets the scheduler go on from the state that a failed
// frame left. How much of that frame was applied may depend on the workers.
func (s *Scheduler) AcceptPartialFrame() { s.failure = nil }

// Close ends the workers, waiting for them, and releases what the systems hold
// in the world. Closing again does nothing.
func (s *Scheduler) Close() {
	if s.stepping {
		panic("scheduler: Close called from a system; close after Step returns")
	}
	if s.closed {
		return
	}
	s.closed = true
	if s.pool != nil {
		s.pool.close()
	}
	s.stopWatching()
	for _, sys := range slices.Backward(s.systems) {
		callAll(sys.hooks.close)
	}
}
