package scheduler

// A crew lends a scheduler's workers to the chores between its steps.
type crew Scheduler

// nanosecondsPerPart is the least work that repays handing it to another worker.
const nanosecondsPerPart = 20_000

func (c *crew) Parts(nanoseconds int) int {
	switch workers := c.options.Workers; {
	case workers == 1 || c.pool != nil && c.pool.pending.Load() > 0:
		return 1
	case c.options.ForceParallel:
		return workers
	default:
		return min(max(nanoseconds/nanosecondsPerPart, 1), minJobsPerWorker*workers)
	}
}

func (c *crew) Spread(parts int, chore func(part int)) {
	s := (*Scheduler)(c)
	// A step that refreshes an index may be one of several that are running.
	if s.options.Workers == 1 || s.pool != nil && s.pool.pending.Load() > 0 {
		for part := range parts {
			chore(part)
		}
		return
	}
	s.startPool()
	for part := range parts {
		s.pool.assign(part*min(s.options.Workers, parts)/parts, job{chore: chore, index: part})
	}
	if err := s.pool.run(); err != nil {
		err.System = s.home.system.name
		panic(failure{err})
	}
}
