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

	host         *Scope
	installed    []*Scope // in order of installation
	stopWatching func()
	busy         bool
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
	e.host = &Scope{engine: e}
	e.stopWatching = e.core().Watch(&core.Watcher{Restarted: func() {
		for _, s := range e.installed {
			s.spawned = nil
		}
	}})
	e.extensions = extensions{engine: e, registry: NewRegistry[Extension]("extension")}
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

// Host returns the program's own scope, for what must be registered through
// one. Its names need no namespace, and it lasts until Close.
func (e *Engine) Host() *Scope { return e.host }

// Plugins returns the installed plugins, in order of installation.
func (e *Engine) Plugins() []*Plugin {
	plugins := make([]*Plugin, len(e.installed))
	for i, s := range e.installed {
		plugins[i] = s.plugin
	}
	return plugins
}

// Parts returns what the host and the plugins have registered, in that order.
func (e *Engine) Parts() []Part {
	var parts []Part
	for _, s := range e.scopes() {
		for _, entry := range s.entries {
			parts = append(parts, entry.Part)
		}
	}
	return parts
}

func (e *Engine) scopes() []*Scope { return append([]*Scope{e.host}, e.installed...) }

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

// begin panics unless plugins may come or go now.
func (e *Engine) begin(op string) (end func()) {
	if e.busy {
		panic("plugin: " + op + " called while a plugin is being installed or removed; list dependencies in Extends")
	}
	e.core().CheckUnjournaled(op)
	if e.scheduler.InFrame() {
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
	order, err := e.resolve(plugins)
	if err != nil || len(order) == 0 {
		return err
	}
	before, succeeded := len(e.installed), false
	defer func() {
		for !succeeded && len(e.installed) > before {
			err = errors.Join(err, e.unwind(e.installed[len(e.installed)-1]))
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
	for _, s := range e.installed[before:] {
		s.takeOverInherited()
	}
	return err
}

func (e *Engine) install(p *Plugin) error {
	s := &Scope{engine: e, plugin: p, installing: true}
	s.checks = append(s.checks, s.checkSystems)
	e.installed = append(e.installed, s)
	defer e.core().Watch(&core.Watcher{Gained: func(spawned store.Entity) { s.spawned = append(s.spawned, spawned) }})()
	e.core().SetRegistrar(&core.Registrar{Owner: p.ID, Type: s.adoptType, Other: s.adopt})
	defer func() {
		e.core().SetRegistrar(nil)
		s.installing, s.checks = false, nil
	}()
	err := guarded(func() error { return p.Install(s) })
	for i := 0; err == nil && i < len(s.checks); i++ {
		err = guarded(s.checks[i])
	}
	// A refusal counts even if Install ignored it or recovered from it.
	if err == nil {
		err = s.refusal
	}
	if err != nil {
		return fmt.Errorf("plugin: installing %v: %w", p, err)
	}
	return nil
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

// Close uninstalls the plugins, last first and whoever uses them, ends the
// host's scope and closes the scheduler. It returns the panics of their hooks.
func (e *Engine) Close() error {
	defer e.begin("Close")()
	e.scheduler.Close()
	e.stopWatching()
	var errs []error
	for _, s := range slices.Backward(e.scopes()) {
		errs = append(errs, e.remove(s))
	}
	return errors.Join(errs...)
}
