package scheduler

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/store"
)

// A Scheduler runs systems on one world, a frame at a time.
type Scheduler struct {
	world   *core.World
	options Options

	systems             []*system   // by tier, then name
	tiers               [][]*system // the same, with the fixed tiers first
	roster              roster
	fixedStages, stages []*stage
	planned             bool // the stages are those of systems
	channels            []anyChannel
	bufferSerials       uint32

	clock    *Clock
	frame    frame
	probe    *probe         // nil unless it checks or watches
	home     *place         // the calling goroutine's
	pieces   []job          // of a long run on one worker; nil until there is one
	turnover *core.Turnover // nil until a system has births or deaths
	broods   []*core.Brood  // room for those that are being applied
	pool     *pool          // nil until needed

	profile  frameProfile
	monitor  *Monitor
	attended bool // the monitor is having its turn, or has had it
	meter    meter

	busy         bool // in a frame or a Create function
	closed       bool
	failure      error // of the last frame, until it is accepted
	stopWatching func()
}

// New returns a scheduler with the systems added, as by [Scheduler.Add].
func New(w *store.World, options Options, systems ...System) (*Scheduler, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	s := &Scheduler{world: (*core.World)(w), options: options.withDefaults()}
	s.clock = core.ResourceValue[Clock]((*core.Type)(ClockOf(w).Type()))
	s.roster = newRoster(nil)
	if options.Check {
		s.probe = &probe{checker: new(checker)}
	}
	s.home = newPlace(0, &s.frame)
	s.world.CheckWritable("scheduler.New")
	s.stopWatching = s.world.Hook(
		s.world.WatchTimeline(&core.TimelineWatcher{Restarted: func() { s.failure = nil }}), func() { s.claimFixedSteps(false) })
	if err := s.Add(systems...); err != nil {
		s.Close()
		return nil, err
	}
	s.plan()
	return s, nil
}

// Add puts systems into the schedule and runs their Create functions. The order
// in which they are given has no effect. It is for use between frames.
//
// A fault in the order, such as a [*CycleError] or an [*UnknownSystemError], is
// found before any Create runs. After any error the schedule is as it was, but
// the world keeps what Create functions have put there.
func (s *Scheduler) Add(systems ...System) error {
	s.checkBetweenFrames("Add")
	if len(systems) == 1 && !s.closed {
		if tier, ok := s.tierFor(systems[0]); ok {
			return s.insert(systems[0], tier)
		}
	}
	return s.rebuild("Add", append(s.definitions(), systems...))
}

// Remove takes systems out of the schedule, between frames. It fails, and
// removes none, if one that remains names one of them in Before or After.
func (s *Scheduler) Remove(names ...string) error {
	unwanted := make(map[string]bool, len(names))
	for _, name := range names {
		if s.roster.byName[name] == nil {
			return fmt.Errorf("scheduler: no system %q to remove%s", name, suggest.Hint(name, systemNames(s.systems)))
		}
		unwanted[name] = true
	}
	return s.rebuild("Remove", slices.DeleteFunc(s.definitions(), func(def System) bool { return unwanted[def.Name] }))
}

func (s *Scheduler) definitions() []System {
	defs := make([]System, len(s.systems))
	for i, sys := range s.systems {
		defs[i] = sys.def
	}
	return defs
}

func (s *Scheduler) checkBetweenFrames(op string) {
	if s.busy {
		panic("scheduler: " + op + " called from a system; call it between frames")
	}
}

// rebuild makes defs the schedule, keeping the systems that exist already.
func (s *Scheduler) rebuild(op string, defs []System) error {
	s.checkBetweenFrames(op)
	if s.closed {
		return ErrClosed
	}
	sorted, err := sortIntoTiers(defs)
	if err != nil {
		return err
	}
	var added []string
	for _, def := range defs[min(len(s.systems), len(defs)):] {
		added = append(added, def.Name)
	}
	s.busy = true
	defer s.world.Leave(s.world.Enter(core.Creating))
	defer func() { s.busy = false }()
	tiers, err := s.instantiate(sorted)
	if err == nil {
		err = s.check(tiers)
	}
	unwanted := tiers
	if err == nil {
		unwanted, s.tiers = s.tiers, tiers
	}
	s.settle(slices.Concat(unwanted...))
	if err == nil {
		s.world.Registered("system", nil, added...)
	}
	return err
}

// instantiate finds or creates each system. After an error it returns those
// that it got to.
func (s *Scheduler) instantiate(sorted [][]System) ([][]*system, error) {
	tiers := make([][]*system, len(sorted))
	for i, defs := range sorted {
		for _, def := range defs {
			var err error
			sys := s.roster.byName[def.Name]
			if sys == nil {
				sys, err = s.create(def)
			}
			if tiers[i] = append(tiers[i], sys); err != nil {
				return tiers, err
			}
		}
	}
	return tiers, nil
}

// numberTiers tells each system its tier, and returns them all in order.
func numberTiers(tiers [][]*system) []*system {
	for i, tier := range tiers {
		for _, sys := range tier {
			sys.tier = i
		}
	}
	return slices.Concat(tiers...)
}

func (s *Scheduler) check(tiers [][]*system) error {
	systems := stepping(numberTiers(tiers))
	if owner := s.fixedSteps().owner; len(systems) > 0 && systems[0].def.Fixed && owner != nil && owner != s {
		return &SystemError{System: systems[0].name, Err: errSharedClock}
	}
	if s.options.Strict {
		if conflicts := findConflicts(systems); len(conflicts) > 0 {
			return &ConflictError{conflicts}
		}
	}
	return checkEventOrder(systems)
}

func closeSystems(systems []*system) {
	for _, sys := range slices.Backward(systems) {
		callAll(sys.hooks.close)
	}
}

// settle derives all but the stages from s.tiers, and closes those of the
// candidates that are not in them.
func (s *Scheduler) settle(candidates []*system) {
	s.systems, s.planned = numberTiers(s.tiers), false
	s.roster = newRoster(s.systems)
	closeSystems(without(candidates, s.systems))
	systems := stepping(s.systems)
	s.claimFixedSteps(len(systems) > 0 && systems[0].def.Fixed)
	events := make(map[string]bool)
	for _, sys := range systems {
		for _, name := range sys.names(emit, receive) {
			events[name] = true
		}
	}
	s.channels = slices.DeleteFunc(s.channels, func(c anyChannel) bool { return !events[c.eventName()] })
	s.growBuffers()
}

// plan brings the stages up to date. It waits until they are needed, so that
// many changes to the schedule share its cost.
func (s *Scheduler) plan() {
	if s.planned {
		return
	}
	systems := stepping(s.systems)
	fixed := 0
	for fixed < len(systems) && systems[fixed].def.Fixed {
		fixed++
	}
	s.fixedStages, s.stages = planStages(systems[:fixed], s.options), planStages(systems[fixed:], s.options)
	s.planned = true
}

// stepping returns the systems that do more than initialise.
func stepping(systems []*system) []*system {
	return slices.DeleteFunc(slices.Clone(systems), func(sys *system) bool { return sys.kind == KindInit })
}

// growBuffers gives the systems room for the workers that exist. It may be
// called in the middle of a tier, so what the buffers hold is kept.
func (s *Scheduler) growBuffers() {
	for _, sys := range stepping(s.systems) {
		s.growBuffersOf(sys)
	}
}

func (s *Scheduler) growBuffersOf(sys *system) {
	workers, jobs := 1, 1
	if s.pool != nil && sys.kind == KindTile {
		workers, jobs = s.options.Workers, s.options.Workers*maxJobsPerWorker
	} else if s.pieces != nil && sys.kind == KindTile {
		jobs = maxJobsPerWorker
	}
	for _, grow := range sys.hooks.grow {
		grow(workers, jobs)
	}
}

// Workers returns the most goroutines that s runs systems on.
func (s *Scheduler) Workers() int { return s.options.Workers }

// Close ends the workers, waiting for them, and releases what the systems hold
// in the world. Closing again does nothing.
func (s *Scheduler) Close() {
	s.checkBetweenFrames("Close")
	if s.closed {
		return
	}
	s.closed = true
	s.closeMonitor()
	if s.pool != nil {
		s.pool.close()
	}
	s.stopWatching()
	closeSystems(s.systems)
}
