package main

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/wasm"
)

// mods are the WebAssembly mods of a run, and their flags.
type mods struct {
	flags  *pflag.FlagSet
	paths  []string
	limits wasm.Limits

	novel             string // a novel component that some mod writes
	reports, failures int
}

func (m *mods) define(flags *pflag.FlagSet) {
	m.flags = flags
	flags.Func("mod", "add the systems of this WebAssembly `FILE`; may be repeated", func(path string) error {
		m.paths = append(m.paths, path)
		return nil
	})
	flags.Func("mod-time", "end a mod's call after this `DURATION`, such as 50ms (default 5s)", func(s string) (err error) {
		if m.limits.MaxTime, err = time.ParseDuration(s); err != nil || m.limits.MaxTime <= 0 {
			return errors.New("expected a duration greater than zero, such as 50ms or 1m")
		}
		return nil
	})
	countVar(flags, &m.limits.MaxMemory, "mod-memory", 1<<16, 2<<30, "let a mod have this many bytes of memory (default 256 MiB)")
	countVar(flags, &m.limits.MaxOutput, "mod-output", 1, 1<<30, "let one call of a mod write this many bytes (default 64 MiB)")
	countVar(flags, &m.limits.MaxValue, "mod-value", 1, math.MaxInt32, "let an entity's novel components have this many bytes (default 4 KiB)")
	flags.BoolVar(&m.limits.Trusted, "mod-trusted", false, "run mods without the checks that end an endless loop")
}

// words returns the flags that would load the same mods again.
func (m *mods) words() (words []string) {
	for _, path := range m.paths {
		words = append(words, "--mod "+shellWord(path))
	}
	m.flags.Visit(func(f *pflag.Flag) {
		switch {
		case f.Name == "mod-time":
			words = append(words, "--mod-time="+m.limits.MaxTime.String())
		case strings.HasPrefix(f.Name, "mod-"):
			words = append(words, "--"+f.Name+"="+f.Value.String())
		}
	})
	return words
}

// files returns the binaries and their manifests.
func (m *mods) files() (paths []string) {
	for _, path := range m.paths {
		paths = append(paths, path, strings.TrimSuffix(path, filepath.Ext(path))+".json")
	}
	return paths
}

// open compiles the mods.
func (m *mods) open() ([]*wasm.Mod, error) {
	if words := m.words(); len(m.paths) == 0 && len(words) > 0 {
		return nil, usagef("%s needs --mod", words[0])
	}
	var opened []*wasm.Mod
	for _, path := range m.paths {
		mod, err := wasm.OpenFile(path, m.limits)
		if err != nil {
			return nil, withRemedy(err)
		}
		id := mod.Manifest().ID
		if i := slices.IndexFunc(opened, func(other *wasm.Mod) bool { return other.Manifest().ID == id }); i >= 0 {
			return nil, fmt.Errorf("%s and %s are both the mod %s; give one of them", m.paths[i], path, id)
		}
		opened = append(opened, mod)
	}
	return opened, nil
}

// schedule returns the scheduler of a scene and its mods.
func (m *mods) schedule(c *console, sc *scene.Scene, options scheduler.Options, opened []*wasm.Mod) (*scheduler.Scheduler, error) {
	if len(opened) == 0 {
		return scheduler.New(sc.World, options, sc.Systems...)
	}
	engine, err := plugin.NewEngine(sc.World, plugin.Options{Scheduler: options}, sc.Systems...)
	if err != nil {
		return nil, err
	}
	host, err := newHost(engine, sc, wasm.Options{Output: c.err, Report: func(e *wasm.Error) { m.report(c, sc, e) }})
	if err != nil {
		return nil, errors.Join(err, engine.Close())
	}
	var plugins []*plugin.Plugin
	for _, mod := range opened {
		m.review(c, sc.World, mod.Manifest().ID, host.Requests(mod))
		plugins = append(plugins, host.Plugin(mod))
	}
	if err := engine.Install(plugins...); err != nil {
		return nil, errors.Join(err, engine.Close())
	}
	return engine.Scheduler(), nil
}

// newHost lets mods write the motion components and read names.
func newHost(e *plugin.Engine, sc *scene.Scene, options wasm.Options) (*wasm.Host, error) {
	writable := motionComponents[float32]
	if sc.Precision == scene.Float64 {
		writable = motionComponents[float64]
	}
	host := wasm.NewHost(e, options)
	return host, errors.Join(host.Expose(writable(sc.World)...), host.ExposeReadOnly(sc.Name))
}

func motionComponents[F float32 | float64](w *store.World) []store.AnyComponent {
	m := motion.Register[F](w)
	return []store.AnyComponent{m.Position, m.Velocity, m.Mass, m.Lifetime}
}

// review warns of access that a mod will not get, or may have misspelt.
func (m *mods) review(c *console, w *store.World, id string, requests []wasm.Request) {
	known := []string{"swath.time"}
	for _, t := range w.Components() {
		known = append(known, t.Name())
	}
	for _, r := range requests {
		if r.Grant == wasm.Novel && r.Write {
			m.novel = r.Name
		}
		switch hint := suggest.Hint(r.Name, known); {
		case r.Grant == wasm.Novel && hint != "":
			c.notef("warning: mod %s asks for %q, which is taken as a component of its own%s", id, r.Name, hint)
		case r.Grant == wasm.Unexposed, r.Grant == wasm.ReadOnly && r.Write:
			c.notef("warning: mod %s asks for %q, which is %s", id, r.Name, r.Grant)
		}
	}
}

// maxReports keeps a mod that fails in every frame from flooding the terminal.
const maxReports = 10

func (m *mods) report(c *console, sc *scene.Scene, e *wasm.Error) {
	if !errors.Is(e, wasm.ErrSkipped) && !errors.Is(e, wasm.ErrUndeclared) && !errors.Is(e, wasm.ErrSuspended) {
		m.failures++
	}
	switch m.reports++; {
	case m.reports <= maxReports, errors.Is(e, wasm.ErrSuspended):
		c.notef("frame %d: %v", sc.Frame()+1, withRemedy(e))
		if m.reports == 1 {
			for line := range strings.Lines(e.Stack) {
				fmt.Fprint(c.err, "\t", line)
			}
		}
	case m.reports == maxReports+1:
		c.notef("further reports of mods are left out")
	}
}

// verdict is the error of a run that went on without some of its mods' work.
func (m *mods) verdict() error {
	if m.failures == 0 {
		return nil
	}
	return fmt.Errorf("the run is complete, but %d of its mods' calls failed and changed nothing", m.failures)
}
