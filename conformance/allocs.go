package conformance

import (
	"runtime"
	"sync"

	build "github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
)

var instrumented = sync.OnceValue(build.Instrumented)

// checkAllocs fails if a system, with its condition and commands, allocates
// each time it meets the state.
func (k *kit[S, A]) checkAllocs(name string, state S, args A) {
	if instrumented() {
		return
	}
	// Driving a frame has a cost of its own, which shows with the system off.
	on := false
	r := k.build(plain, func(s *scheduler.System) {
		if s.Name == name {
			s.If = switched(s.If, &on)
		}
	})
	defer r.scheduler.Close()
	count := func(running bool) uint64 {
		on = running
		r.seed(state, args)
		dt := r.begin()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r.drive(dt, []string{name}, nil)
		runtime.ReadMemStats(&after)
		return after.Mallocs - before.Mallocs
	}
	// The first runs grow buffers, and the runtime may allocate during any, so the
	// least counts are the true ones.
	count(true)
	with, without := count(true), min(count(false), count(false))
	for i := 0; with > without && i < 8; i++ {
		with, without = min(with, count(true)), min(without, count(false))
	}
	if with > without {
		failf("system %q is in NoAllocs, but its allocations in one run are %d", name, with-without)
	}
}

// switched narrows a condition, which may be nil, to when *on is true.
func switched(condition scheduler.Condition, on *bool) scheduler.Condition {
	return func(s *scheduler.Setup) func() bool {
		if condition == nil {
			return func() bool { return *on }
		}
		holds := condition(s)
		return func() bool { return *on && holds() }
	}
}
