package command

import (
	"unsafe"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler/internal/pagelog"
)

// packings are those of a buffer's latest opSpawns. There are several, since a row may spawn a few kinds in turn.
type packings [4]core.Packing

// Spawn queues a creation and returns a provisional handle.
func (b *Buffer) Spawn(values []core.Value) core.Entity {
	if !b.pushAlike(values) {
		b.pushSpawn(values)
	}
	return b.newHandle()
}

// newHandle returns the provisional handle of what the last command creates.
func (b *Buffer) newHandle() core.Entity {
	b.spawned++
	return core.MakeEntity(provisional+b.spawned-1, b.serial)
}

// pushAlike queues a spawn whose operand is its packing, and reports whether there is one.
func (b *Buffer) pushAlike(values []core.Value) bool {
	for i := range b.packings {
		if p := &b.packings[i]; p.Fits(values) && p.LayOut() {
			words := b.words.Extend(1 + p.Words())
			words[0] = header(opSpawnAlike, uint32(i))
			p.Pack(unsafe.Pointer(&words[1]), values)
			return true
		}
	}
	return false
}

// pushSpawn queues a spawn with its types. In place of an entity it has the packing that they replace.
func (b *Buffer) pushSpawn(values []core.Value) {
	b.newest = (b.newest + 1) % uint32(len(b.packings))
	b.push(opSpawn, uint32(len(values)), core.Entity(b.newest))
	for i := range values {
		b.pushValue(&values[i])
	}
	b.packings[b.newest].Reset(values)
}

// A run gathers destructions and like spawns during playback.
type run struct {
	events   [core.MaxLifeEvents]core.LifeEvent
	n        int
	packings packings
	kind     uint32 // which of them the gathered spawns have
	room     core.PlayRoom
}

// startsRun reports whether the first command of a page is for playRun. A lone destruction is faster without.
func startsRun(page []uint64) bool {
	if op(page[0]) == opDestroy && len(page) > 2 {
		return op(page[2]) == opDestroy || op(page[2]) == opSpawnAlike
	}
	return op(page[0]) == opSpawnAlike
}

// playRun applies the commands up to the first that is neither an opDestroy nor an opSpawnAlike.
func (q *Queue) playRun(words *pagelog.Reader[uint64]) {
	for words.More() {
		page := words.Page()
		taken := q.gather(page)
		words.Next(taken)
		if taken < len(page) {
			break
		}
	}
	q.flushRun()
}

// gather takes the events at the start of a page, and returns how many words they have.
func (q *Queue) gather(page []uint64) (taken int) {
	r := q.run
	for taken < len(page) {
		var event core.LifeEvent
		switch op(page[taken]) {
		case opDestroy:
			event.Entity = q.resolve(core.Entity(page[taken+1]))
			taken += 2
		case opSpawnAlike:
			if kind := uint32(page[taken] >> 32); kind != r.kind {
				q.flushRun()
				r.kind = kind
			}
			p := &r.packings[r.kind]
			p.LayOut()
			event.Values = unsafe.Pointer(&page[taken+1])
			if p.HasEntities() {
				p.MapEntities(event.Values, q.resolve)
			}
			taken += 1 + p.Words()
		default:
			return taken
		}
		r.events[r.n] = event
		r.n++
		if r.n == len(r.events) {
			q.flushRun()
		}
	}
	return taken
}

// flushRun applies the events gathered so far.
func (q *Queue) flushRun() {
	r := q.run
	events := r.events[:r.n]
	r.n = 0
	q.world.PlayLifeEvents(events, &r.packings[r.kind], &r.room)
	for _, event := range events {
		if event.Values != nil {
			q.created = append(q.created, event.Entity)
		}
	}
}
