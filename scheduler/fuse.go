package scheduler

import "slices"

// A frame means its systems run one by one, by tier and then by name. The plan
// departs from that only where no system could tell:
//
//	frame  stages, one after another
//	stage  runs, which may go at once
//	run    one task, or tile steps that go back to back on each tile

// planStages groups the systems, which are in the order of the frame.
func planStages(systems []*system, options Options) []*stage {
	var stages []*stage
	open := newDraft(!options.NoFusion)
	endStage := func(playback []*system) {
		st := open.stage()
		st.playback = playback
		st.finish(options)
		stages, open = append(stages, st), newDraft(open.fuse)
	}
	var pending []*system // those of this tier whose commands await its end
	var queuing []*system // those of pending whose commands may fall due earlier
	for i, sys := range systems {
		if due := overwriting(queuing, sys); len(due) > 0 {
			endStage(due)
			pending, queuing = without(pending, due), without(queuing, due)
		}
		if !open.admits(sys) {
			endStage(nil)
		}
		open.add(sys)
		if sys.commands != nil {
			pending = append(pending, sys)
			if len(sys.names(queue)) > 0 {
				queuing = append(queuing, sys)
			}
		}
		if last := i+1 == len(systems); last || systems[i+1].tier != sys.tier && len(pending) > 0 {
			endStage(pending)
			pending, queuing = nil, nil
		}
	}
	return stages
}

// without returns a copy of systems that lacks the unwanted.
func without(systems, unwanted []*system) []*system {
	drop := make(map[*system]bool, len(unwanted))
	for _, sys := range unwanted {
		drop[sys] = true
	}
	return slices.DeleteFunc(slices.Clone(systems), func(sys *system) bool { return drop[sys] })
}

// overwriting returns those of the systems whose commands cannot wait until sys has run.
func overwriting(earlier []*system, sys *system) []*system {
	return slices.DeleteFunc(slices.Clone(earlier), func(p *system) bool { return !p.overwrites(sys) })
}

func newStage(sys *system) *stage {
	return &stage{systems: []*system{sys}, runs: []*run{{systems: []*system{sys}}}}
}

// fusable is false for a step with a change filter, because a fused run stamps
// all its writes before it starts.
func (s *system) fusable() bool { return s.kind == KindTile && s.changed == nil && s.journey == nil }

// solitary is true of a step that has a stage to itself.
func (s *system) solitary() bool { return s.kind == KindExclusive || s.journey != nil }
