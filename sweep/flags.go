package sweep

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/internal/tabular"
	"github.com/swath-ecs/swath/sweep/internal/journal"
	"github.com/swath-ecs/swath/sweep/internal/plan"
)

const (
	maxParallel = 1024
	maxShards   = 100_000
	noTrial     = -1
)

// A call holds the flags that say what to do with a study.
type call struct {
	shard                              journal.Shard
	sharded, merge, partial, mixBuilds bool
	slurm                              int
	sbatch                             []string
	alone, history                     int
	serve                              string

	args  []string
	given []givenFlag
}

type givenFlag struct{ name, value string }

func (c *call) define(flags *flag.FlagSet) {
	c.shard, c.alone = journal.Whole, noTrial
	flags.Func("shard", "run only the share `I/N` of the trials, where I is from 1 to N", c.setShard)
	flags.BoolVar(&c.merge, "merge", false, "run nothing, but write the table from the trials that are kept")
	flags.BoolVar(&c.partial, "partial", false, "let -merge write the table though trials are missing")
	flags.BoolVar(&c.mixBuilds, "mix-builds", false, "accept the trials that another build of the program has kept")
	flags.Func("slurm", "submit the missing ones of `N` shards as a Slurm job array, or merge if none is missing", between(&c.slurm, 1, maxShards))
	flags.Func("sbatch", "pass this `OPTION` to sbatch, as in -sbatch=--time=2:00:00; may be repeated", c.addSbatch)
	flags.Func("trial", "run trial `N` alone and print its rows; with -out, compare them with those that are kept", between(&c.alone, 0, plan.MaxTrials-1))
	flags.StringVar(&c.serve, "serve", "", "show that trial in the inspector at this `ADDRESS`, such as :7070")
	flags.IntVar(&c.history, "history", 0, "let the inspector go back through `N` frames")
}

func between(n *int, lo, hi int) func(string) error {
	return func(text string) (err error) {
		if *n, err = strconv.Atoi(text); err != nil || *n < lo || *n > hi {
			return fmt.Errorf("expected a whole number from %d to %d", lo, hi)
		}
		return nil
	}
}

func (c *call) setShard(text string) error {
	index, count, _ := strings.Cut(text, "/")
	if between(&c.shard.Count, 1, maxShards)(count) != nil || between(&c.shard.Index, 1, c.shard.Count)(index) != nil {
		return fmt.Errorf("expected I/N, with I from 1 to N and N at most %d", maxShards)
	}
	c.sharded = true
	return nil
}

func (c *call) addSbatch(option string) error {
	// Any other word would be taken for the script.
	if !strings.HasPrefix(option, "--") || option == "--" {
		return errors.New("expected one long option, such as --time=2:00:00")
	}
	c.sbatch = append(c.sbatch, option)
	return nil
}

// check refuses the flags that make no sense together.
func (c *call) check(out string) error {
	var modes []string
	for name, chosen := range map[string]bool{"-shard": c.sharded, "-merge": c.merge, "-slurm": c.slurm > 0, "-trial": c.alone != noTrial} {
		if chosen {
			modes = append(modes, name)
		}
	}
	slices.Sort(modes)
	switch {
	case len(modes) > 1:
		return fmt.Errorf("%s exclude each other", strings.Join(modes, " and "))
	case len(modes) == 1 && c.alone == noTrial && out == "":
		return fmt.Errorf("%s needs -out, which says where the trials are kept", modes[0])
	case c.partial && !c.merge:
		return errors.New("-partial needs -merge")
	case len(c.sbatch) > 0 && c.slurm == 0:
		return errors.New("-sbatch needs -slurm")
	case c.history != 0 && c.serve == "":
		return errors.New("-history needs -serve")
	case c.serve != "" && c.alone == noTrial:
		return errors.New("-serve needs -trial, the number of the trial to show")
	}
	return nil
}

// commonFlags returns the flags that every sweep has.
func (s *Study[P, R]) commonFlags(c *call) *flag.FlagSet {
	flags := flag.NewFlagSet(program(), flag.ContinueOnError)
	flags.IntVar(&s.Samples, "samples", s.Samples, "draw `N` points from the intervals, as a Latin hypercube")
	flags.IntVar(&s.Replicates, "replicates", s.Replicates, "run `N` trials at each point")
	flags.Uint64Var(&s.Seed, "seed", s.Seed, "derive the samples and the trials' seeds from `N`")
	flags.BoolVar(&s.Paired, "paired", s.Paired, "use the same seeds at every point, counting from -seed")
	flags.StringVar(&s.Out, "out", s.Out, "write the table to this .parquet or .csv `FILE`, and keep the trials beside it; if empty, print CSV")
	flags.IntVar(&s.Parallel, "parallel", s.Parallel, "run `N` trials at once")
	c.define(flags)
	return flags
}

func (s *Study[P, R]) parameterFlags() *flag.FlagSet {
	flags := flag.NewFlagSet(program(), flag.ContinueOnError)
	for i := range s.shape.params {
		f := &s.shape.params[i]
		values, varied := s.Vary[f.Name]
		if !varied && len(s.Points) == 1 {
			values = plan.Format(f.In(tabular.Each(s.Points), 0))
		}
		flags.Func(f.Name, strings.TrimSpace(fmt.Sprintf("`%v` %s", f.Kind, f.Tag.Get("help"))), func(text string) error {
			s.Vary[f.Name] = text
			return nil
		})
		flags.Lookup(f.Name).DefValue = values
	}
	return flags
}

// parse sets the study's fields and the program's own flags, and returns the rest.
func (s *Study[P, R]) parse(args []string) (*call, error) {
	c := &call{args: args}
	if s.Vary = maps.Clone(s.Vary); s.Vary == nil {
		s.Vary = make(map[string]string)
	}
	groups := []*flag.FlagSet{s.parameterFlags(), s.commonFlags(c)}
	if s.Flags != nil {
		groups = append(groups, s.Flags)
	}
	all := flag.NewFlagSet(program(), flag.ContinueOnError)
	all.SetOutput(io.Discard)
	var names []string
	for _, group := range groups {
		group.VisitAll(func(f *flag.Flag) {
			if all.Lookup(f.Name) != nil {
				panic(fmt.Sprintf("sweep: the program's own flag -%s has the name of one of the sweep's; rename it", f.Name))
			}
			names = append(names, f.Name)
			c.relay(all, group, f)
		})
	}
	err := all.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		printHelp(s.Stderr, groups)
	case err != nil:
		if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
			err = fmt.Errorf("there is no parameter or flag -%s%s", name, suggest.Hint(name, names))
		}
	case all.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q; -h lists the flags", all.Arg(0))
	default:
		err = c.check(s.Out)
	}
	return c, err
}

// relay gives all a flag that sets f, and notes what it was given.
func (c *call) relay(all, group *flag.FlagSet, f *flag.Flag) {
	define := all.Func
	if b, ok := f.Value.(interface{ IsBoolFlag() bool }); ok && b.IsBoolFlag() {
		define = all.BoolFunc
	}
	define(f.Name, "", func(text string) error {
		c.given = append(c.given, givenFlag{f.Name, text})
		return group.Set(f.Name, text)
	})
}

var groupTitles = []string{
	"Parameters. Each takes a value, a list 1,2,5, a range FIRST:LAST:STEP or, with -samples,\nan interval LOW..HIGH or LOW..HIGH:log. Every combination is run.",
	"The sweep:",
	"The program:",
}

func printHelp(w io.Writer, groups []*flag.FlagSet) {
	fmt.Fprintf(w, "Usage: %s [flags]\n", program())
	for i, group := range groups {
		title := "\n" + groupTitles[i] + "\n"
		group.VisitAll(func(f *flag.Flag) {
			kind, usage := flag.UnquoteUsage(f)
			if i == 0 {
				usage = strings.TrimPrefix(usage, kind)
			}
			if f.DefValue != "" && (i == 0 || f.DefValue != "0" && f.DefValue != "false") {
				usage += " (default " + f.DefValue + ")"
			}
			fmt.Fprintf(w, "%s  -%s\n    \t%s\n", title, strings.TrimSpace(f.Name+" "+kind), strings.TrimSpace(usage))
			title = ""
		})
	}
}
