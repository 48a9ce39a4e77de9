package scheduler

// A probe looks at the world after each turn: a system's step, its commands, or a
// tier's births and deaths. Systems then run one by one, which is what a frame means.
type probe struct {
	checker *checker // nil unless Options.Check is set
	watches []*watch // never edited in place, since a watch may stop while they are told
}

// runOneByOne runs the stages of a pass.
func (s *Scheduler) runOneByOne(stages []*stage) {
	s.outdateCopies()
	for _, st := range stages {
		for _, sys := range st.systems {
			if sys.turn == nil {
				sys.turn = newStage(sys)
				sys.turn.finish(s.options)
			}
			s.takeTurn(sys.turn)
		}
		s.playBack(st.playback)
	}
}

// outdateCopies says that the world has been open to any change.
func (s *Scheduler) outdateCopies() {
	if s.options.Check {
		s.probe.checker.outdate()
	}
}

// takeTurn runs the stage of one system.
func (s *Scheduler) takeTurn(st *stage) {
	s.beginTurn()
	s.home.system = st.systems[0]
	// What a step has written before it fails is still its doing.
	defer s.endStep(st.systems[0])
	if s.options.Check {
		s.probe.checker.run(s, st)
	} else {
		s.runStage(st)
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
	s.outdateCopies()
	for _, w := range s.watches() {
		w.look(s, sys.name, ViaCommands)
	}
}
