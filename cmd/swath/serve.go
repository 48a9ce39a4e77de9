package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/swath-ecs/swath/inspect"
	"github.com/swath-ecs/swath/scheduler"
)

// serving is the flags that show a run in the inspector.
type serving struct {
	on      bool
	endless bool // the run goes on until it is interrupted
	options inspect.Options
}

// endlessRate is a pace at which people can follow a run.
const endlessRate = 60

func (s *serving) define(flags *pflag.FlagSet) {
	flags.StringVar(&s.options.Address, "serve", "", "show the run in a browser at this `ADDRESS`, such as :7070, or :0 for any port")
	flags.BoolVar(&s.options.Paused, "paused", false, "with --serve, wait for the page to start the run")
	countVar(flags, &s.options.History, "history", 0, 1<<16, "with --serve, keep so many frames to go back through")
}

// check finds a wrong call, and lifts the number of frames if nothing calls for one.
func (s *serving) check(flags *pflag.FlagSet, frames *int64) error {
	s.on = flags.Changed("serve")
	for _, name := range []string{"paused", "history"} {
		if flags.Changed(name) && !s.on {
			return usagef("--%s needs --serve, the address of the inspector", name)
		}
	}
	s.endless = s.on
	for _, name := range []string{"frames", "out", "record", "png", "gif"} {
		s.endless = s.endless && !flags.Changed(name)
	}
	if s.endless {
		*frames, s.options.Rate = math.MaxInt64, endlessRate
	}
	return nil
}

// start serves the scene at path until ctx ends or the scheduler closes.
func (s *serving) start(ctx context.Context, c *console, sched *scheduler.Scheduler, path string) error {
	if !s.on {
		return nil
	}
	s.options.Title, s.options.Edit, s.options.Log = filepath.Base(path), true, io.Discard
	in, err := inspect.Serve(sched, s.options)
	if err != nil {
		return fmt.Errorf("--serve %q: %w", s.options.Address, err)
	}
	context.AfterFunc(ctx, in.Close)
	c.notef("the inspector is at %s", in.URL())
	return nil
}
