package command

import (
	"slices"

	"github.com/swath-ecs/swath/internal/core"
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
	words := b.words.Reader()
	w, linkers := q.world, q.linkers.Log(b.index).Reader()
	q.playing, q.created, q.boxes.reader = b, q.created[:0], q.boxes.log.Log(b.index).Reader()
	for _, c := range q.callees {
		c.begin(b.index)
	}
	var value core.Value
	var warm *uint64 // the end of the page whose entities were last asked for
	for words.More() {
		if page := words.Page(); warm != &page[len(page)-1] {
			warm = &page[len(page)-1]
			w.Slots().Warm(page)
		}
		head := words.Next(2)
		operand, e := uint32(head[0]>>32), q.resolve(core.Entity(head[1]))
		switch op(head[0]) {
		case opSpawn:
			q.values = slices.Grow(q.values[:0], int(operand))[:operand]
			for i := range q.values {
				q.readValue(&q.values[i], &words)
			}
			q.created = append(q.created, w.Spawn(q.values))
		case opDestroy:
			w.Destroy(e)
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
		case opCall:
			if err := q.callees[operand].call(); err != nil {
				return err
			}
		}
	}
	return nil
}

// resolve maps a provisional handle to its entity, or to none if it is from
// another buffer.
func (q *Queue) resolve(e core.Entity) core.Entity {
	if e.Index() < provisional {
		return e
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
