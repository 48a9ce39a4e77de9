package scheduler

import (
	"fmt"
	"slices"
)

// Drive runs one frame as [Scheduler.Step] does, but leaves the running of
// systems to the host. It calls host for each tier in turn, and for the fixed
// tiers once for each fixed step. When host returns, the tier ends: its events
// are delivered and its commands applied.
//
// Running each tier's systems in the order of [Tier.Systems] gives the result
// of Step. The host may also reorder or omit them, and use the world between
// them. Its error fails the frame.
func (s *Scheduler) Drive(dt float64, host func(*Tier) error) error {
	return s.runFrame("Drive", dt, func(fixed bool) {
		for i, systems := range s.tiers {
			if systems[0].def.Fixed == fixed {
				s.driveTier(&Tier{scheduler: s, index: i, systems: stepping(systems)}, host)
			}
		}
	})
}

func (s *Scheduler) driveTier(t *Tier, host func(*Tier) error) {
	defer func() { t.scheduler = nil }()
	s.home.system = nil
	s.world.Thaw()
	if err := host(t); t.err != nil {
		panic(failure{t.err})
	} else if err != nil {
		panic(failure{err})
	}
	for _, sys := range t.systems {
		callAll(sys.hooks.publish)
	}
	s.world.Freeze()
	s.playBack(slices.DeleteFunc(t.systems, func(sys *system) bool { return sys.commands == nil }))
}

// A Tier is one tier of a driven frame, valid during the call it is passed to.
type Tier struct {
	scheduler *Scheduler
	index     int
	systems   []*system
	ran       []*system
	err       error
}

// Index returns the tier's position in [Plan.Tiers].
func (t *Tier) Index() int { return t.index }

// Systems returns the tier's systems that have a step, in name order.
func (t *Tier) Systems() []string { return systemNames(t.systems) }

// Run runs one of the tier's systems, if its condition holds. Each may run once.
// An error fails the frame, whatever the host does with it.
func (t *Tier) Run(name string) (err error) {
	s := t.scheduler
	if s == nil || s.home.system != nil {
		panic("scheduler: Tier.Run called after its tier ended, or from a system")
	}
	i := slices.IndexFunc(t.systems, func(sys *system) bool { return sys.name == name })
	if t.err == nil && (i < 0 || slices.Contains(t.ran, t.systems[i])) {
		t.err = fmt.Errorf("scheduler: system %q is not waiting to run in tier %d, which has %q", name, t.index, t.Systems())
	}
	if t.err != nil {
		return t.err
	}
	sys := t.systems[i]
	due := overwriting(t.ran, sys)
	t.ran = append(t.ran, sys)
	if sys.alone == nil {
		sys.alone = newStage(sys)
		sys.alone.driven = true
		sys.alone.finish(s.options)
	}
	s.world.CheckRunnable("Run")
	s.world.Freeze()
	defer func() {
		s.thaw()
		s.home.system = nil
		if p := recover(); p != nil {
			t.err = recovered(name, p)
			if f, ok := p.(failure); ok {
				t.err = f.err
			}
			err = t.err
		}
	}()
	s.playBack(due)
	if s.probe != nil {
		s.outdateCopies()
		s.takeTurn(sys.alone)
	} else {
		s.runStage(sys.alone)
	}
	return nil
}
