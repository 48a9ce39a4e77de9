package core

// deferral is what waits for the end of the operations in progress.
type deferral struct {
	holds  int // the number of those operations
	tasks  []task
	panics []any // from hooks
}

// A task is deferred work: do, or else doFor with the entity.
type task struct {
	do     func()
	doFor  func(Entity)
	entity Entity
}

// Defer runs f as soon as any structural change is allowed.
func (w *World) Defer(f func()) { w.enqueue(task{do: f}) }

// DeferFor is Defer of f(e) without a closure. A restart cancels it.
func (w *World) DeferFor(f func(Entity), e Entity) { w.enqueue(task{doFor: f, entity: e}) }

func (w *World) enqueue(t task) {
	w.CheckWritable("Defer")
	if !w.journal.reverting {
		w.later.tasks = append(w.later.tasks, t)
		w.settle()
	}
}

// Hold runs f as one operation: deferred work and hooks' panics wait for its end.
func (w *World) Hold(f func()) {
	w.later.holds++
	defer func() {
		w.later.holds--
		w.settle()
	}()
	f()
}

// Isolate runs f as if no operation were in progress: what f defers is done
// before it returns, and what was deferred earlier keeps waiting. The world
// must be idle.
func (w *World) Isolate(f func()) {
	if w.later.holds > 0 {
		holds, deferred, panics := w.later.holds, w.later.tasks, w.later.panics
		w.later.holds, w.later.tasks, w.later.panics = 0, nil, nil
		defer func() { w.later.holds, w.later.tasks, w.later.panics = holds, deferred, panics }()
	}
	f()
}

// settle ends an operation, unless it is part of a larger one.
func (w *World) settle() {
	if len(w.later.tasks)+len(w.later.panics) > 0 {
		w.drain()
	}
}

func (w *World) drain() {
	if w.later.holds > 0 || w.has(inHook|frozen) {
		return
	}
	if !w.has(loopsMask) {
		w.runQueue()
	}
	if len(w.later.panics) > 0 {
		first := w.later.panics[0]
		w.later.panics = nil
		panic(first)
	}
}

// runQueue empties the queue, even if a task ends the goroutine. Work that
// defers more work lengthens the queue, not the stack.
func (w *World) runQueue() {
	w.later.holds++
	defer func() {
		clear(w.later.tasks)
		w.later.tasks = w.later.tasks[:0]
		w.later.holds--
	}()
	for i := 0; i < len(w.later.tasks); i++ {
		w.runDeferred(w.later.tasks[i])
	}
}

func (w *World) runDeferred(t task) {
	defer w.keepPanic()
	if t.doFor != nil {
		t.doFor(t.entity)
	} else {
		t.do()
	}
}

func (w *World) keepPanic() {
	if p := recover(); p != nil {
		w.later.panics = append(w.later.panics, p)
	}
}
