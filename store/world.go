package store

import (
	"iter"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
)

// An Entity names one thing in a world. The zero Entity names nothing.
//
// It is 64 bits: its methods Index and Generation return the halves, and
// String prints them as in "7v2". A handle that has died never comes to name
// another entity, except after [World.Restart], a load or a rewind.
type Entity = core.Entity

// Go inlines a method of an internal package into users' code only if this package has inlined it too.
var _ = func(e Entity) uint32 { return e.Index() + e.Generation() }

// A Value is a component value on its way into the world, made by
// [Component.Of].
type Value = core.Value

// MaxEntities is the most entities that a world can hold.
const MaxEntities = core.MaxEntities

// A World holds entities, components and resources. Make one with [NewWorld].
type World core.World

// NewWorld returns an empty world.
func NewWorld() *World { return (*World)(core.NewWorld()) }

func (w *World) core() *core.World { return (*core.World)(w) }

// Spawn creates an entity with the given components, in any order.
// It panics if one is given twice.
func (w *World) Spawn(values ...Value) Entity { return w.core().Spawn(values) }

// SpawnBatch creates n entities, each with a copy of the given components, and
// returns their rows, through which they can be given values of their own.
// The copies are shallow: a slice or map among the values is shared.
func (w *World) SpawnBatch(n int, values ...Value) Rows { return Rows(w.core().SpawnBatch(n, values)) }

// Clone creates an enabled entity with shallow copies of e's components.
// It returns zero if e is dead.
func (w *World) Clone(e Entity) Entity { return w.core().Clone(e) }

// Change gives e the values in add and takes from it the components in remove,
// and reports whether e is alive. Unlike a series of calls of [Component.Add]
// and [Component.Remove], it moves e's row at most once and makes no table for
// the states in between. A value replaces one that e has, and a component that
// e lacks is not missed. It panics if a component is named twice.
//
// The OnRemove hooks run before anything changes, and the OnAdd hooks when
// everything has, each in the order of the components' names.
func (w *World) Change(e Entity, add []Value, remove ...AnyComponent) bool {
	var room [16]*core.Type
	types := room[:0]
	for _, c := range remove {
		types = append(types, core.Writable(c.Type().core(), c, "Change"))
	}
	return w.core().Change(e, add, types)
}

// Destroy destroys e and reports whether it was alive.
func (w *World) Destroy(e Entity) bool { return w.core().Destroy(e) }

// Alive reports whether e has been spawned and not destroyed.
func (w *World) Alive(e Entity) bool { return w.core().Alive(e) }

// DeadHandles yields the dead handles that decide which ones later spawns get: the last of
// each unused slot, in the order of reuse, and then those that an undo has taken back.
func (w *World) DeadHandles() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for e := range w.core().Slots().Dead {
			if !yield(e) {
				return
			}
		}
		slices.Values(w.core().Slots().SpentHandles())(yield)
	}
}

// Len returns the number of living entities, disabled ones included.
func (w *World) Len() int { return w.core().Len() }

// Disable hides e from queries without moving its row, and reports whether it
// is alive. Access by handle keeps working. See also [IncludeDisabled].
func (w *World) Disable(e Entity) bool { return w.core().SetEnabled(e, false) }

// Enable undoes [World.Disable] and reports whether e is alive.
func (w *World) Enable(e Entity) bool { return w.core().SetEnabled(e, true) }

// Enabled reports whether e is alive and not disabled.
func (w *World) Enabled(e Entity) bool { return w.core().Enabled(e) }

// Defer runs f as soon as every structural change is allowed: at once, or when
// the loops and hooks in progress have ended. Deferred functions run in order.
func (w *World) Defer(f func()) { w.core().Defer(f) }

// Clear destroys every entity. Their handles stay dead, and resources and
// capacity are kept.
func (w *World) Clear() { w.core().Clear("Clear") }

// Restart makes w behave as a new world with the same registrations, and keeps
// its capacity. Entities are destroyed, resources return to their initial
// values, the seed to zero, and undo history is dropped. What the slices, maps
// and pointers of an initial value refer to gets its old contents back, in
// place, unless the resource is [Transient].
//
// Restart deliberately issues the same handles again, so that a run can be
// repeated exactly. Handles from before it must be discarded. It panics during
// a frame.
func (w *World) Restart() { w.core().Restart() }

// Replaying reports whether the frame in progress, or between frames the next
// one, had been completed before a rewind. It is also true during the rewind.
// Hooks, observers and systems ask so as not to play a sound twice. An answer
// that changes the world makes a replay differ from the first run.
func (w *World) Replaying() bool { return w.core().Replaying() }

// Seed returns the number that systems' random streams derive from.
func (w *World) Seed() uint64 { return w.core().Seed() }

// SetSeed sets the number that systems' random streams derive from.
func (w *World) SetSeed(seed uint64) { w.core().SetSeed(seed) }

// Checksum returns a digest of the entities' handles, order and components, and
// of the resources and relations. It is the same on every platform.
//
// Pointers, slices, maps and interfaces count by content, and functions and
// channels by whether they are nil. Padding, NaN payloads, the seed, free
// slots and [Transient] data do not count.
func (w *World) Checksum() uint64 { return w.core().Checksum() }
