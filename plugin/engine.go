package plugin

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

// Options configure an [Engine].
type Options struct {
	Scheduler    scheduler.Options
	Transactions txn.Options

	// Approve, unless nil, is asked about each thing that a plugin registers.
	// An error fails the installation.
	Approve func(Part) error
}

// An Engine is a world with a scheduler, transactions and plugins. Without
// plugins it adds nothing to them.
type Engine struct {
	world        *store.World
	scheduler    *scheduler.Scheduler
	transactions *txn.Manager
	approve      func(Part) error

	scopes       []*Scope // of plugins and of the host, oldest first
	disowning    bool     // what is registered now is the engine's, whichever plugin is being installed
	stopWatching func()
	busy, closed bool
	atomically   *txn.Transaction[func() error]

	services   map[reflect.Type]any // a *T under the type T
	extensions extensions
}

// NewEngine returns an engine over w with the program's own systems. It makes
// the world's transaction manager, so w must not have one yet.
func NewEngine(w *store.World, options Options, systems ...scheduler.System) (*Engine, error) {
	s, err := scheduler.New(w, options.Scheduler, systems...)
	if err != nil {
		return nil, err
	}
	e := &Engine{
		world: w, scheduler: s, transactions: txn.New(w, options.Transactions), approve: options.Approve,
		services: make(map[reflect.Type]any),
	}
	scheduler.StateOf(w) // or the first plugin to ask for it would own it
	e.stopWatching = e.core().WatchTimeline(&core.TimelineWatcher{Restarted: func() {
		for _, s := range e.scopes {
			s.spawned = nil
		}
	}})
	e.extensions = extensions{engine: e, ids: NewRegistry[struct{}]("extension")}
	e.atomically = txn.Register(e.transactions, reserved+".install",
		func(_ *store.World, install func() error) error { return install() }, txn.NoUndo())
	return e, nil
}

func (e *Engine) core() *core.World { return (*core.World)(e.world) }

// World returns the engine's world.
func (e *Engine) World() *store.World { return e.world }

// Scheduler returns the scheduler, which runs the frames.
func (e *Engine) Scheduler() *scheduler.Scheduler { return e.scheduler }

// Transactions returns the world's transaction manager.
func (e *Engine) Transactions() *txn.Manager { return e.transactions }

// Plugins returns the installed plugins, in order of installation.
func (e *Engine) Plugins() []*Plugin {
	var plugins []*Plugin
	for _, s := range e.scopes {
		if s.plugin != nil {
			plugins = append(plugins, s.plugin)
		}
	}
	return plugins
}

// Parts returns what has been registered through scopes, oldest first.
func (e *Engine) Parts() []Part {
	var parts []Part
	for _, s := range e.scopes {
		for _, entry := range s.entries {
			parts = append(parts, entry.Part)
		}
	}
	return parts
}

// Service returns the engine's one *T, which create makes on first use. It is
// how a package keeps something per engine, such as a [Registry], for plugins
// to find.
func Service[T any](e *Engine, create func() *T) *T {
	service, ok := e.services[reflect.TypeFor[T]()].(*T)
	if !ok {
		service = create()
		e.services[reflect.TypeFor[T]()] = service
	}
	return service
}

var errClosed = fmt.Errorf("plugin: the engine is closed (%w)", scheduler.ErrClosed)

// begin panics unless plugins may come or go now.
func (e *Engine) begin(op string) (end func()) {
	if e.busy {
		panic("plugin: " + op + " called while a plugin is being installed or removed; list dependencies in Extends")
	}
	e.core().CheckUnjournaled(op)
	if e.core().Phase() != core.Idle {
		panic("plugin: " + op + " called from a system; call it between frames")
	}
	e.busy = true
	return func() { e.busy = false }
}

// Install installs the plugins, each once and after those that it extends, and
// otherwise in order of id. Those that are installed already are skipped.
//
// If any fails or panics, none is installed and the world is as it was, although
// checkpoints are dropped if a type had been registered. A [*txn.ObserverError]
// is no failure: it comes after success.
func (e *Engine) Install(plugins ...*Plugin) (err error) {
	defer e.begin("Install")()
	if e.closed {
		return errClosed
	}
	order, err := e.resolve(plugins)
	if err != nil || len(order) == 0 {
		return err
	}
	before, succeeded := len(e.scopes), false
	defer func() {
		for !succeeded && len(e.scopes) > before {
			err = errors.Join(err, e.unwind(e.scopes[len(e.scopes)-1]))
		}
	}()
	var failure error
	err = e.atomically.Run(func() error {
		for _, p := range order {
			if failure = e.install(p); failure != nil {
				break
			}
		}
		return failure
	})
	if failure != nil {
		return failure
	}
	_, observed := errors.AsType[*txn.ObserverError](err)
	if succeeded = err == nil || observed; !succeeded {
		return fmt.Errorf("plugin: installing %v: %w", order, errors.Unwrap(err))
	}
	for _, s := range e.scopes[before:] {
		s.takeOverInherited()
	}
	return err
}

func (e *Engine) install(p *Plugin) error {
	s := e.newScope(p)
	defer e.core().Watch(&core.Watcher{Gained: func(spawned store.Entity) { s.spawned = append(s.spawned, spawned) }})()
	defer e.own(s)()
	s.checks = append(s.checks, s.checkSystems)
	if err := s.fill(p.Install); err != nil {
		return fmt.Errorf("plugin: installing %v: %w", p, err)
	}
	return nil
}

// Register gives the host, which is the program itself, a scope for what can be
// registered only through one, such as an [Extension]. Its names need no
// namespace. If register fails or panics, all that went through the scope is
// taken back. What register does to the world directly stays in any case.
//
// Calling remove takes it back later, on the terms of [Engine.Uninstall], except
// that undo history and checkpoints are kept. Once that has succeeded, or the
// engine is closed, remove does nothing.
func (e *Engine) Register(register func(*Scope) error) (remove func() error, err error) {
	defer e.begin("Register")()
	if e.closed {
		return nil, errClosed
	}
	s := e.newScope(nil)
	if err := s.fill(register); err != nil {
		return nil, errors.Join(fmt.Errorf("plugin: registering for the host: %w", err), e.unwind(s))
	}
	return func() error {
		defer e.begin("Register's remove function")()
		return e.removeUnused(s)
	}, nil
}

func (e *Engine) newScope(p *Plugin) *Scope {
	s := &Scope{engine: e, plugin: p}
	e.scopes = append(e.scopes, s)
	return s
}

// refused is the panic that ends a registration which cannot return an error.
type refused struct{ error }

// guarded turns a panic in f into an error.
func guarded(f func() error) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case refused:
			err = p.error
		case error:
			err = fmt.Errorf("panic: %w", p)
		default:
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	return f()
}

// Close closes the scheduler, and removes the plugins and the host's
// registrations, last first and whoever uses them. It returns the panics of
// their hooks. Closing again does nothing.
func (e *Engine) Close() error {
	defer e.begin("Close")()
	if e.closed {
		return nil
	}
	e.closed = true
	e.scheduler.Close()
	e.stopWatching()
	var errs []error
	for _, s := range slices.Backward(slices.Clone(e.scopes)) {
		errs = append(errs, e.remove(s))
	}
	return errors.Join(errs...)
}
