package scheduler

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler/internal/command"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

// Commands gives a step its command buffer.
type Commands struct{ owner *system }

// Commands declares that a step queues changes to the world. They are applied
// at the end of its tier, in the order of system names, tables and rows, so a
// system in a later tier sees them.
func (s *Setup) Commands() Commands {
	s.system().commanding = true
	s.needPlayback()
	return Commands{s.system()}
}

// needPlayback makes the system's tier end with a playback.
func (s *Setup) needPlayback() {
	sys := s.system()
	if sys.commands == nil {
		sys.keepsLogs = true
		sys.commands = command.NewQueue(s.scheduler.world, &s.scheduler.bufferSerials)
		sys.hooks.grow = append(sys.hooks.grow, func(_, jobs int) { sys.commands.Grow(jobs) })
		sys.hooks.discard = append(sys.hooks.discard, sys.commands.Discard)
	}
}

// lastCommands follow all that a step has queued. They are for what is queued once it has ended.
type lastCommands struct {
	owner *system
	job   int
}

func (s *Setup) lastCommands() *lastCommands {
	last := &lastCommands{owner: s.Commands().owner}
	last.owner.hooks.grow = append(last.owner.hooks.grow, func(_, jobs int) { last.job = max(last.job, jobs-1) })
	return last
}

func (l *lastCommands) buffer() *command.Buffer { return l.owner.commands.Buffer(l.job) }

// In returns the buffer for a tile or task, valid for as long as that is.
func (c Commands) In(at Context) *CommandBuffer {
	return (*CommandBuffer)(c.owner.commands.Buffer(placeOf(at, c.owner).job))
}

// A CommandBuffer queues changes. Each is applied as the store method of the
// same name would apply it, so one that meets a dead entity is skipped.
//
// For a result that does not depend on the size of tiles, queue everything for
// one row before going on to the next.
type CommandBuffer command.Buffer

func (b *CommandBuffer) buffer() *command.Buffer { return (*command.Buffer)(b) }

// Spawn queues the creation of an entity and returns a provisional handle.
// Later commands from the same tile or task may use that handle, also in the
// Entity fields and arrays, but not slices, of the values they carry. Anywhere
// else it is dead, and its bits depend on the workers: store it in a component
// with [CommandBuffer.Set], never by writing a column.
func (b *CommandBuffer) Spawn(values ...store.Value) store.Entity { return b.buffer().Spawn(values) }

// Destroy queues the destruction of e.
func (b *CommandBuffer) Destroy(e store.Entity) { b.buffer().Destroy(e) }

// Add queues giving e a component, or a new value for it.
func (b *CommandBuffer) Add(e store.Entity, value store.Value) { b.buffer().Add(e, value) }

// Set queues a new value for a component of e. It is skipped if e lacks it.
func (b *CommandBuffer) Set(e store.Entity, value store.Value) { b.buffer().Set(e, value) }

// Remove queues taking a component from e.
func (b *CommandBuffer) Remove(e store.Entity, c store.AnyComponent) {
	b.buffer().Remove(e, core.Writable((*core.Type)(c.Type()), c, "Remove"))
}

// Change queues giving e some values and taking some components from it in one
// move. It panics at once if a component is named twice.
func (b *CommandBuffer) Change(e store.Entity, add []store.Value, remove ...store.AnyComponent) {
	var room [16]*core.Type
	types := room[:0]
	for _, c := range remove {
		types = append(types, core.Writable((*core.Type)(c.Type()), c, "Change"))
	}
	b.buffer().Change(e, add, types)
}

// Enable queues enabling e.
func (b *CommandBuffer) Enable(e store.Entity) { b.buffer().Enable(e) }

// Disable queues disabling e.
func (b *CommandBuffer) Disable(e store.Entity) { b.buffer().Disable(e) }

// A Relation links entities, as those of package relation do.
type Relation interface {
	Link(source, target store.Entity) bool
	Unlink(source, target store.Entity) bool
}

// Link queues linking source to target.
func (b *CommandBuffer) Link(r Relation, source, target store.Entity) {
	b.buffer().Link(r, source, target)
}

// Unlink queues removing the link from source to target.
func (b *CommandBuffer) Unlink(r Relation, source, target store.Entity) {
	b.buffer().Unlink(r, source, target)
}

// CloneTree queues [relation.OneToMany.CloneTree], and returns a provisional handle of the
// new root, on the terms of [CommandBuffer.Spawn]. If root is dead by then, so is the handle.
func (b *CommandBuffer) CloneTree(tree *relation.OneToMany, root store.Entity) store.Entity {
	return b.buffer().CloneTree(tree, root)
}

// EnableTree queues enabling root and the descendants that it has by then.
func (b *CommandBuffer) EnableTree(tree *relation.OneToMany, root store.Entity) {
	b.buffer().EnableTree(tree, root)
}

// DisableTree queues disabling root and the descendants that it has by then.
func (b *CommandBuffer) DisableTree(tree *relation.OneToMany, root store.Entity) {
	b.buffer().DisableTree(tree, root)
}

// A Queue lets a step ask for calls that need the whole world.
type Queue[A any] struct {
	calls *command.Calls[A]
	owner *system
}

// Queues declares that a step queues calls of f, typically the Run method of a
// transaction. They are made in order among the system's commands. An error
// from f fails the frame; wrap f to tolerate one.
func Queues[A any](s *Setup, f func(A) error) Queue[A] {
	sys := s.Commands().owner
	return Queue[A]{command.NewCalls(sys.commands, f), sys}
}

// Push queues one call. Provisional handles in args are resolved.
func (q Queue[A]) Push(at Context, args A) { q.calls.Push(placeOf(at, q.owner).job, args) }
