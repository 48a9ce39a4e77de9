package scheduler

const (
	// A run is cut into several jobs for each worker, so that one that finishes
	// early has something to take over.
	minJobsPerWorker = 4
	maxJobsPerWorker = 16
	rowsPerJob       = 8192

	// tableCost is the fixed cost of a table, in rows.
	tableCost = 32
)

func (s *Scheduler) startPool() *pool {
	if s.pool == nil {
		s.pool = newPool(s.home, s.options)
	}
	return s.pool
}

// runParallel runs the stage on the first workers of the pool.
func (s *Scheduler) runParallel(st *stage, workers int) {
	p := s.startPool()
	// A chore may start the pool while a step holds its buffers, so they grow here.
	if !p.hasBuffers {
		p.hasBuffers = true
		s.growBuffers()
	}
	p.reserve(st.maxShare())
	for i, r := range st.runs {
		switch {
		case r.idle():
		case r.systems[0].journey != nil:
			s.runJourney(r, workers)
			return
		case r.isTask():
			p.assign(i%workers, r.whole())
		default:
			r.cut(workers, func(worker int, j job) { p.assign((i+worker)%workers, j) })
		}
	}
	s.runAssigned(workers)
}

func (s *Scheduler) runAssigned(workers int) {
	p := s.pool
	if s.options.Profile {
		defer s.profile.leavePool(p, s.profile.enter())
	}
	if err := p.runJobs(workers); err != nil {
		panic(failure{err})
	}
}

// maxShare bounds the jobs of one worker, so that a change of pace allocates nothing.
func (st *stage) maxShare() int {
	jobs := 0
	for _, r := range st.runs {
		if r.isTask() {
			jobs++
		} else {
			jobs += maxJobsPerWorker
		}
	}
	return jobs
}

// hasSeveralJobs reports whether a second worker would have work in this frame.
func (st *stage) hasSeveralJobs() bool {
	jobs := 0
	for _, r := range st.runs {
		switch {
		case r.idle():
		case r.isTask():
			jobs++
		default:
			jobs += (r.rows() + r.grain - 1) / r.grain
		}
	}
	return jobs > 1
}

func (r *run) rows() int {
	if j := r.systems[0].journey; j != nil {
		return len(j.Entities)
	}
	n := 0
	for _, bound := range r.tables {
		n += bound.table.Len()
	}
	return n
}

// cut cuts the run into jobs of equal weight. Each worker gets adjacent ones,
// and the same ones every frame, so its rows stay in its cache.
func (r *run) cut(workers int, assign func(worker int, j job)) {
	total := 0
	for _, bound := range r.tables {
		if n := bound.table.Len(); n > 0 {
			total += n + tableCost
		}
	}
	if total == 0 {
		return
	}
	jobs := workers * min(max(total/(workers*rowsPerJob), minJobsPerWorker), maxJobsPerWorker)
	jobs = min(jobs, (total+r.grain-1)/r.grain)

	var from position
	table, before := 0, 0 // the table being cut, and the weight before it
	for k := range jobs {
		cut := int(int64(total) * int64(k+1) / int64(jobs))
		to := position{table: len(r.tables)}
		for ; table < len(r.tables); table++ {
			n := r.tables[table].table.Len()
			if n == 0 {
				continue
			}
			if cut < before+n+tableCost {
				to = position{table, min(cut-before, n-1) / r.grain * r.grain}
				break
			}
			before += n + tableCost
		}
		if to != from {
			assign(k*min(workers, jobs)/jobs, job{run: r, index: k, from: from, to: to})
		}
		from = to
	}
}
