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

func (s *Scheduler) startPool() {
	if s.pool == nil {
		s.pool = newPool(s.home, s.options.Workers)
		s.growBuffers()
	}
}

func (s *Scheduler) runParallel(st *stage) {
	s.startPool()
	for i, r := range st.runs {
		switch {
		case r.idle():
		case r.isTask():
			s.pool.assign(i, r.whole())
		default:
			r.split(s.pool, i)
		}
	}
	if err := s.pool.run(); err != nil {
		panic(failure{err})
	}
}

// split cuts the run into jobs of equal weight. Each worker gets adjacent ones,
// and the same ones every frame, so its rows stay in its cache.
func (r *run) split(p *pool, firstWorker int) {
	total := 0
	for _, bound := range r.tables {
		if n := bound.table.Len(); n > 0 {
			total += n + tableCost
		}
	}
	if total == 0 {
		return
	}
	workers := len(p.workers)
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
			p.assign(firstWorker+k*min(workers, jobs)/jobs, job{run: r, index: k, from: from, to: to})
		}
		from = to
	}
}
