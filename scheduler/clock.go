package scheduler

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// Clock is the resource in which a world keeps its place in time.
type Clock struct {
	Frame uint64  // the number of frames completed
	Dt    float64 // the time step of the frame in progress, or of the last one

	// FixedSteps is the number of fixed steps completed, and Fraction how far
	// time has gone towards the next, from 0 up to 1. A renderer interpolates
	// between the last two fixed states by that much.
	FixedSteps uint64
	Fraction   float64
}

// ClockOf returns the clock of w. It is saved and rewound with the world, but
// does not count towards the checksum.
func ClockOf(w *store.World) store.Resource[Clock] {
	clock := store.RegisterResource(w, "swath.clock", Clock{}, store.Transient())
	(*core.Type)(clock.Type()).MarkSaved()
	return clock
}

// fixedSteps names the one scheduler of a world that may use up its clock's fixed steps.
type fixedSteps struct{ owner *Scheduler }

func (s *Scheduler) fixedSteps() *fixedSteps { return core.Attached[fixedSteps](s.world) }

func (s *Scheduler) claimFixedSteps(wanted bool) {
	if steps := s.fixedSteps(); wanted {
		steps.owner = s
	} else if steps.owner == s {
		steps.owner = nil
	}
}
