package command

import (
	"unsafe"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler/internal/pagelog"
)

// Spawn queues a creation and returns a provisional handle.
func (b *Buffer) Spawn(values []core.Value) core.Entity {
	if b.packing.Fits(values) {
		words := b.words.Extend(1 + b.packing.Words())
		words[0] = uint64(opSpawnAlike)
		b.packing.Pack(unsafe.Pointer(&words[1]), values)
	} else {
		b.pushSpawn(values)
	}
	b.spawned++
	return core.MakeEntity(provisional+b.spawned-1, b.serial)
}

func (b *Buffer) pushSpawn(values []core.Value) {
	b.push(opSpawn, uint32(len(values)), 0)
	for i := range values {
		b.pushValue(&values[i])
	}
	b.packing.Reset(values)
}

// A turnover gathers a run of destructions and like spawns during playback.
type turnover struct {
	turns       [core.MaxTurns]core.Turn
	n           int
	packing     core.Packing // of the latest opSpawn
	hasEntities bool
	room        core.TurnRoom
}

// expect prepares for spawns of values like these.
func (t *turnover) expect(values []core.Value) {
	t.packing.Reset(values)
	t.hasEntities = t.packing.HasEntities()
}

// playTurns applies the commands up to the first that is neither an opDestroy nor an opSpawnAlike.
func (q *Queue) playTurns(words *pagelog.Reader[uint64]) {
	for words.More() {
		page := words.Page()
		taken := q.gather(page)
		words.Next(taken)
		if taken < len(page) {
			break
		}
	}
	q.flushTurns()
}

// gather takes the turns at the start of a page, and returns how many words they have.
func (q *Queue) gather(page []uint64) (taken int) {
	t := q.turnover
	for taken < len(page) {
		var turn core.Turn
		switch op(page[taken]) {
		case opDestroy:
			turn.Entity = q.resolve(core.Entity(page[taken+1]))
			taken += 2
		case opSpawnAlike:
			turn.Values = unsafe.Pointer(&page[taken+1])
			if t.hasEntities {
				t.packing.MapEntities(turn.Values, q.resolve)
			}
			taken += 1 + t.packing.Words()
		default:
			return taken
		}
		t.turns[t.n] = turn
		t.n++
		if t.n == len(t.turns) {
			q.flushTurns()
		}
	}
	return taken
}

// flushTurns applies the turns gathered so far.
func (q *Queue) flushTurns() {
	t := q.turnover
	turns := t.turns[:t.n]
	t.n = 0
	q.world.TurnOver(turns, &t.packing, &t.room)
	for _, turn := range turns {
		if turn.Values != nil {
			q.created = append(q.created, turn.Entity)
		}
	}
}
