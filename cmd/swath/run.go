package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/pflag"

	"github.com/swath-ecs/swath/internal/progress"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/scheduler"
)

// A runner is the run command with its flags.
type runner struct {
	setup
	flags   *pflag.FlagSet
	frames  int64
	kernels string
	out     outputs
	serving serving
	json    bool
}

func defineRun(flags *pflag.FlagSet) action {
	r := &runner{flags: flags, frames: 100}
	countVar(flags, &r.frames, "frames", 0, math.MaxInt64, "how many frames to run")
	countVar(flags, &r.options.Workers, "workers", 0, scheduler.MaxWorkers, "how many workers to use (default one per core)")
	flags.StringVar(&r.kernels, "kernels", "", "use this `LEVEL`: auto, scalar, avx2, avx512 or neon (default $SWATH_KERNELS, or auto)")
	r.out.define(flags)
	r.serving.define(flags)
	flags.BoolVar(&r.json, "json", false, "print the report as one JSON object")
	flags.BoolVar(&r.options.Profile, "profile", false, "report the time that each system took")
	flags.BoolVar(&r.options.Check, "check", false, "fail if a system changes what it may only read; slow")
	r.define(flags)
	return r.run
}

func (r *runner) run(c *console, path string) error {
	outliveReaders()
	if err := r.prepare(path); err != nil {
		return err
	}
	sc, sched, err := r.open(c, path)
	if err != nil {
		return err
	}
	defer sched.Close()

	if r.mods.novel != "" && r.out.path != "" && r.out.format != scene.Snapshot {
		return usagef("--out %s could not hold %q, a mod's own component; save to a .swath file", r.out.path, r.mods.novel)
	}
	if err := r.out.rehearse(sc); err != nil {
		return err
	}
	if err := r.out.pictures.begin(sc, r.frames); err != nil {
		return err
	}

	ctx, stop := untilStopped()
	defer stop()

	// An address that is taken must not cost an earlier recording.
	if err := r.serving.start(ctx, c, sched, path); err != nil {
		return err
	}
	if err := r.out.begin(sc, path); err != nil {
		return err
	}

	warnOfConflicts(c, sched.Plan().Conflicts)
	var bar *progress.Bar
	if !r.serving.on {
		bar = progress.Start(c.err, "frame", r.frames)
	}
	m, err := runFrames(ctx, sc, sched, r.frames, &r.out, bar)
	bar.Stop()
	if err := r.out.end(c, err); err != nil {
		return err
	}
	report := newReport(sc, sched, m, r.options.Profile)
	report.served = r.serving.on
	if err := report.print(c, r.json); err != nil {
		return err
	}
	if left := r.frames - m.frames; left > 0 && !r.serving.endless {
		return fmt.Errorf("interrupted after frame %d of %d; %s", sc.Frame(), sc.Frame()+uint64(left), r.out.howToResume(left, r.mods.words()))
	}
	return r.mods.verdict()
}

// prepare finds what can be found wrong before the scene is loaded: first a
// wrong call, then a failure.
func (r *runner) prepare(path string) error {
	level, levelErr := kernels.Current(), kernels.EnvError()
	if r.flags.Changed("kernels") {
		if level, levelErr = kernels.ParseLevel(r.kernels); levelErr != nil {
			return usagef("--%v", levelErr)
		}
	}
	if err := r.out.check(r.flags, path); err != nil {
		return err
	}
	if err := r.serving.check(r.flags, &r.frames); err != nil {
		return err
	}
	for _, file := range r.mods.files() {
		if sameFile(r.out.path, file) {
			return usagef("--out %s would overwrite a mod's file; pick another name", r.out.path)
		}
	}
	if levelErr != nil {
		return levelErr
	}
	return kernels.Use(level)
}

// maxWarnings keeps a large unordered scene from flooding the terminal.
const maxWarnings = 5

func warnOfConflicts(c *console, conflicts []scheduler.Conflict) {
	for i, conflict := range conflicts {
		if i == maxWarnings {
			c.notef(`warning: %d more conflicts; "swath plan" lists them all`, len(conflicts)-i)
			return
		}
		c.notef(`warning: %q and %q conflict over %s and run in name order; order them with "before" or "after"`,
			conflict.First, conflict.Second, strings.Join(conflict.Over, ", "))
	}
}
