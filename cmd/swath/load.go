package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/swath-ecs/swath/internal/modlimit"
	"github.com/swath-ecs/swath/internal/scenelimit"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/internal/textfile"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/wasm"
)

// A setup is the flags that decide how a scene is loaded and scheduled.
type setup struct {
	loading scene.Options
	options scheduler.Options
	fuse    bool
	mods    mods
}

func (s *setup) define(flags *pflag.FlagSet) {
	flags.BoolVar(&s.fuse, "fuse", true, "run each system on its own, not with its neighbours a tile at a time")
	s.mods.define(flags)
	defineLoader(flags, &s.loading)
}

func defineLoader(flags *pflag.FlagSet, l *scene.Options) {
	flags.Func("dt", "let a frame last this `TIME`, such as 0.01 or 1/60, whatever the scene says", func(s string) (err error) {
		l.Dt, err = parseDuration(s)
		return err
	})
	choiceVar(flags, &l.Precision, "precision", "compute in this `TYPE`, float32 or float64, whatever the scene says",
		map[string]scene.Precision{"float32": scene.Float32, "float64": scene.Float64})
	choiceVar(flags, &l.Decimal, "decimal", "the decimal `MARK` in tables, point or comma (default what their numbers show)",
		map[string]byte{"point": '.', "comma": ','})
	flags.Func("encoding", "the `NAME` of the tables' encoding, such as windows-1250 or shift_jis", func(name string) error {
		if _, err := htmlindex.Get(name); err != nil && name != "" {
			return errors.New("unknown encoding; expected a name such as windows-1250 or shift_jis")
		}
		l.Encoding = name
		return nil
	})
	l.Limits = scene.Limits{
		MaxColumns: scenelimit.Columns, MaxDepth: scenelimit.Depth, MaxEntities: scenelimit.Entities,
	}
	countVar(flags, &l.Limits.MaxEntities, "max-entities", 1, store.MaxEntities, "refuse a scene of more entities")
	countVar(flags, &l.Limits.MaxBytes, "max-bytes", 1, math.MaxInt64, "refuse a larger file (default 4 GiB of JSON or CSV)")
	countVar(flags, &l.Limits.MaxColumns, "max-columns", 1, math.MaxInt32, "refuse a wider table")
	countVar(flags, &l.Limits.MaxDepth, "max-depth", 1, scenelimit.DepthCeiling, "refuse JSON that is nested deeper")
	countVar(flags, &l.Limits.MaxMemory, "max-memory", 1, math.MaxInt64, "refuse a scene that needs more bytes (default what the machine has)")
}

// remedies are the flags that get past the errors of a loader or a mod.
var remedies = map[error]string{
	scenelimit.ErrEntities: "see --max-entities",
	scenelimit.ErrBytes:    "see --max-bytes",
	scenelimit.ErrColumns:  "see --max-columns",
	scenelimit.ErrDepth:    "see --max-depth",
	scenelimit.ErrMemory:   "see --max-memory",
	scene.ErrDecimal:       "say which with --decimal point or --decimal comma",
	textfile.ErrNotUTF8:    "for a table, see --encoding",
	textfile.ErrGuessed:    "if it has another encoding, name it, as in --encoding windows-1251",
	wasm.ErrTimeout:        "see --mod-time",
	modlimit.ErrMemory:     "see --mod-memory",
	modlimit.ErrOutput:     "see --mod-output",
	modlimit.ErrValue:      "see --mod-value",
}

func withRemedy(err error) error {
	for cause, remedy := range remedies {
		if errors.Is(err, cause) {
			return fmt.Errorf("%w; %s", err, remedy)
		}
	}
	return err
}

// open loads a scene and schedules its systems.
func (s *setup) open(c *console, path string) (*scene.Scene, *scheduler.Scheduler, error) {
	opened, err := s.mods.open()
	if err != nil {
		return nil, nil, err
	}
	sc, err := scene.NewLoader(s.loading).LoadFile(path)
	if err != nil {
		return nil, nil, withRemedy(err)
	}
	warnOfSource(c, sc.Source.Warnings)
	warnOfIdleHints(c, sc.Systems)
	s.options.NoFusion = !s.fuse
	sched, err := s.mods.schedule(c, sc, s.options, opened)
	// Spawn groups that were skipped might have had what a system needs.
	if err == nil && (!s.loading.SkipSpawn || sc.Source.Spawned == 0) {
		warnOfIdleSystems(c, sc.World, sched.Plan().Systems)
	}
	return sc, sched, err
}

// warnOfIdleSystems points out the systems that have no entity to work on. The
// built-in kinds are tile steps that need every component that they select by.
func warnOfIdleSystems(c *console, w *store.World, systems []scheduler.SystemPlan) {
	for _, system := range systems {
		if system.Kind != scheduler.KindTile {
			continue
		}
		var needs []store.AnyComponent
		var keys, lacking []string
		for _, name := range system.Selects {
			t, key := w.Lookup(name), strings.TrimPrefix(name, "motion.")
			needs, keys = append(needs, t), append(keys, key)
			if w.Query(store.With(t)).Len() == 0 {
				lacking = append(lacking, key)
			}
		}
		if w.Query(store.With(needs...)).Len() > 0 {
			continue
		}
		// The default system is no mistake in a scene that has no motion at all.
		if len(systems) == 1 && system.Name == "advance" && len(lacking) == len(keys) {
			continue
		}
		why := "all of them"
		if len(lacking) > 0 {
			why = strings.Join(lacking, " or ")
		}
		c.notef("warning: %q matches no entity: it needs %s, and none has %s", system.Name, strings.Join(keys, " and "), why)
	}
}

func warnOfSource(c *console, warnings []*scene.Error) {
	for _, w := range warnings {
		c.notef("warning: %v", withRemedy(w))
	}
}

// warnOfIdleHints points out names under "during" that the scheduler ignores,
// since they may be misspelt.
func warnOfIdleHints(c *console, systems []scheduler.System) {
	var names []string
	for _, s := range systems {
		names = append(names, s.Name)
	}
	for _, s := range systems {
		for _, name := range s.During {
			if !slices.Contains(names, name) {
				c.notef("warning: %q is to run during %q, which is no system%s", s.Name, name, suggest.Hint(name, names))
			}
		}
	}
}
