package command

import (
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler/internal/pagelog"
)

// Play applies and then discards the commands, buffer by buffer. It stops at
// the first queued call that fails.
func (q *Queue) Play() error {
	played := false
	for i := range q.buffers {
		if b := &q.buffers[i]; !b.words.Empty() {
			if err := q.play(b); err != nil {
				return err
			}
			played = true
		}
	}
	if played {
		q.Discard()
	}
	return nil
}

func (q *Queue) play(b *Buffer) error {
	if q.run == nil {
		q.run = new(run)
	}
	words := b.words.Reader()
	w, linkers := q.world, q.linkers.Log(b.index).Reader()
	q.playing, q.created, q.boxes.reader = b, q.created[:0], q.boxes.log.Log(b.index).Reader()
	for _, c := range q.callees {
		c.begin(b.index)
	}
	var value core.Value
	var warm *uint64 // the end of the page whose entities were last asked for
	for words.More() {
		page := words.Page()
		if startsRun(page) {
			q.playRun(&words)
			continue
		}
		if warm != &page[len(page)-1] {
			warm = &page[len(page)-1]
			w.Slots().Warm(page)
		}
		head := words.Next(2)
		operand, e := uint32(head[0]>>32), q.resolve(core.Entity(head[1]))
		switch op(head[0]) {
		case opSpawn:
			values := q.readValues(int(operand), &words)
			q.run.packings[head[1]].Reset(values)
			q.created = append(q.created, w.Spawn(values))
		case opDestroy:
			w.Destroy(e)
		case opChange:
			remove := q.readTypes(&words)
			w.Change(e, q.readValues(int(operand), &words), remove)
		case opAdd:
			q.readValue(&value, &words)
			w.Add(e, value)
		case opSet:
			q.readValue(&value, &words)
			w.Set(e, value)
		case opRemove:
			w.TypesByID()[operand].RemoveFrom(e)
		case opEnable, opDisable:
			w.SetEnabled(e, op(head[0]) == opEnable)
		case opLink:
			linkers.Next(1)[0].Link(e, q.resolve(core.Entity(words.Next(1)[0])))
		case opUnlink:
			linkers.Next(1)[0].Unlink(e, q.resolve(core.Entity(words.Next(1)[0])))
		case opCloneTree:
			q.created = append(q.created, linkers.Next(1)[0].(Tree).CloneTree(e))
		case opEnableTree:
			linkers.Next(1)[0].(Tree).EnableTree(e)
		case opDisableTree:
			linkers.Next(1)[0].(Tree).DisableTree(e)
		case opCall:
			if err := q.callees[operand].call(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (q *Queue) readValues(n int, words *pagelog.Reader[uint64]) []core.Value {
	q.values = slices.Grow(q.values[:0], n)[:n]
	for i := range q.values {
		q.readValue(&q.values[i], words)
	}
	return q.values
}

func (q *Queue) readTypes(words *pagelog.Reader[uint64]) []*core.Type {
	q.types = q.types[:0]
	for range words.Next(1)[0] {
		q.types = append(q.types, q.world.TypesByID()[words.Next(1)[0]])
	}
	return q.types
}

// resolve maps a provisional handle to its entity, or to none if it is from
// another buffer.
func (q *Queue) resolve(e core.Entity) core.Entity {
	if e.Index() < provisional {
		return e
	}
	return q.resolveProvisional(e)
}

func (q *Queue) resolveProvisional(e core.Entity) core.Entity {
	if uint(e.Index()-provisional) >= uint(len(q.created)) {
		q.flushRun() // its spawn may be among them
	}
	if i := e.Index() - provisional; e.Generation() == q.playing.serial && uint(i) < uint(len(q.created)) {
		return q.created[i]
	}
	return 0
}

// Discard drops the commands.
func (q *Queue) Discard() {
	spawned := 0
	for i := range q.buffers {
		if b := &q.buffers[i]; b.spawned > 0 {
			spawned += int(b.spawned)
			b.renew()
		}
	}
	// One buffer may hold all the spawns next time.
	if spawned > cap(q.created) {
		q.created = make([]core.Entity, 0, spawned+spawned/8)
	}
	q.words.Reset()
	q.linkers.Reset()
	q.boxes.reset()
	for _, c := range q.callees {
		c.reset()
	}
}
