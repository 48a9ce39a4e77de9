package wasm

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"reflect"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/snapfile"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/internal/textfile"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

// Options say where a [Host] sends what its mods have to say. Both are used when
// a call's writes are due to land, on the goroutine that steps the scheduler.
type Options struct {
	// Report is told of each call that failed, and of writes that were skipped.
	// Nil means the standard logger.
	Report func(*Error)

	// Output gets what mods print, each line after the mod's id and with control
	// characters escaped. Nil discards it.
	Output io.Writer
}

// A Host runs mods in one engine. To give mods different access, give the
// engine several hosts.
type Host struct {
	engine    *plugin.Engine
	options   Options
	exposed   map[string]exposure
	installed []*installed

	bags          store.Component[bag]
	bagged        *store.Query
	before, after []byte // the content of the bag being changed
}

// installed is a mod in an engine.
type installed struct {
	mod      *Mod
	requests []Request // as they were granted
	instance *instance // nil after a crash
	systems  []*system
}

// NewHost returns a host that exposes nothing yet. It registers the component
// "wasm.bag", in which novel components live and outlast their mods.
func NewHost(e *plugin.Engine, options Options) *Host {
	bags := store.Register[bag](e.World(), bagName)
	return &Host{
		engine: e, options: options, exposed: make(map[string]exposure),
		bags: bags, bagged: e.World().View().Query(store.With(bags)),
	}
}

func (h *Host) world() *store.World { return h.engine.World() }

// Plugin returns m as a plugin for the host's engine, whose Install starts the
// mod and schedules its systems. Uninstalling it leaves the world as it is.
func (h *Host) Plugin(m *Mod) *plugin.Plugin {
	return h.plugin(m, func() (*installed, error) { return h.start(m, nil) })
}

func (h *Host) plugin(m *Mod, start func() (*installed, error)) *plugin.Plugin {
	return &plugin.Plugin{
		ID: m.manifest.ID, Version: m.manifest.Version, API: plugin.APIVersion(), Extends: slices.Clone(m.manifest.Extends),
		Install: func(scope *plugin.Scope) error {
			if scope.World() != h.engine.World() {
				return errors.New("its host belongs to another engine")
			}
			in, err := start()
			if err != nil {
				return err
			}
			h.installed = append(h.installed, in)
			scope.OnUninstall(func() {
				h.installed = slices.DeleteFunc(h.installed, func(other *installed) bool { return other == in })
				in.stop()
			})
			var systems []scheduler.System
			for _, s := range in.systems {
				systems = append(systems, s.scheduled())
			}
			return scope.AddSystems(systems...)
		},
	}
}

// start binds a mod's names and initialises it.
func (h *Host) start(m *Mod, replaced *installed) (*installed, error) {
	if err := h.checkIDs(m.typeNames(), replaced); err != nil {
		return nil, err
	}
	if replaced == nil {
		if err := h.checkNamespace(m.manifest.ID); err != nil {
			return nil, err
		}
	}
	in := &installed{mod: m, requests: h.Requests(m)}
	for id := range m.manifest.Systems {
		in.systems = append(in.systems, h.newSystem(in, id))
	}
	if len(in.systems) == 0 {
		return in, nil
	}
	var out outbox
	var c *crash
	in.instance, c = m.instantiate(&out)
	h.print(m.manifest.ID, out.printed)
	if c != nil {
		return nil, &Error{Mod: m.manifest.ID, Err: c.error, Stack: c.stack}
	}
	return in, nil
}

// checkNamespace refuses an id under which the engine would take what others
// have registered for the mod's: it could not be uninstalled, or not without loss.
func (h *Host) checkNamespace(id string) error {
	names := slices.Concat(h.engine.Scheduler().Plan().Tiers...)
	for _, t := range (*core.World)(h.world()).Types() { // with those that a snapshot has brought
		names = append(names, t.Name())
	}
	for _, chunk := range snapfile.Kept((*core.World)(h.world())) {
		names = append(names, chunk.Plugin+".")
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, id+".") }); i >= 0 {
		return fmt.Errorf("its id is taken: the engine has %q already", strings.TrimSuffix(names[i], "."))
	}
	return nil
}

func (in *installed) stop() {
	in.instance.close()
	in.instance = nil
}

func (h *Host) find(id string) (*installed, error) {
	var ids []string
	for _, in := range h.installed {
		if ids = append(ids, in.mod.manifest.ID); in.mod.manifest.ID == id {
			return in, nil
		}
	}
	return nil, fmt.Errorf("wasm: this host runs no mod %q%s", id, suggest.Hint(id, ids))
}

// Reload replaces the installed mod that has m's id, between frames. The world
// keeps its state, the mod starts with fresh memory, and its suspended systems
// run again. After an error the old mod goes on.
//
// If the manifest or the access that it is granted differs, the old mod is
// uninstalled on the way, which fails with [plugin.ErrInUse] while anything
// depends on it.
func (h *Host) Reload(m *Mod) error {
	(*core.World)(h.world()).CheckBetweenFrames("Reload")
	old, err := h.find(m.manifest.ID)
	if err != nil {
		return err
	}
	next, err := h.start(m, old)
	if err != nil {
		return fmt.Errorf("wasm: reloading %s: %w", m.manifest.ID, err)
	}
	if reflect.DeepEqual(old.mod.manifest, m.manifest) && slices.Equal(old.requests, next.requests) {
		old.stop()
		old.mod, old.instance = m, next.instance
		for _, s := range old.systems {
			s.crashes, s.hinted = 0, false
		}
		return nil
	}
	kept := old.instance
	old.instance = nil // out of the way of its uninstalling
	if err = h.engine.Uninstall(m.manifest.ID); err == nil {
		if err = h.reinstall(next); err == nil {
			kept.close()
			return nil
		}
		err = errors.Join(err, h.reinstall(old))
	}
	old.instance = kept
	next.stop()
	return err
}

func (h *Host) reinstall(in *installed) error {
	err := h.engine.Install(h.plugin(in.mod, func() (*installed, error) { return in, nil }))
	if _, observed := errors.AsType[*txn.ObserverError](err); observed {
		return nil // it comes after success, and a mod's installation gives observers nothing to see
	}
	return err
}

// Call runs one system of an installed mod now, between frames, and applies its
// writes. The system id is its index in the manifest, and its time step is zero.
// The result joins the [*Error] values that a frame would report.
func (h *Host) Call(mod string, system int) error {
	(*core.World)(h.world()).CheckBetweenFrames("Call")
	in, err := h.find(mod)
	if err != nil {
		return err
	}
	if system < 0 || system >= len(in.systems) {
		return &Error{Mod: mod, Err: &BundleError{"run-system",
			fmt.Errorf("unknown system id %d; the manifest declares %s", system, plural(len(in.systems), "system"))}}
	}
	s := in.systems[system]
	if s.suspended() {
		return &Error{Mod: mod, System: s.name, Err: s.suspension()}
	}
	s.run(0, scheduler.ClockOf(h.engine.World()).Get().Frame)
	var errs []error
	for _, err := range s.land() {
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (h *Host) report(err *Error) {
	if h.options.Report == nil {
		log.Print(err)
	} else {
		h.options.Report(err)
	}
}

func (h *Host) print(mod string, text []byte) {
	if h.options.Output == nil || len(text) == 0 {
		return
	}
	out := bufio.NewWriter(h.options.Output)
	for line := range bytes.Lines(text) {
		fmt.Fprintf(out, "%s: %s\n", mod, textfile.Printable(string(bytes.TrimRight(line, "\r\n"))))
	}
	_ = out.Flush() // as with a log, a failure has nowhere to go
}
