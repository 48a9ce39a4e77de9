package command

import (
	"sync/atomic"
	"unsafe"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler/internal/pagelog"
)

// maxInline is the size of the largest value kept among the words.
const maxInline = 256

func boxed(l *core.Layout) bool { return l.HasPointers() || l.Size() > maxInline }

// payloadWords is at least one, so that even a tag has an address in the log.
func payloadWords(l *core.Layout) int { return max(1, int(l.Size()+7)/8) }

func (b *Buffer) pushValue(v *core.Value) {
	t, value := core.Open(v)
	if t == nil || t.World() != b.queue.world || t.Is(core.Resource) {
		b.queue.world.OwnComponent(t)
	}
	l := t.Layout()
	if boxed(l) {
		b.words.Extend(1)[0] = uint64(t.ID())
		p := b.queue.boxes.take(t)
		l.Copy(p, value)
		b.queue.boxes.log.Log(b.index).Extend(1)[0] = box{t, p}
		return
	}
	words := b.words.Extend(1 + payloadWords(l))
	words[0] = uint64(t.ID())
	l.Copy(unsafe.Pointer(&words[1]), value)
}

func (q *Queue) readValue(v *core.Value, words *pagelog.Reader[uint64]) {
	t := q.world.TypesByID()[uint32(words.Next(1)[0])]
	l := t.Layout()
	var p unsafe.Pointer
	if boxed(l) {
		p = q.boxes.reader.Next(1)[0].value
	} else {
		p = unsafe.Pointer(&words.Next(payloadWords(l))[0])
	}
	if l.HasEntities() {
		l.MapEntities(p, q.resolve)
	}
	*v = core.ValueAt(t, p)
}

func resolveFields[A any](q *Queue, l *core.Layout, args *A) {
	l.MapEntities(unsafe.Pointer(args), q.resolve)
}

// A box is one value in typed memory, where the garbage collector can see it.
type box struct {
	typ   *core.Type
	value unsafe.Pointer
}

type boxes struct {
	log    pagelog.Set[box]
	reader pagelog.Reader[box]

	free map[*core.Type]*freeBoxes // changes only in reset
}

// freeBoxes are taken from the end, by any number of workers.
type freeBoxes struct {
	values []unsafe.Pointer
	taken  atomic.Int64
}

func (b *boxes) take(t *core.Type) unsafe.Pointer {
	if free := b.free[t]; free != nil {
		if i := len(free.values) - int(free.taken.Add(1)); i >= 0 {
			return free.values[i]
		}
	}
	return t.Layout().New()
}

func (b *boxes) reset() {
	for page := range b.log.Pages {
		if b.free == nil {
			b.free = make(map[*core.Type]*freeBoxes)
		}
		for _, box := range page {
			box.typ.Layout().Zero(box.value)
			if b.free[box.typ] == nil {
				b.free[box.typ] = new(freeBoxes)
			}
			b.free[box.typ].put(box.value)
		}
	}
	b.log.Reset()
}

func (f *freeBoxes) put(value unsafe.Pointer) {
	if taken := int(f.taken.Load()); taken > 0 {
		f.values = f.values[:max(len(f.values)-taken, 0)]
		f.taken.Store(0)
	}
	f.values = append(f.values, value)
}
