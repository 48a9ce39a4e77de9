package snapshot

import (
	"errors"
	"fmt"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/snapshot/internal/history"
	"github.com/swath-ecs/swath/store"
)

// ErrExpired is returned for a rewind to a checkpoint that its ring has dropped.
var ErrExpired = errors.New("snapshot: the checkpoint is no longer in the ring")

// A Ring keeps the latest checkpoints of a world in memory, for rollback.
//
// A checkpoint copies the blocks of rows that were stamped since the last one,
// and the resources. A rewind copies back the blocks that differ. Neither
// allocates once the world has stopped growing. The exception is a type that
// holds slices, maps or pointers: what they refer to can change without a
// stamp, so all of that is copied each time. A rewind puts it back in place:
// pointers stay equal, what was shared stays shared, and whoever else holds
// that memory sees its old contents too.
//
// To be able to take back n frames, give the ring room for n+1 checkpoints, and
// take one at the start and one after each frame, replayed ones too.
//
// Checkpoint and Rewind panic inside a loop, a hook, a transaction or a frame.
type Ring struct{ history *history.History }

// A Checkpoint names a state in a [Ring]. The zero Checkpoint names none, and
// counts as expired.
type Checkpoint struct {
	ring          *Ring
	serial, frame uint64
}

// Frame returns the number of frames that were complete at the checkpoint.
func (c Checkpoint) Frame() uint64 { return c.frame }

// NewRing returns an empty ring for up to size checkpoints of w, which may take
// size times the world's memory. It panics unless size is from 1 to 65536.
func NewRing(w *store.World, size int) *Ring {
	if size < 1 || size > history.MaxDepth {
		panic(fmt.Sprintf("snapshot: a ring cannot hold %d checkpoints; give from 1 to %d", size, history.MaxDepth))
	}
	return &Ring{history.New((*core.World)(w), size, checkFor)}
}

// Checkpoint records the world's state, and drops the oldest if the ring is
// full. It fails, and changes nothing, for the types and cycles that [Save] refuses.
func (r *Ring) Checkpoint() (Checkpoint, error) {
	if err := r.history.Take(); err != nil {
		return Checkpoint{}, prefixed(err)
	}
	return r.at(0), nil
}

func (r *Ring) at(age int) Checkpoint {
	serial, frame := r.history.At(age)
	return Checkpoint{r, serial, frame}
}

// Len returns the number of checkpoints. A load or restart drops them all, and
// so does registering a component or relation that a load kept, or
// uninstalling a plugin that has more than systems.
func (r *Ring) Len() int { return r.history.Len() }

// Before returns the latest checkpoint from which the given frame is yet to
// run, or the zero Checkpoint. Frames count from 0.
func (r *Ring) Before(frame uint64) Checkpoint {
	for age := range r.Len() {
		if c := r.at(age); c.frame <= frame {
			return c
		}
	}
	return Checkpoint{}
}

// Rewind returns the world to a checkpoint, which stays in the ring while the
// later ones are dropped. Its only error is [ErrExpired].
//
// Hooks hear of the entities and components that go and come back, on the terms
// of an undo. Indexes and relations follow, trackers and the scheduler's change
// filters get back what they had yet to report, and undo history is dropped.
// Transient resources are left alone. Transient components go back with their
// rows, copied as by assignment.
func (r *Ring) Rewind(to Checkpoint) error {
	if to.ring != nil && to.ring != r {
		panic("snapshot: the checkpoint belongs to another ring")
	}
	for age := range r.Len() {
		if r.at(age) == to {
			r.history.Rewind(age)
			return nil
		}
	}
	return ErrExpired
}

// Close frees the checkpoints, and ends the log that the ring keeps of changes
// to many-to-many relations. A checkpoint after that panics.
func (r *Ring) Close() { r.history.Close() }

// checkFor refuses the types and cycles that Save does, and returns nil for a type without references.
func checkFor(t *core.Type) (history.Check, error) {
	if !t.Layout().HasPointers() {
		return nil, nil
	}
	d, err := declare(t)
	if err != nil || !d.shape.Refers() {
		return nil, err
	}
	return func(values core.Array) error {
		if err := d.shape.CheckDepth(values); err != nil {
			return d.refusal(err)
		}
		return nil
	}, nil
}
