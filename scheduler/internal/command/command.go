// Package command records structural changes and plays them back.
//
// A command is a header word (operation and operand) and its entities, then its
// values. A value is its type's id and its bytes, or, if it is large or holds
// pointers, its type's id alone, with a box in a second log.
//
// A spawn of the same types as a recent one is a header word and its packed
// values. Runs of such spawns and of destructions are played together.
package command

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler/internal/pagelog"
)

type op uint8

const (
	opSpawn op = iota
	opSpawnAlike
	opDestroy
	opAdd
	opSet
	opRemove
	opChange
	opEnable
	opDisable
	opLink
	opUnlink
	opCloneTree
	opEnableTree
	opDisableTree
	opCall
)

// Linker is a relation.
type Linker interface {
	Link(source, target core.Entity) bool
	Unlink(source, target core.Entity) bool
}

// Queue holds the buffers of one system.
type Queue struct {
	world   *core.World
	serials *uint32 // shared by a scheduler's queues, to tell buffers apart
	buffers []Buffer
	words   pagelog.Set[uint64]
	linkers pagelog.Set[Linker]
	boxes   boxes
	callees []callee

	// State of the playback in progress.
	playing *Buffer
	created []core.Entity // by the ordinal in their provisional handles
	values  []core.Value
	types   []*core.Type
	run     *run // nil until there is something to play
}

// Buffer holds the commands from one range of rows.
type Buffer struct {
	queue    *Queue
	words    *pagelog.Log[uint64]
	index    int
	serial   uint32
	spawned  uint32
	newest   uint32 // among the packings
	packings packings
	_        [96]byte // keeps neighbouring buffers off each other's cache lines
}

// NewQueue returns a queue without buffers.
func NewQueue(w *core.World, serials *uint32) *Queue { return &Queue{world: w, serials: serials} }

// Grow adds buffers until there are n. Earlier results of Buffer go stale.
func (q *Queue) Grow(n int) {
	q.words.Grow(n)
	q.linkers.Grow(n)
	q.boxes.log.Grow(n)
	for _, c := range q.callees {
		c.grow(n)
	}
	for i := range n {
		if i == len(q.buffers) {
			q.buffers = append(q.buffers, Buffer{queue: q, index: i})
			q.buffers[i].renew()
		}
		q.buffers[i].words = q.words.Log(i)
	}
}

// renew forgets the spawns so far, which makes their provisional handles meaningless.
func (b *Buffer) renew() {
	*b.queue.serials++
	b.serial, b.spawned = *b.queue.serials, 0
	for i := range b.packings {
		b.packings[i].Clear()
	}
}

// Buffer returns buffer i.
func (q *Queue) Buffer(i int) *Buffer { return &q.buffers[i] }

const provisional = core.MaxEntities + 1

func header(op op, operand uint32) uint64 { return uint64(op) | uint64(operand)<<32 }

func (b *Buffer) push(op op, operand uint32, e core.Entity) {
	words := b.words.Extend(2)
	words[0], words[1] = header(op, operand), uint64(e)
}

// Destroy queues a destruction.
func (b *Buffer) Destroy(e core.Entity) { b.push(opDestroy, 0, e) }

// Add queues an addition.
func (b *Buffer) Add(e core.Entity, v core.Value) {
	b.push(opAdd, 0, e)
	b.pushValue(&v)
}

// Set queues an assignment.
func (b *Buffer) Set(e core.Entity, v core.Value) {
	b.push(opSet, 0, e)
	b.pushValue(&v)
}

// Remove queues a removal.
func (b *Buffer) Remove(e core.Entity, t *core.Type) {
	b.queue.world.Own(t)
	b.push(opRemove, t.ID(), e)
}

// Change queues additions and removals. The operand counts the values, and a word after the entity the types.
func (b *Buffer) Change(e core.Entity, add []core.Value, remove []*core.Type) {
	b.queue.world.CheckChange(add, remove)
	b.push(opChange, uint32(len(add)), e)
	b.words.Extend(1)[0] = uint64(len(remove))
	for _, t := range remove {
		b.words.Extend(1)[0] = uint64(t.ID())
	}
	for i := range add {
		b.pushValue(&add[i])
	}
}

// Enable queues an enabling.
func (b *Buffer) Enable(e core.Entity) { b.push(opEnable, 0, e) }

// Disable queues a disabling.
func (b *Buffer) Disable(e core.Entity) { b.push(opDisable, 0, e) }

// Link queues a link.
func (b *Buffer) Link(r Linker, source, target core.Entity) { b.pushLink(opLink, r, source, target) }

// Unlink queues the removal of a link.
func (b *Buffer) Unlink(r Linker, source, target core.Entity) {
	b.pushLink(opUnlink, r, source, target)
}

func (b *Buffer) pushLink(op op, r Linker, source, target core.Entity) {
	b.push(op, 0, source)
	b.words.Extend(1)[0] = uint64(target)
	b.queue.linkers.Log(b.index).Extend(1)[0] = r
}
