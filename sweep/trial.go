package sweep

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"sync/atomic"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A Trial is one run of the model. It lasts until the trial's function returns.
type Trial struct {
	Number    int // from zero, as in the trial column
	Replicate int // from zero
	Seed      uint64

	ctx     context.Context
	heedful atomic.Bool // it has asked for ctx
	shelf   *shelf
	world   *store.World
	show    func(*scheduler.Scheduler) // nil unless the inspector is wanted
}

// Context ends when the sweep is interrupted. A long trial can then return early: whatever
// it returns is dropped, and it runs again when the sweep goes on. A trial that never
// asks for the context is left to finish, and is kept.
func (t *Trial) Context() context.Context {
	t.heedful.Store(true)
	return t.ctx
}

// Attach names the scheduler of the trial's world. Call it when the world is ready for
// its first frame. The world's checksum at the end of the trial becomes a column, and
// the flags -trial and -serve show the world in the inspector.
func (t *Trial) Attach(s *scheduler.Scheduler) {
	t.world = s.World()
	if t.show != nil {
		t.show(s)
	}
}

func (t *Trial) checksum() string {
	if t.world == nil {
		return ""
	}
	return fmt.Sprintf("%016x", t.world.Checksum())
}

// Reuse returns build(arg), or what that returned in an earlier trial on the same core if arg
// is deeply equal. So build must depend on arg alone, and the trial must first put the
// result back as it was, as with [store.World.Restart].
//
// What a failed trial has used is not used again. If T has a Close method, that is called in the end.
func Reuse[A, T any](t *Trial, arg A, build func(A) (T, error)) (T, error) {
	if t.shelf == nil {
		return build(arg) // a test has made the trial
	}
	slot := t.shelf.next()
	code := reflect.ValueOf(build).Pointer()
	if value, ok := slot.value.(T); ok && slot.code == code && reflect.DeepEqual(slot.arg, arg) {
		return value, nil
	}
	slot.drop()
	value, err := build(arg)
	if err == nil {
		*slot = kept{value, arg, code}
	}
	return value, err
}

// A shelf holds what one worker reuses, in the order in which a trial asks for it.
type shelf struct {
	slots []*kept
	taken int // by the trial in progress
}

type kept struct {
	value, arg any
	code       uintptr // of the function that built it
}

func (s *shelf) next() *kept {
	if s.taken == len(s.slots) {
		s.slots = append(s.slots, new(kept))
	}
	s.taken++
	return s.slots[s.taken-1]
}

func (s *shelf) clear() {
	for _, slot := range s.slots {
		slot.drop()
	}
}

func (k *kept) drop() {
	value := k.value
	*k = kept{}
	// A world that a trial has left in disorder may fail to close, which changes no result.
	switch value := value.(type) {
	case io.Closer:
		_ = protect(value.Close)
	case interface{ Close() }:
		_ = protect(func() error { value.Close(); return nil })
	}
}
