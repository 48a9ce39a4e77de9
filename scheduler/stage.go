package scheduler

import (
	"context"
	"runtime/trace"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/core"
)

// A stage is a set of runs that may go at once.
type stage struct {
	runs     []*run
	systems  []*system // in the order of the frame
	playback []*system // whose commands are applied afterwards

	driven     bool // a host runs it, and publishes its events at the tier's end
	exclusive  bool
	splittable bool // there may be work for more than one worker
	hasChores  bool // some system needs more than calling
	pace       pace
}

// finish settles what does not change from frame to frame.
func (st *stage) finish(options Options) {
	st.exclusive = st.systems[0].kind == KindExclusive
	st.splittable = (options.Workers > 1 || options.Profile) && (len(st.runs) > 1 || !st.runs[0].isTask())
	st.hasChores = slices.ContainsFunc(st.systems, func(s *system) bool {
		return s.kind == KindTile || s.condition != nil || len(s.written)+len(s.hooks.before)+len(s.hooks.after)+len(s.hooks.publish) > 0
	})
	for i, r := range st.runs {
		r.order = i
		r.tiling, r.grain = chooseTiling(r.systems, options.TileRows), core.BlockRows
		if slices.ContainsFunc(r.systems, func(s *system) bool { return s.reduces }) {
			r.grain = spanRows
		}
		r.anyOrder = !slices.ContainsFunc(r.systems, func(s *system) bool { return s.keepsLogs })
		r.label = strings.Join(systemNames(r.systems), "+")
	}
}

func systemNames(systems []*system) []string {
	names := make([]string, len(systems))
	for i, sys := range systems {
		names[i] = sys.name
	}
	return names
}

func (s *Scheduler) runStage(st *stage) {
	if s.meter.on {
		defer s.meter.endStage(st, now())
	}
	if st.hasChores {
		s.prepare(st)
	}
	switch {
	case st.exclusive:
		s.thaw()
		s.runInline(st)
		s.world.Freeze()
	case st.splittable:
		s.runPaced(st)
	default:
		s.runInline(st)
	}
	if st.hasChores {
		for _, sys := range st.systems {
			if !sys.skipped {
				s.home.system = sys
				callAll(sys.hooks.after)
			}
			if !st.driven {
				callAll(sys.hooks.publish)
			}
		}
	}
	if st.playback != nil {
		s.playBack(st.playback)
	}
}

// prepare tests conditions, refreshes what the systems read, and then stamps
// what they write.
func (s *Scheduler) prepare(st *stage) {
	for _, sys := range st.systems {
		s.home.system = sys
		if sys.condition != nil {
			callAll(sys.hooks.beforeCondition)
			sys.skipped = !sys.condition()
		}
		sys.direct = !sys.skipped && !sys.sifts
		if !sys.skipped {
			callAll(sys.hooks.before)
		}
	}
	version, tick := s.world.TableVersion(), s.world.Now()
	for _, r := range st.runs {
		if r.isTask() {
			continue
		}
		r.tileRows = r.tiling.rows(s.world.Len())
		if sys := r.systems[0]; sys.journey != nil && !sys.skipped {
			sys.journey.setOut(s.home, s.world, r.tileRows)
			tick = s.world.Now() // the route may have taken a mark
		}
		if r.version != version {
			r.bind(version)
			r.noteHints()
			r.planBundles(!s.options.NoFusion)
		}
		if r.bundleBytes > 0 {
			s.reserveBundles(r.bundleBytes)
		}
		r.direct = !slices.ContainsFunc(r.systems, func(sys *system) bool { return !sys.direct })
	}
	for _, sys := range st.systems {
		if sys.skipped {
			continue
		}
		if sys.journey == nil || !sys.journey.stampFew(s.world) {
			sys.stamp(tick)
		}
		if sys.kills {
			s.turnover.Prepare(sys.tables)
		}
	}
}

func (r *run) idle() bool {
	for _, sys := range r.systems {
		if !sys.skipped {
			return false
		}
	}
	return true
}

func (s *Scheduler) runInline(st *stage) {
	at := s.home
	at.job, at.dt = 0, s.frame.dt
	for _, r := range st.runs {
		switch {
		case r.isTask() && !s.frame.tracing:
			at.runTask(r.systems[0])
		case r.idle():
		case r.systems[0].journey != nil:
			s.runJourney(r, 1)
		case !r.anyOrder && s.world.Len() >= manyRows && r.rows() >= manyRows:
			s.runInPieces(r)
		default:
			j := r.whole()
			at.doTraced(&j)
		}
	}
}

// runInPieces lets a long run that keeps logs go backward in every other frame too, by giving each piece its own.
func (s *Scheduler) runInPieces(r *run) {
	if s.pieces == nil {
		s.pieces = make([]job, 0, maxJobsPerWorker)
		s.growBuffers()
	}
	s.pieces = s.pieces[:0]
	r.cut(1, func(_ int, j job) { s.pieces = append(s.pieces, j) })
	if s.frame.backward() {
		slices.Reverse(s.pieces)
	}
	for i := range s.pieces {
		s.home.doTraced(&s.pieces[i])
	}
}

func (at *place) doTraced(j *job) {
	if at.frame.tracing {
		defer trace.StartRegion(context.Background(), j.run.label).End()
	}
	at.do(j)
}

func (s *Scheduler) playBack(systems []*system) {
	if len(systems) == 0 {
		return
	}
	s.world.Thaw()
	s.applyTurnover(systems[0])
	for _, sys := range systems {
		s.home.system = sys
		if err := s.play(sys); err != nil {
			panic(abort{err})
		}
	}
	s.world.Freeze()
}

func (s *Scheduler) play(sys *system) error {
	if s.frame.tracing {
		defer trace.StartRegion(context.Background(), sys.name+" commands").End()
	}
	if sys.timers != nil {
		defer sys.timers[0].stop(now())
	}
	if s.probe != nil {
		s.beginTurn()
		defer s.endCommands(sys)
	}
	return sys.commands.Play()
}
