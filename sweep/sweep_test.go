package sweep_test

import (
	"errors"
	"flag"
	"fmt"
	"iter"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/parquettest"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/sweep"
)

type params struct {
	Rate float64 `help:"how fast"`
	Size int8
	Name string
	On   bool
}

type row struct {
	Step  int
	Value float64
	Note  string
}

var calls atomic.Int64

// series gives Size rows, the first with a NaN.
func series(t *sweep.Trial, p params) (rows []row, _ error) {
	calls.Add(1)
	dice := scheduler.Dice(t.Seed)
	for i := range int(p.Size) {
		rows = append(rows, row{-i, p.Rate * dice.Float64() * float64(i) / float64(i), p.Name})
	}
	return rows, nil
}

func study() *sweep.Study[params, []row] {
	return sweep.New(params{Rate: 1, Size: 2, Name: "n"}, series)
}

// try runs a study with the flags in args, and returns what it printed and said.
func try[P, R any](t *testing.T, s *sweep.Study[P, R], args ...string) (lines []string, said string, err error) {
	var stdout, stderr strings.Builder
	s.Stdout, s.Stderr = &stdout, &stderr
	calls.Store(0)
	err = s.Run(t.Context(), args...)
	return strings.Split(strings.TrimSuffix(stdout.String(), "\n"), "\n"), stderr.String(), err
}

func run[P, R any](t *testing.T, s *sweep.Study[P, R], args ...string) []string {
	t.Helper()
	lines, _, err := try(t, s, args...)
	check.OK(t, err)
	return lines
}

func says(t *testing.T, said string, parts ...string) {
	t.Helper()
	check.Error(t, errors.New(said), parts...)
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check.OK(t, err)
	return string(data)
}

// collect runs a study for its results.
func collect[P, R any](t *testing.T, s *sweep.Study[P, R], args ...string) (all []sweep.Result[P, R]) {
	t.Helper()
	s.Report = func(results iter.Seq[sweep.Result[P, R]]) error {
		all = slices.Collect(results)
		return nil
	}
	run(t, s, args...)
	return all
}

func TestTheTableIsTidy(t *testing.T) {
	args := []string{"-size=0:2", "-name", `"=a,b"`, "-rate=0", "-paired", "-seed=7", "-replicates=2"}
	check.Slice(t, "table", run(t, study(), args...),
		"trial,rate,size,name,on,replicate,seed,step,value,note",
		`2,0.0,1,"'=a,b",false,0,7,0,NaN,"'=a,b"`,
		`3,0.0,1,"'=a,b",false,1,8,0,NaN,"'=a,b"`,
		`4,0.0,2,"'=a,b",false,0,7,0,NaN,"'=a,b"`,
		`4,0.0,2,"'=a,b",false,0,7,-1,0.0,"'=a,b"`,
		`5,0.0,2,"'=a,b",false,1,8,0,NaN,"'=a,b"`,
		`5,0.0,2,"'=a,b",false,1,8,-1,0.0,"'=a,b"`)

	out := filepath.Join(t.TempDir(), "r.parquet")
	run(t, study(), append(args, "-out", out)...)
	table := parquettest.Read(t, out)
	check.Equal(t, "last row", table.Rows[5], "5,0,2,=a,b,false,1,8,-1,0,=a,b")
	note, _ := table.Lookup("swath.sweep")
	says(t, note, `"-size": "0:2"`, `"trials": 6`, `"sha256": "`, runtime.Version())
	check.Equal(t, "the note in the folder", read(t, strings.TrimSuffix(out, "parquet")+"sweep/note.json"), note+"\n")
}

func TestOnlyConstantParametersAreOmitted(t *testing.T) {
	s := study()
	s.Omit = []string{"trial", "rate", "size", "name", "seed"}
	check.Equal(t, "header", run(t, s, "-size=1,2", "-rate=3")[0], "size,on,replicate,step,value,note")
}

func TestFailuresAreReportedAndStopNothing(t *testing.T) {
	var mended atomic.Bool
	trial := func(t *sweep.Trial, p struct{ Way int }) (string, error) {
		calls.Add(1)
		switch {
		case mended.Load():
		case p.Way == 1:
			return "half", errors.New("no\nluck \xff")
		case p.Way == 2:
			panic("boom")
		case p.Way == 3:
			runtime.Goexit()
		case p.Way == 4:
			return "\xff", nil
		case p.Way == 5:
			return "", panicInAWorker()
		case p.Way == 6:
			return "", (*os.PathError)(nil)
		case p.Way == 7:
			return "", errors.New("")
		}
		return fmt.Sprint("ok ", t.Number), nil
	}
	out := filepath.Join(t.TempDir(), "r.parquet")
	args := []string{"-way=0:8", "-paired", "-parallel=1", "-out", out}
	_, said, err := try(t, sweep.New(struct{ Way int }{}, trial), args...)
	check.Error(t, err, "7 of 9 trials failed")
	says(t, said, `trial 1 (way=1 seed=0) failed: no\nluck`, "trial 2 (way=2 seed=0) failed: panic: boom", "sweep_test.go:", "trial 7 (way=7")
	check.Slice(t, "rows", parquettest.Read(t, out).Rows,
		"0,0,0,0,ok 0,", "1,1,0,0,,no\nluck \uFFFD", "2,2,0,0,,panic: boom", "3,3,0,0,,its goroutine exited",
		`4,4,0,0,,the column "result" cannot hold "\xff", which is not UTF-8`, `5,5,0,0,,scheduler: system "bad" panicked: in a worker`,
		"6,6,0,0,,panic: runtime error: invalid memory address or nil pointer dereference", "7,7,0,0,,an error without a message", "8,8,0,0,ok 8,")

	_, said, err = try(t, sweep.New(struct{ Way int }{}, trial), append(args, "-trial=5")...)
	check.Error(t, err, "trial 5 (way=5 seed=0) failed")
	says(t, said, "panicInAWorker")

	mended.Store(true)
	run(t, sweep.New(struct{ Way int }{}, trial), args...)
	check.Equal(t, "trials that ran again", calls.Load(), 7)
	check.Slice(t, "columns", parquettest.Read(t, out).Names, "trial", "way", "replicate", "seed", "result")
}

func panicInAWorker() error {
	w := store.NewWorld()
	c := store.Register[int](w, "t.c")
	w.SpawnBatch(10_000, c.Of(0))
	s, err := scheduler.New(w, scheduler.Options{Workers: 3, ForceParallel: true}, scheduler.System{Name: "bad", Create: func(s *scheduler.Setup) scheduler.Step {
		scheduler.Writes(s, c)
		return s.EachTile(func(scheduler.Tile) { panic("in a worker") })
	}})
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Step(1)
}

type lab struct {
	name string
	log  *[]string
}

func (l *lab) Close() { *l.log = append(*l.log, "close "+l.name) }

func TestReuseBuildsOnlyWhenItMust(t *testing.T) {
	var log []string
	build := func(name string) (*lab, error) {
		log = append(log, "build "+name)
		if name == "c" {
			return nil, errors.New("no room")
		}
		return &lab{name, &log}, nil
	}
	trial := func(trial *sweep.Trial, p params) (int, error) {
		first, err := sweep.Reuse(trial, p.Name, build)
		if err != nil {
			return 0, err
		}
		second, _ := sweep.Reuse(trial, "a", build)
		if first == second || first.name != p.Name || trial.Number == 7 {
			return 0, errors.New("spoilt")
		}
		return 0, nil
	}
	_, _, err := try(t, sweep.New(params{}, trial), "-name=c,a,b", "-replicates=3", "-parallel=1")
	check.Error(t, err, "4 of 9 trials failed")
	check.Slice(t, "log", log, "build c", "build c", "build c",
		"build a", "build a", "close a", "build b", "close b", "close a", "build b", "build a", "close b", "close a")
}

func TestATrialRunsAgainAlone(t *testing.T) {
	drift := uint64(0)
	trial := func(t *sweep.Trial, p params) (float64, error) {
		w := store.NewWorld()
		store.RegisterResource(w, "t.luck", t.Seed+drift)
		s, err := scheduler.New(w, scheduler.Options{Workers: 1})
		t.Attach(s)
		return p.Rate * math.Pi, err
	}
	out := filepath.Join(t.TempDir(), "r.csv")
	args := []string{"-rate=1:3:1", "-out", out}
	run(t, sweep.New(params{}, trial), args...)
	table := strings.Fields(read(t, out))
	says(t, table[0], "result,checksum")
	lines, said, err := try(t, sweep.New(params{}, trial), append(args, "-trial=1")...)
	check.OK(t, err)
	check.Slice(t, "rows", lines, table[0], table[2])
	says(t, said, "the same results")
	drift++
	_, _, err = try(t, sweep.New(params{}, trial), append(args, "-trial=1")...)
	check.Error(t, err, "trial 1 (rate=2", "other results")
}

func TestBadCallsAreRefusedBeforeAnyTrial(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	for args, want := range map[string]string{
		"-raet=1":                         `no parameter or flag -raet; did you mean "rate"`,
		"stray":                           `unexpected argument "stray"`,
		"-rate=":                          "there is no value",
		"-rate=1,,2":                      `"" is not a number`,
		"-rate=NaN":                       "not a number",
		"-rate=1e999":                     "does not fit",
		"-rate=1e-999":                    "does not fit",
		"-rate=1:0:0.1":                   "is empty",
		"-rate=0:0.1:1":                   "shorter than its step",
		"-rate=0:1":                       "FIRST:LAST:STEP",
		"-rate=0:1:0":                     "step of zero",
		"-rate=0:1:1e-300":                "more than 1000000 values",
		"-rate=0.1,0.10":                  "0.1 comes twice",
		"-rate=0..1":                      "needs -samples",
		"-rate=0...1 -samples=2":          "two dots",
		"-rate=1..1 -samples=2":           "interval is empty",
		"-rate=0..1:log -samples=2":       "above zero",
		"-size=0..200 -samples=2":         "does not fit",
		"-samples=2":                      "needs a parameter with an interval",
		"-size=128":                       "128 does not fit the type int8",
		"-size=1.5":                       "not a whole number",
		"-size=1:3:0.5":                   "not a whole number",
		"-size=-1":                        `too small (at rate=1 size=-1 name="n" on=false)`,
		"-on=maybe":                       "neither true nor false",
		`-name=a"b`:                       "in quotes",
		"-name=\xff":                      "UTF-8",
		"-replicates=0":                   "at least 1",
		"-size=1:100 -replicates=1000000": "more than 10000000 trials",
		"-parallel=0":                     "from 1 to 1024",
		"-out=r.txt":                      ".parquet or .csv",
		"-out=no/r.csv":                   "no/r.csv",
		"-out= -shard=1/2":                "-shard needs -out",
		"-shard=0/2":                      "from 1 to N",
		"-shard=3/2":                      "from 1 to N",
		"-merge -slurm=2":                 "-merge and -slurm exclude each other",
		"-merge":                          "no trials to merge",
		"-partial":                        "needs -merge",
		"-sbatch=--hold":                  "needs -slurm",
		"-slurm=2 -sbatch=x.sh":           "one long option",
		"-trial=0":                        "no sweep to compare",
		"-serve=:0":                       "needs -trial",
		"-trial=1":                        "the trials 0 to 0",
	} {
		s := study()
		s.Out = "r.csv"
		s.Check = func(p params) error { return map[bool]error{true: errors.New("too small")}[p.Size < 0] }
		_, _, err := try(t, s, strings.Fields(args)...)
		check.Error(t, err, want)
		check.Equal(t, args+": trials", calls.Load(), 0)
	}
	for want, spoil := range map[string]func(*sweep.Study[params, []row]){
		`no parameter "Rate"; did you mean "rate"`: func(s *sweep.Study[params, []row]) { s.Vary["Rate"] = "1" },
		"list of points is empty":                  func(s *sweep.Study[params, []row]) { s.Points = nil },
		`no column "sede" to omit`:                 func(s *sweep.Study[params, []row]) { s.Omit = []string{"sede"} },
	} {
		s := study()
		spoil(s)
		_, _, err := try(t, s)
		check.Error(t, err, want)
	}
	left, err := os.ReadDir(folder)
	check.OK(t, err)
	check.Equal(t, "files", len(left), 0)
}

func newOf[P, R any]() {
	var defaults P
	sweep.New(defaults, func(*sweep.Trial, P) (r R, _ error) { return r, nil })
}

func TestNamesThatClashPanic(t *testing.T) {
	check.Panics(t, `two columns are named "seed"`, newOf[struct{ Seed int }, int])
	check.Panics(t, `two columns are named "trial"`, newOf[params, struct{ Trial int }])
	check.Panics(t, `two columns are named "rate"`, newOf[params, []params])
	check.Panics(t, "cannot have the flag -out", newOf[struct{ Out int }, int])
	check.Panics(t, "must be a struct", newOf[int, int])
	check.Panics(t, "Log, a []int", newOf[params, struct{ Log []int }])
	check.Panics(t, "no field to record", newOf[params, struct{}])
	s := study()
	s.Flags = new(flag.FlagSet)
	s.Flags.Int("size", 0, "")
	check.Panics(t, "own flag -size", func() { run(t, s) })
}

func TestHelpListsEveryFlag(t *testing.T) {
	s := study()
	s.Vary["size"], s.Flags = "1:3", new(flag.FlagSet)
	s.Flags.String("svg", "", "plot in this `FILE`")
	_, said, err := try(t, s, "-h")
	check.Equal(t, "help", errors.Is(err, flag.ErrHelp), true)
	says(t, said, "-rate float64\n    \thow fast (default 1)", "(default 1:3)", "-shard I/N", "-svg FILE")
}
