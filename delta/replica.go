package delta

import (
	"bytes"
	"cmp"
	"fmt"
	"io"

	"github.com/swath-ecs/swath/store"
)

// Options configure a [Replica].
type Options struct {
	_ [0]func()

	// Slots is for a world that has local entities beside the sender's. It is the most
	// entities that the sender will ever have at once. Local ones get the indexes from
	// there on, and each index below takes 12 bytes.
	Slots int

	// MaxBytes limits the length of a delta, and the memory that its contents and
	// the slots up to its highest entity take. Zero means 1 GiB.
	MaxBytes int
}

// A Replica applies the deltas of one [Feed] to a world.
type Replica struct {
	world    *store.World
	progress store.Resource[progress]
	slots    int
	maxBytes int

	feed     uint64 // zero until a delta has been applied
	schema   *schema
	schemaAt uint64 // the version of the last delta that brought the schema
	lost     bool   // the feed takes the world to have a version that it lacks

	in       reader
	update   update
	commit   func() // of update; bound once
	received bytes.Buffer
	limited  io.LimitedReader
}

// progress is kept in the replica's world, so that it stays true when that is rewound, loaded or restarted.
type progress struct {
	Feed, Version uint64
	Slots         uint32 // those below are the sender's
}

const progressName = "swath.replica"

// NewReplica returns a replica that follows the feed of the first delta it applies. If
// w has followed another feed, that delta replaces its entities, so make a new
// replica for each new connection. Register the sender's types with w before the first delta.
//
// It registers the resource "swath.replica". It panics if an option is out of range, or if w
// already has a local entity among the Slots.
func NewReplica(w *store.World, options Options) *Replica {
	if options.Slots < 0 || options.Slots > store.MaxEntities || options.MaxBytes < 0 {
		panic(fmt.Sprintf("delta: Slots is %d and MaxBytes is %d; give from 0 to %d slots, and no negative limit",
			options.Slots, options.MaxBytes, store.MaxEntities))
	}
	r := &Replica{world: w, slots: options.Slots, maxBytes: min(cmp.Or(options.MaxBytes, 1<<30), maxSize)}
	r.progress = store.RegisterResource(w, progressName, progress{})
	r.commit = r.commitOnce
	if e := r.localBelow(options.Slots); e != 0 {
		panic(fmt.Sprintf("delta: the local entity %v is among the sender's %d slots; call NewReplica before spawning", e, options.Slots))
	}
	r.cede(options.Slots)
	return r
}

// localBelow returns some local entity whose index is below n, or zero.
func (r *Replica) localBelow(n int) store.Entity {
	for slot := r.progress.Get().Slots; int64(slot) < int64(n); slot++ {
		if e := r.world.InSlot(slot); e != 0 {
			return e
		}
	}
	return 0
}

// cede leaves at least n slots to the sender.
func (r *Replica) cede(n int) {
	slots := max(r.progress.Get().Slots, uint32(n))
	r.world.Cede(int(slots))
	if slots > r.progress.Get().Slots {
		r.progress.Ptr().Slots = slots
	}
}

// Version returns what to give to [Feed.Ack]: the [Source.Version] that the world is at. It
// is zero before the first delta, and when the feed has to start again because the world
// has gone back behind what was acknowledged.
func (r *Replica) Version() uint64 {
	if r.lost {
		return 0
	}
	return r.held()
}

func (r *Replica) held() uint64 {
	if p := r.progress.Get(); r.feed != 0 && p.Feed == r.feed {
		return p.Version
	}
	return 0
}

// Apply brings the world to the state that a delta leads to, and keeps none of the data.
// After an error the world is as it was. Hooks run as each change is made, and what they
// defer runs when all are. Apply panics inside a loop, a hook, a transaction, or a step that is not exclusive.
func (r *Replica) Apply(data []byte) error {
	r.cede(0) // which a load has undone, and which panics if the world is busy
	body, err := openFrame(data, r.maxBytes)
	if err != nil {
		return err
	}
	if err := r.read(body); err != nil {
		r.update.release()
		return err
	}
	// As deferred work, the changes are one operation, which relations' policies wait for.
	r.update.pending = true
	r.world.Defer(r.commit)
	r.commitOnce() // if Apply is itself deferred work
	return nil
}

// Receive reads one delta from a stream and applies it. It returns [io.EOF] if the stream ends before
// a delta begins. After any error but [ErrOrder], the stream may be left in the middle of one.
func (r *Replica) Receive(from io.Reader) error {
	r.received.Reset()
	if err := r.receive(from, prefixSize); err != nil {
		return err
	}
	if r.received.Len() == 0 {
		return io.EOF
	}
	size, err := frameSize(r.received.Bytes(), r.maxBytes)
	if err != nil {
		return err
	}
	if err := r.receive(from, size-prefixSize); err != nil {
		return err
	}
	return r.Apply(r.received.Bytes())
}

// receive reads up to n bytes. Memory grows with what arrives, not with what was promised.
func (r *Replica) receive(from io.Reader, n int) error {
	r.limited = io.LimitedReader{R: from, N: int64(n)}
	_, err := r.received.ReadFrom(&r.limited)
	r.limited.R = nil
	if err != nil {
		return fmt.Errorf("delta: %w", err)
	}
	return nil
}
