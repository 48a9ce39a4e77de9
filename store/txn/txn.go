// Package txn makes discrete changes to a world atomic, observable and undoable.
//
// A transaction is a named function with typed arguments. Its body uses the
// ordinary store API, and all that it does takes effect or none does:
//
//	m := txn.New(w, txn.Options{UndoLimit: 100})
//	trade := txn.Register(m, "game.trade", func(w *store.World, t Trade) error { ... })
//	err := trade.Run(Trade{...})
//
// Values are saved by shallow copy. To change what a component's slice, map or
// pointer refers to, replace it; a change made through it is not rolled back.
//
// # By task
//
//   - Define and run: [New], [Register], [Transaction.Run].
//   - Undo: [Options.UndoLimit], [Manager.Undo], [Manager.Redo], [Coalesce].
//   - Observe: [Manager.OnCommit], [Transaction.OnRun], [OnComponent],
//     [OnResource], [Manager.OnEntity], [Manager.OnQuery].
//
// # Concurrency
//
// Running, undoing and subscribing are writes to the world, for one goroutine
// at a time. A body must take its pointers and slices itself, since taking them
// is what saves the values. An observer may keep the slices that it is given,
// but its [store.View] is live and not a copy.
package txn

import (
	"fmt"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// Options configure a [Manager].
type Options struct {
	_ [0]func() // not comparable, so that any field can be added

	// UndoLimit is the number of steps that can be undone. With zero, no
	// history is kept.
	UndoLimit int
}

// A Manager runs the transactions of one world.
type Manager struct {
	world   *core.World
	names   map[string]bool
	history history

	depth int    // of the transactions in progress
	calls []call // those that have succeeded within the outermost

	audiences      map[any]audience // by subject
	subscriptions  uint64           // so far
	summaryReaders int              // observers that need the net changes

	queue      []*notice
	delivering bool
}

// New returns the manager of w. It panics if w already has one.
func New(w *store.World, options Options) *Manager {
	if options.UndoLimit < 0 {
		panic(fmt.Sprintf("txn: UndoLimit is negative, %d", options.UndoLimit))
	}
	world := (*core.World)(w)
	world.CheckWritable("txn.New")
	if !world.ClaimJournal() {
		panic("txn: the world already has a Manager; share that one")
	}
	m := &Manager{world: world, names: make(map[string]bool), history: history{world: world, limit: options.UndoLimit}}
	m.audiences = make(map[any]audience)
	world.Hook(world.WatchTimeline(&core.TimelineWatcher{Retyped: m.history.clear, Restarted: func() {
		m.history.clear()
		m.dropEntityObservers()
	}}))
	return m
}

// A Transaction is the handle to a transaction whose arguments are an A.
type Transaction[A any] struct {
	definition
	body func(*store.World, A) error
	same func(a, b A) bool // whether two runs coalesce, or nil
	last A                 // the arguments of the latest run, if same is set
}

// A definition is the part of a transaction that has no type parameter.
type definition struct {
	manager *Manager
	name    string
	label   string // for messages
	noUndo  bool
}

// An Option changes how a transaction enters the undo history. It has no
// effect on a run nested in another.
type Option struct {
	noUndo bool
	same   any // a func(a, b A) bool; not generic, so that NoUndo need not name A
}

// NoUndo keeps a transaction out of the history, which treats its changes as
// direct ones.
func NoUndo() Option { return Option{noUndo: true} }

// Coalesce makes consecutive runs with equal keys one step of the history, as
// for the many moves of one drag. [Manager.Seal] ends such a step.
func Coalesce[A any, K comparable](key func(A) K) Option {
	return Option{same: func(a, b A) bool { return key(a) == key(b) }}
}

// Register defines a transaction. It panics if the name is empty or taken, or
// if body is nil.
func Register[A any](m *Manager, name string, body func(w *store.World, args A) error, options ...Option) *Transaction[A] {
	if name == "" || m.names[name] {
		panic(fmt.Sprintf("txn: the name %q is empty or already registered", name))
	}
	if body == nil {
		panic(fmt.Sprintf("txn: %q has no body", name))
	}
	t := &Transaction[A]{definition: definition{manager: m, name: name, label: fmt.Sprintf("transaction %q", name)}, body: body}
	for _, o := range options {
		t.noUndo = t.noUndo || o.noUndo
		if o.same != nil {
			var ok bool
			if t.same, ok = o.same.(func(a, b A) bool); !ok {
				panic(fmt.Sprintf("txn: the Coalesce key of %q does not take its arguments, a %T", name, t.last))
			}
		}
	}
	m.names[name] = true
	m.world.Registered("transaction", func() {
		delete(m.names, name)
		t.body = func(*store.World, A) error { panic("txn: " + t.label + " went with the plugin that was uninstalled") }
	}, name)
	return t
}

// Name returns the registered name.
func (t *Transaction[A]) Name() string { return t.name }

// Run runs the transaction. If the body returns an error or breaks a unique
// index, the world is put back as it was and Run returns that error, wrapped.
// If the body panics, the world is put back and the panic goes on. Handles that
// a failed run spawned stay dead.
//
// A run inside another rolls back alone if it fails, and otherwise stands or
// falls with the outer one. Observers are told when the outermost has
// committed. If one of them panics, Run returns an [*ObserverError], the only
// error after which the changes stand.
//
// Run panics inside a query loop, a hook, or a tile or task step.
func (t *Transaction[A]) Run(args A) error {
	m := t.manager
	m.world.CheckIdle(t.label)
	outermost := m.depth == 0
	continues := outermost && t.same != nil && m.history.open == &t.definition && t.same(t.last, args)
	if outermost {
		m.history.begin(!t.noUndo)
	}
	changes, err := m.attempt(func() error { return t.body((*store.World)(m.world), args) })
	if err != nil {
		return fmt.Errorf("txn: %s: %w", t.name, err)
	}
	m.calls = append(m.calls, &callOf[A]{t, args})
	if !outermost {
		return nil
	}
	m.post(Commit{t.name, Ran}, changes)
	if t.same != nil {
		t.last = args
	}
	m.history.commit(&t.definition, changes, continues && m.history.open != nil)
	return m.deliver()
}

// attempt runs body atomically. The outermost attempt returns its changes.
func (m *Manager) attempt(body func() error) (changes []core.Change, err error) {
	w := m.world
	// Work that the body defers belongs to the transaction, even if the
	// transaction is itself deferred work.
	w.Isolate(func() {
		position, calls, tripped, succeeded := w.OpenJournal(), len(m.calls), m.history.tripped, false
		m.depth++
		defer func() {
			if m.depth--; m.depth == 0 {
				changes = w.CloseJournal()
			}
		}()
		defer func() {
			if !succeeded {
				m.calls = m.calls[:calls]
				w.Rollback(position)
				m.history.tripped = tripped
			}
		}()
		if err = body(); err == nil {
			err = w.Validate(position)
		}
		succeeded = err == nil
	})
	return changes, err
}
