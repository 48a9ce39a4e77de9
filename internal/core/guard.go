package core

import "fmt"

// World.state is zero when a structural change needs no checks and has nobody
// to tell, so the fast paths test one word. It is atomic because concurrent
// readers count their loops in it.
const (
	tableLoop  = 1 << 0  // unit of the count of live Tables loops
	entityLoop = 1 << 24 // unit of the count of live Entities loops
	loopsMask  = 1<<48 - 1

	frozen     = 1 << 48 // a frame's parallel steps are running
	inHook     = 1 << 49
	journaling = 1 << 50
	watching   = 1 << 51 // the world itself has watchers
	ranked     = 1 << 52 // some query holds ranks, which a structural change must outdate
)

func (w *World) has(flags uint64) bool { return w.state.Load()&flags != 0 }

// CheckWritable panics if not even values may be written.
func (w *World) CheckWritable(op string) {
	if w.has(frozen) {
		panicFrozen(op)
	}
}

func panicFrozen(op string) {
	panic(fmt.Sprintf("store: %s during a tile or task step; declare the access in Create, "+
		"queue a command, or make the step exclusive", op))
}

// checkAppend panics unless rows may be appended.
func (w *World) checkAppend(op string) {
	w.CheckWritable(op)
	switch {
	case w.has(inHook):
		panic(fmt.Sprintf("store: %s inside a hook; pass the change to World.Defer", op))
	case w.has(entityLoop - 1):
		panic(fmt.Sprintf("store: %s inside a Tables loop, whose slices it could move; "+
			"loop over Entities, or pass the change to World.Defer", op))
	}
	w.outdateRanks()
}

// checkChange panics unless e's row may be moved.
func (w *World) checkChange(op string, e Entity) {
	w.checkAppend(op)
	for _, c := range w.loops.cursors {
		if c.current != e || len(w.loops.cursors) > 1 {
			panic(fmt.Sprintf("store: %s of entity %v inside an Entities loop, which allows changes to its "+
				"current entity alone, and none when nested; pass the change to World.Defer", op, e))
		}
	}
}

// CheckIdle panics unless any change at all is allowed.
func (w *World) CheckIdle(op string) {
	w.checkAppend(op)
	if w.has(loopsMask) {
		panic(fmt.Sprintf("store: %s inside an Entities loop; do it after the loop, or pass it to World.Defer", op))
	}
}

// CheckUnjournaled is CheckIdle for what a transaction cannot roll back.
func (w *World) CheckUnjournaled(op string) {
	w.CheckIdle(op)
	if w.has(journaling) {
		panic(fmt.Sprintf("store: %s inside a transaction, which could not roll it back", op))
	}
}

// CheckRunnable is CheckUnjournaled for running systems. That is no structural change
// in itself, so ranks and spots stay.
func (w *World) CheckRunnable(op string) {
	if w.has(frozen | inHook | loopsMask | journaling) {
		w.CheckUnjournaled(op)
	}
}

// CheckBetweenFrames is CheckUnjournaled for what begins a new timeline, which
// the rest of a frame and its queued commands would not belong to.
func (w *World) CheckBetweenFrames(op string) {
	w.CheckUnjournaled(op)
	if w.phase == InFrame {
		panic(fmt.Sprintf("store: %s during a frame; do it once Step has returned", op))
	}
}

// A Phase says what the world's schedulers are doing.
type Phase uint8

// The phases.
const (
	Idle     Phase = iota
	Creating       // running a system's Create function
	InFrame
)

// Phase returns the furthest that any scheduler has gone.
func (w *World) Phase() Phase { return w.phase }

// Enter begins a phase, which may be within another, and returns what to give to Leave.
func (w *World) Enter(p Phase) (outer Phase) {
	outer, w.phase = w.phase, max(w.phase, p)
	return outer
}

// Leave ends a phase.
func (w *World) Leave(outer Phase) { w.phase = outer }

// Freeze refuses every direct write until Thaw.
func (w *World) Freeze() { w.state.Or(frozen) }

// Thaw ends Freeze.
func (w *World) Thaw() { w.state.And(^uint64(frozen)) }

// Frozen reports whether direct writes are refused.
func (w *World) Frozen() bool { return w.has(frozen) }
