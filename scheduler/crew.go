package scheduler

import "runtime"

// A crew lends a scheduler's workers to the chores between its steps.
type crew Scheduler

// nanosecondsPerPart is the least work that repays handing it to another worker.
const nanosecondsPerPart = 20_000

// nested reports whether the caller is itself a job or a part, as is a step that
// refreshes an index while others are running.
func (c *crew) nested() bool { return c.pool != nil && c.pool.running }

// workers returns how many can be at a chore at once.
func (c *crew) workers() int {
	if c.options.ForceParallel || c.options.Workers == 1 {
		return c.options.Workers
	}
	return min(c.options.Workers, runtime.GOMAXPROCS(0))
}

func (c *crew) Parts(nanoseconds int) int {
	parts := nanoseconds / nanosecondsPerPart
	switch {
	case c.nested():
		return 1
	case c.options.ForceParallel && c.options.Workers > 1:
		return c.options.Workers
	case parts < 2:
		return 1
	}
	if workers := c.workers(); workers > 1 {
		return min(parts, minJobsPerWorker*workers)
	}
	if c.options.Profile {
		return 2 // so that the profile sees what could be shared
	}
	return 1
}

func (c *crew) Spread(parts int, chore func(part int)) {
	if !c.nested() {
		if workers := min(c.workers(), parts); workers > 1 {
			c.share(workers, parts, chore)
			return
		}
		if c.options.Profile {
			defer c.profile.leave(c.profile.enter())
		}
	}
	for part := range parts {
		chore(part)
	}
}

func (c *crew) share(workers, parts int, chore func(part int)) {
	p := (*Scheduler)(c).startPool()
	if c.options.Profile {
		defer c.profile.leavePool(p, c.profile.enter())
	}
	err := p.runChore(workers, parts, chore)
	if err == nil {
		return
	}
	if c.home.system == nil {
		panic(err.Err) // the chore is that of a driven frame's host
	}
	err.System = c.home.system.name
	panic(failure{err})
}
