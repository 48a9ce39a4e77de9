package scheduler

import (
	"errors"
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/store"
)

// A Setup is how a system declares its access. It is valid during Create only.
type Setup struct {
	scheduler *Scheduler
	building  *system // nil once Create has returned
	madeStep  bool
	hasRows   bool // something was declared that only a tile step can use
	ports     []string
}

func (s *Setup) system() *system {
	if s.building == nil {
		panic("scheduler: Setup used after Create returned; declare all access inside Create")
	}
	return s.building
}

// own returns the type of c, which must belong to the scheduler's world.
func (s *Setup) own(c store.AnyComponent) *core.Type {
	t := (*core.Type)(c.Type())
	s.scheduler.world.Own(t)
	return t
}

// World returns the world, for Create to register types and make entities.
// A step that keeps it escapes the scheduler's knowledge: direct writes panic,
// and direct reads may race.
func (s *Setup) World() *store.World { return (*store.World)(s.scheduler.world) }

// Fail abandons Create, and makes [New] or [Scheduler.Add] return err under the system's name.
func (s *Setup) Fail(err error) { panic(abort{err}) }

// OnClose has f called when the system is removed or the scheduler closes, or
// if adding it fails.
func (s *Setup) OnClose(f func()) { s.system().hooks.close = append(s.system().hooks.close, f) }

// Where narrows the rows of a tile step, which otherwise are those that have
// every column it reads or writes. A column named in [store.Optional] or
// [store.AnyOf] is not required, and is nil in tiles that lack it.
func (s *Setup) Where(terms ...store.Term) {
	s.hasRows = true
	for _, term := range terms {
		s.system().filter.Add(s.scheduler.world, core.Term(term))
	}
}

// EachTile returns a step that calls f for every tile of the system's rows.
// Tiles go to several workers at once. Their size and order are not specified,
// so f should treat each row on its own.
func (s *Setup) EachTile(f func(Tile)) Step { return s.made(tileStep(f)) }

// Task returns a step that calls f once a frame, beside other systems that do
// not conflict with its access.
func (s *Setup) Task(f func(Task) error) Step { return s.made(taskStep(f)) }

// Exclusive returns a step that calls f once a frame, alone. It may do anything
// to the world, such as change its structure or run transactions.
func (s *Setup) Exclusive(f func(*store.World, Task) error) Step {
	w := s.World()
	return s.made(exclusiveStep(func(t Task) error { return f(w, t) }))
}

func (s *Setup) made(step Step) Step {
	s.madeStep = true
	return step
}

// create runs a system's Create function. Even after an error, the system is
// returned for closing.
func (s *Scheduler) create(def System) (sys *system, err error) {
	def.Before, def.After, def.During = slices.Clone(def.Before), slices.Clone(def.After), slices.Clone(def.During)
	sys = &system{def: def, name: def.Name, key: mix.SystemKey(def.Name), kind: KindInit}
	setup := &Setup{scheduler: s, building: sys}
	defer func() {
		setup.building = nil
		if p := recover(); p != nil {
			err = recovered(def.Name, p)
		}
	}()
	if def.Create == nil {
		setup.Fail(errors.New("has no Create function"))
	}
	if def.If != nil {
		setup.condition(def.If)
	}
	conditionAccess := sys.access
	sys.access = nil
	if step := def.Create(setup); step != nil {
		step.install(sys)
	}
	if err := setup.validate(); err != nil {
		setup.Fail(err)
	}
	// A condition is tested before the step starts, so it may look up what the
	// step writes.
	for _, a := range conditionAccess {
		sys.declare(a.name, a.mode)
	}
	if sys.kind == KindTile {
		setup.finishQuery()
		if sys.journey != nil {
			if err := sys.journey.check(); err != nil {
				setup.Fail(err)
			}
		}
	}
	setup.shieldFromTransients()
	if s.options.Check {
		s.probe.checker.enlist(sys)
	}
	if s.options.Profile && sys.kind != KindInit {
		sys.startProfile(s.options.Workers)
	}
	return sys, nil
}

func (s *Setup) condition(declare Condition) {
	sys := s.building
	sys.condition = declare(s)
	if s.hasRows || sys.commands != nil || sys.changed != nil ||
		slices.ContainsFunc(sys.access, func(a access) bool { return a.mode.writes() }) {
		s.Fail(errors.New("its condition may only look up components and read resources, indexes and events"))
	}
	sys.hooks.beforeCondition, sys.hooks.before = sys.hooks.before, nil
}

// validate checks that the system's access suits its kind of step.
func (s *Setup) validate() error {
	sys := s.building
	switch {
	case sys.kind == KindInit && s.madeStep:
		return errors.New("made a step but returned nil; return the step from Create")
	case sys.kind == KindInit:
		return nil
	case sys.tile == nil && sys.task == nil:
		return errors.New("its step is a nil function")
	case sys.kind == KindExclusive && len(sys.names(accumulate)) > 0:
		return errors.New("accumulates, but an exclusive step may move the rows that the parts are for; write to them directly, or use a task")
	case sys.kind != KindTile && len(sys.columns) > 0:
		return fmt.Errorf("declares columns, such as that of %q, which need EachTile; a task uses LooksUp in place of Reads, and Updates in place of Writes", sys.columns[0].Name())
	case sys.kind != KindTile:
		if s.hasRows {
			return errors.New("declares Where, Mask, Blind, Follows, Deaths, Scratch, Draws or Samples, which need EachTile; a task uses Query, LooksUp and Updates")
		}
		return nil
	}
	written := sys.names(writeRow)
	for _, a := range sys.access {
		switch {
		case a.mode == update:
			return fmt.Errorf("updates %q, but a tile step writes only its own rows; use Writes, commands or a task", a.name)
		case a.mode == lookUp && slices.Contains(written, a.name):
			return fmt.Errorf("both writes and looks up %q, so its result would depend on the order of tiles; "+
				"write to a second component and copy it back in a later system", a.name)
		}
	}
	for _, w := range sys.written {
		if w.typ.Is(core.Resource) {
			return fmt.Errorf("writes resource %q from tiles, which run at once; use Reduces or a task", w.typ.Name())
		}
	}
	return nil
}

func (s *Setup) finishQuery() {
	sys, w := s.building, s.scheduler.world
	for _, t := range slices.Concat(sys.columns, sys.changed) {
		if !sys.filter.MayLack(t) {
			sys.filter.Add(w, core.NewTerm(core.With, t))
		}
	}
	sys.query = w.NewQuery(sys.filter, true)
	sys.selects = append(sys.selects, sys.filter.Deciders()...)
	sys.sifts = sys.reduces || sys.changed != nil || sys.query.ByRow()
}

// shieldFromTransients keeps transient components that a system does not name from
// ending its runs, wherever that could change the order in which it adds numbers up.
func (s *Setup) shieldFromTransients() {
	sys := s.building
	steers := sys.commands != nil || sys.kind == KindExclusive || slices.ContainsFunc(sys.access, func(a access) bool {
		t := s.scheduler.world.Lookup(a.name)
		return a.mode.writes() && (t == nil || !t.Is(core.Transient))
	})
	for i := 0; steers && i < len(sys.queries); i++ {
		sys.queries[i].SetIncurious()
	}
	if sys.kind == KindTile && (steers && sys.reduces || sys.blind) {
		sys.query.SetIncurious()
	}
}
