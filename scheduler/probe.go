package scheduler

// A probe looks at the world after each turn: a system's step, its commands, or a
// tier's births and deaths. Systems then run one by one, which is what a frame means.
type probe struct {
	checker *checker // nil unless Options.Check is set
	watches []*watch // never edited in place, since a watch may stop while they are told
}

// runOneByOne stands in for runStage.
func (s *Scheduler) runOneByOne(st *stage) {
	// The host has had the world, and the clock has moved.
	if c := s.probe.checker; c != nil && (st.driven || begins(s.stages, st) || begins(s.fixedStages, st)) {
		c.outdate()
	}
	for _, sys := range st.systems {
		if sys.turn == nil {
			sys.turn = newStage(sys)
			sys.turn.probed = true
			sys.turn.finish(s.options)
		}
		sys.turn.driven = st.driven
		s.takeTurn(sys)
	}
	s.playBack(st.playback)
}

func begins(stages []*stage, st *stage) bool { return len(stages) > 0 && stages[0] == st }

func (s *Scheduler) takeTurn(sys *system) {
	s.beginTurn()
	s.home.system = sys
	// What a step has written before it fails is still its doing.
	defer s.endStep(sys)
	if s.options.Check {
		s.probe.checker.run(s, sys)
	} else {
		s.runStage(sys.turn)
	}
}

// watches returns those that are open. The last may stop in the middle of a frame.
func (s *Scheduler) watches() []*watch {
	if s.probe == nil {
		return nil
	}
	return s.probe.watches
}

// beginTurn reports what has changed since the last turn, which no system has done.
func (s *Scheduler) beginTurn() {
	for _, w := range s.watches() {
		// A frame that fails drops its marks.
		if !w.doomed(s) {
			w.killer = ""
		}
		w.look(s, "", ViaHost)
	}
}

func (s *Scheduler) endStep(sys *system) {
	for _, w := range s.watches() {
		if w.killer == "" && w.doomed(s) {
			w.killer = sys.name
		}
		w.look(s, sys.name, ViaStep)
	}
}

func (s *Scheduler) endCommands(sys *system) {
	if s.options.Check {
		s.probe.checker.outdate()
	}
	for _, w := range s.watches() {
		w.look(s, sys.name, ViaCommands)
	}
}
