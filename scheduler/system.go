package scheduler

import (
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler/internal/command"
	"github.com/swath-ecs/swath/store"
)

// A System is a named piece of each frame.
type System struct {
	// Name is unique in a scheduler. It also keys the system's random numbers,
	// and orders it among the systems of its tier.
	Name string

	// Before and After name systems that must be in later and earlier tiers.
	Before, After []string

	// During names systems whose tier this one would like to share. It is a
	// hint: it never overrides Before and After, and unknown names are ignored.
	During []string

	// Fixed makes the system run once for each [Options.FixedStep] of time that
	// has passed, which may be several times in a frame or not at all. Fixed
	// systems have tiers of their own, before all others. Only one of a world's
	// open schedulers may have any.
	Fixed bool

	// First puts the system before every other that is not First, among the
	// fixed systems or among the rest.
	First bool

	// If, unless nil, decides each frame whether the system runs.
	If Condition

	// Create runs once, in the order of the schedule. It may change the world,
	// declares the system's access through its argument, and returns the step.
	// A nil step means that the system only initialises.
	Create func(*Setup) Step
}

// Where returns a copy of a system with a tile step, whose rows are narrowed as
// by [Setup.Where].
func (s System) Where(terms ...store.Term) System {
	create, terms := s.Create, slices.Clone(terms)
	if create != nil {
		s.Create = func(setup *Setup) Step {
			setup.Where(terms...)
			return create(setup)
		}
	}
	return s
}

// A Condition declares what it reads, as Create does, and returns a test. The
// test is called once a frame, and sees the work of the systems before its own.
type Condition func(*Setup) func() bool

// Chain returns copies of the systems, each of which comes after the one
// before it.
func Chain(systems ...System) []System {
	chained := slices.Clone(systems)
	for i := 1; i < len(chained); i++ {
		chained[i].After = append(slices.Clip(chained[i].After), chained[i-1].Name)
	}
	return chained
}

// A Step is what a system does each frame. The methods of [Setup] make one.
type Step interface {
	install(*system)
}

type (
	tileStep      func(Tile)
	taskStep      func(Task) error
	exclusiveStep func(Task) error
)

func (f tileStep) install(s *system)      { s.kind, s.tile = KindTile, f }
func (f taskStep) install(s *system)      { s.kind, s.task = KindTask, f }
func (f exclusiveStep) install(s *system) { s.kind, s.task = KindExclusive, f }

// Kind is the kind of a system's step.
type Kind string

// The kinds of step.
const (
	KindInit      Kind = "init"
	KindTile      Kind = "tile"
	KindTask      Kind = "task"
	KindExclusive Kind = "exclusive"
)

// system is a System once created.
type system struct {
	tile func(Tile)
	task func(Task) error
	// direct is set while tile can be called on any rows without more ado.
	direct  bool
	skipped bool // by its condition, in this frame

	def    System
	name   string
	key    uint64 // hash of name
	kind   Kind
	tier   int
	access []access

	selects   []*core.Type // named by its queries
	filter    core.Filter
	query     *core.Query
	tables    []*core.Table // the query's, when last bound
	bindings  int           // how often tables has changed
	columns   []*core.Type  // read or written by row
	written   []writtenType
	stampedAt core.Tick // when every written table was last stamped
	changed   []*core.Type
	since     core.Tick // when it last ran, if it has a change filter
	reduces   bool
	maskRoom  *[][]uint64 // per worker, if it takes tiles with rows that are not its own
	sifts     bool        // it never takes a tile as it comes
	journey   *journey    // nil unless it follows a route
	keepsLogs bool        // whose order is that of its jobs
	blind     bool        // see Setup.Blind
	kills     bool        // it marks rows in the scheduler's turnover
	broods    []brood
	queries   []*core.Query // those that it walks itself
	scratch   int           // bytes per row
	streams   int           // of random numbers, declared so far

	turn *stage // for a probe to run it by

	condition  func() bool
	commands   *command.Queue // also if it only has births or deaths, which end a tier alike
	commanding bool           // it has declared commands or queued calls
	hooks      hooks
	alone      *stage   // for a host to run it by
	timers     []timer  // per worker, when profiling
	metered    *metered // nil until a monitor has timed a frame
}

// writtenType is a component or resource that a system writes.
type writtenType struct {
	typ    *core.Type
	tables []uint32 // those to stamp, for a column of a tile step
}

// hooks are the chores that a system's handles need done around its step. All
// run on the goroutine that steps the scheduler.
type hooks struct {
	beforeCondition []func()
	before, after   []func()
	publish         []func() // after the step, in the order of the frame
	discard         []func() // empty its buffers, after a failure
	grow            []func(workers, jobs int)
	close           []func()
}

func callAll(hooks []func()) {
	for _, hook := range hooks {
		hook()
	}
}
