package sweep

import (
	"context"
	"errors"
	"flag"
	"io"
	"iter"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

// A Study is a sweep whose parameters are a P and whose trials each give an R. Make
// one with [New]. The fields from Vary to Parallel are the defaults of flags, which change them.
type Study[P, R any] struct {
	_ [0]func()

	// Vary gives values to parameters, by the names of their columns. Every combination is run.
	//
	//	"0.1,0.5,2"      a list; texts are quoted as in CSV
	//	"0:1:0.25"       from 0 up to and including 1, in steps; whole numbers need no step
	//	"0..1"           an interval to draw Samples from
	//	"0.001..1:log"   the same, evenly in the logarithm
	Vary map[string]string

	// Samples is the number of points in the Latin hypercube that the intervals span.
	Samples int

	// Replicates is the number of trials at each point.
	Replicates int

	// Seed decides the samples and the seeds of the trials. A trial's seed depends on its
	// parameters and replicate too, so a finer grid or more replicates leave it as it was.
	Seed uint64

	// Paired gives replicate r the seed Seed+r at every point, so that points are compared on equal luck.
	Paired bool

	// Out is the .parquet or .csv file of the results. The trials are kept beside it, in a folder
	// whose name ends in .sweep. If it is empty, CSV goes to Stdout and nothing is kept.
	Out string

	// Parallel is the number of trials that run at once.
	Parallel int

	// Points lists the parameters to start from; each is combined with all that Vary gives.
	// New makes the defaults the only one.
	Points []P

	// Check, if it is set, sees all parameters before any trial runs, and can refuse the sweep.
	Check func(P) error

	// Report, if it is set, gets the results in the order of the trials, once the table has been
	// written. Trials that failed are left out.
	Report func(iter.Seq[Result[P, R]]) error

	// Omit names columns to leave out of the table. A parameter that varies stays in.
	Omit []string

	// Flags are the program's own. For Main, nil means [flag.CommandLine]. They may change
	// results, so those that are given count as part of the plan, except for those that OutputFlags names.
	Flags       *flag.FlagSet
	OutputFlags []string

	// Stdout takes the table if Out is empty. Stderr takes progress and failures.
	Stdout, Stderr io.Writer

	trial func(*Trial, P) (R, error)
	shape *shape[R]
}

// A Result is what one trial was given, and what it gave.
type Result[P, R any] struct {
	Trial, Replicate int
	Seed             uint64
	Params           P
	Value            R
}

// New returns a study of one trial at the defaults, until its fields or flags ask for more.
//
// P is a struct, whose fields may have a `help:"..."` tag. R is a struct or a number for
// one row, or a slice of those for any number of rows. The function is called from several
// goroutines. What it returns must depend on nothing but the parameters and [Trial.Seed].
//
// New panics if no column can hold a field, or if its name is taken.
func New[P, R any](defaults P, trial func(*Trial, P) (R, error)) *Study[P, R] {
	shape, err := newShape[P, R]()
	if err != nil {
		panic("sweep: " + err.Error())
	}
	return &Study[P, R]{
		Vary: make(map[string]string), Replicates: 1, Parallel: min(runtime.GOMAXPROCS(0), maxParallel), Points: []P{defaults},
		Stdout: os.Stdout, Stderr: os.Stderr, trial: trial, shape: shape,
	}
}

// Main is [Study.Run] with the program's arguments. If that fails, it prints why and exits with
// status 1, or 2 for a wrong call. Ctrl-C or SIGTERM lets the running trials end; a second one does not.
func (s *Study[P, R]) Main() {
	if s.Flags == nil {
		s.Flags = flag.CommandLine
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	disarm := context.AfterFunc(ctx, func() {
		stop()
		notef(os.Stderr, "stopping; a second Ctrl-C drops the trials that are running")
	})
	err := s.Run(ctx, os.Args[1:]...)
	disarm()
	stop()
	switch _, wrongCall := errors.AsType[usageError](err); {
	case errors.Is(err, flag.ErrHelp):
		os.Exit(0)
	case wrongCall:
		notef(s.Stderr, "%v", err)
		os.Exit(2)
	case err != nil:
		notef(s.Stderr, "%v", err)
		os.Exit(1)
	}
}

// Run does what the flags in args ask for. Without any, it runs the trials that are not yet
// done and writes the table. If some trials fail, it does all that and then fails too.
// When ctx ends, it starts no more trials. After -h it returns [flag.ErrHelp].
func (s *Study[P, R]) Run(ctx context.Context, args ...string) error {
	if s.shape == nil {
		panic("sweep: a zero Study; make one with New")
	}
	j, err := s.prepare(args)
	if err != nil {
		return usageError{err}
	}
	if j.alone != noTrial {
		return j.runAlone(ctx)
	}
	if err := j.openFolder(); err != nil {
		return err
	}
	defer j.closeFolder()
	switch {
	case j.slurm > 0:
		return j.submit(ctx)
	case !j.merge:
		if err := j.runMissing(ctx); err != nil || j.sharded {
			return err
		}
	}
	return j.writeResults(ctx)
}

// A usageError is about a wrong call.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }
