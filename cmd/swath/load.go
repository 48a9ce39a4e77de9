package main

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/pflag"

	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A setup is the flags that decide how a scene is loaded and scheduled.
type setup struct {
	loader  scene.Loader
	options scheduler.Options
	fuse    bool
}

func (s *setup) define(flags *pflag.FlagSet) {
	l := &s.loader
	l.MaxBytes, l.MaxDepth, l.MaxEntities = scene.DefaultMaxBytes, scene.DefaultMaxDepth, scene.DefaultMaxEntities
	flags.BoolVar(&s.fuse, "fuse", true, "run each system on its own, not with its neighbours a tile at a time")
	countVar(flags, &l.MaxEntities, "max-entities", 1, store.MaxEntities, "refuse a scene of more entities")
	countVar(flags, &l.MaxBytes, "max-bytes", 1, math.MaxInt64, "refuse a larger file")
	countVar(flags, &l.MaxDepth, "max-depth", 1, scene.DepthCeiling, "refuse JSON that is nested deeper")
}

// open loads a scene and schedules its systems.
func (s *setup) open(c *console, path string) (*scene.Scene, *scheduler.Scheduler, error) {
	sc, err := s.loader.Load(path)
	switch {
	case errors.Is(err, scene.ErrTooMany):
		return nil, nil, fmt.Errorf("%w; see --max-entities", err)
	case errors.Is(err, scene.ErrTooLarge):
		return nil, nil, fmt.Errorf("%w; see --max-bytes", err)
	case errors.Is(err, scene.ErrTooDeep):
		return nil, nil, fmt.Errorf("%w; see --max-depth", err)
	case err != nil:
		return nil, nil, err
	}
	warnOfIdleHints(c, sc.Systems)
	s.options.NoFusion = !s.fuse
	sched, err := scheduler.New(sc.World, s.options, sc.Systems...)
	return sc, sched, err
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
