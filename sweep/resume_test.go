package sweep_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/sweep"
)

// A place is where one sweep of 30 trials writes.
type place struct{ out, folder string }

func newPlace(t testing.TB) place {
	stem := filepath.Join(t.TempDir(), "r")
	return place{stem + ".csv", stem + ".sweep"}
}

var thirty = []string{"-rate=1:5:1", "-size=1,3", "-replicates=3"}

func (p place) args(more ...string) []string {
	return slices.Concat(thirty, []string{"-out", p.out}, more)
}

func (p place) files(t *testing.T) []string {
	paths, err := filepath.Glob(filepath.Join(p.folder, "*.trials"))
	check.OK(t, err)
	return paths
}

func (p place) checkWhole(t *testing.T) {
	t.Helper()
	check.Slice(t, "table", strings.Fields(read(t, p.out)), run(t, study(), append(thirty, "-parallel=1")...)...)
}

func TestShardsAndCoresChangeNoRow(t *testing.T) {
	p := newPlace(t)
	for _, shard := range []string{"7/7", "1/7", "2/7"} {
		run(t, study(), p.args("-shard", shard, "-parallel=3")...)
	}
	check.Equal(t, "trials of a shard", calls.Load(), 5)
	run(t, study(), p.args("-shard=2/7")...)
	check.Equal(t, "trials of a shard that is done", calls.Load(), 0)
	_, _, err := try(t, study(), p.args("-merge")...)
	check.Error(t, err, "lacks 16 of 30 trials, in the shards 3-6 of 7")
	_, err = os.Stat(p.out)
	check.Equal(t, "no table", os.IsNotExist(err), true)

	_, said, err := try(t, study(), p.args("-merge", "-partial")...)
	check.OK(t, err)
	says(t, said+read(t, filepath.Join(p.folder, "note.json")), "warning", "wrote 14 trials", `"missing": 16`)

	_, said, err = try(t, study(), p.args("-shard=1/2")...)
	check.OK(t, err)
	says(t, said, "the shard's 15 trials", "-merge")
	run(t, study(), p.args("-parallel=9")...)
	check.Equal(t, "trials that were left", calls.Load(), 8)
	check.Equal(t, "files", len(p.files(t)), 5)
	p.checkWhole(t)
}

func TestATornOrDamagedFileLosesOnlyItsTail(t *testing.T) {
	p := newPlace(t)
	run(t, study(), p.args("-parallel=1")...)
	path := p.files(t)[0]
	whole := []byte(read(t, path))
	resume := func(content []byte) (int64, string) {
		check.OK(t, errors.Join(os.RemoveAll(p.folder), os.Mkdir(p.folder, 0o777), os.WriteFile(path, content, 0o666)))
		_, said, err := try(t, study(), p.args()...)
		check.OK(t, err)
		again := calls.Load()
		p.checkWhole(t)
		return again, said
	}
	for size, want := range map[int]int64{0: 30, 9: 30, 20: 30, 100: 30, len(whole) - 1: 1, len(whole) - 40: 1, len(whole): 0} {
		again, said := resume(whole[:size])
		check.Equal(t, "trials that ran again", again, want)
		check.Equal(t, "warnings", strings.Count(said, "warning"), 0)
	}
	flipped := bytes.Clone(whole)
	flipped[len(whole)-3] ^= 1
	for content, want := range map[string]int64{string(flipped): 1, string(whole) + strings.Repeat("\x00", 99): 0, strings.Repeat("\x00", 99): 30} {
		again, said := resume([]byte(content))
		check.Equal(t, "trials that ran again", again, want)
		check.Equal(t, "warnings", strings.Count(said, "is damaged"), 1)
	}
	check.OK(t, os.WriteFile(path, []byte("swath trials 2\n"), 0o666))
	_, _, err := try(t, study(), p.args()...)
	check.Error(t, err, filepath.Base(path), `version "2"`)
}

func TestAnotherPlanIsRefused(t *testing.T) {
	p := newPlace(t)
	withFlags := func() *sweep.Study[params, []row] {
		s := study()
		s.Flags, s.OutputFlags = new(flag.FlagSet), []string{"svg"}
		s.Flags.String("svg", "", "")
		s.Flags.Int("depth", 1, "")
		s.Flags.Func("map", "", func(string) error { return nil })
		return s
	}
	run(t, withFlags(), p.args("-shard=1/2")...)
	for arg, want := range map[string]string{
		"-rate=1:6:1": "-rate 1:5:1 instead of 1:6:1", "-name=m": `-name "n" instead of m`, "-seed=1": "-seed 0 instead of 1",
		"-replicates=4": "-replicates 3", "-paired": "-paired false", "-depth=2": `-depth unset instead of "2"`, "-map=x": "-map",
	} {
		_, _, err := try(t, withFlags(), p.args(arg, "-shard=2/2", "-mix-builds")...)
		check.Error(t, err, "another plan", want)
		check.Equal(t, "trials", calls.Load(), 0)
	}
	_, _, err := try(t, sweep.New(params{Name: "n"}, func(*sweep.Trial, params) (int, error) { return 0, nil }), p.args()...)
	check.Error(t, err, "another plan")
	run(t, withFlags(), p.args("-svg=x")...)
	p.checkWhole(t)
}

// The golden folder was written by another build, with one failure and one trial to go.
func TestVersion1IsReadButNotMixedInSilently(t *testing.T) {
	p := newPlace(t)
	check.OK(t, os.CopyFS(p.folder, os.DirFS("testdata/v1.sweep")))
	golden := func(more ...string) error {
		s := study()
		_, _, err := try(t, s, append([]string{"-rate=0.5", "-size=1:4", "-out", p.out}, more...)...)
		return err
	}
	check.Error(t, golden(), "another build", "-mix-builds")
	check.Error(t, golden("-merge", "-partial", "-mix-builds"), "1 of 4 trials failed")
	check.Equal(t, "table", read(t, p.out), read(t, "testdata/v1.csv"))
	check.Equal(t, "note", read(t, filepath.Join(p.folder, "note.json")), read(t, "testdata/v1.json"))
	check.OK(t, golden("-mix-builds"))
	check.Equal(t, "trials", calls.Load(), 2)
	check.Equal(t, "builds in the note", strings.Count(read(t, filepath.Join(p.folder, "note.json")), `"sha256"`), 2)
}

func TestTwoSweepsAtOnceShareAFolder(t *testing.T) {
	for _, drifts := range []bool{false, true} {
		p := newPlace(t)
		var both, met sync.WaitGroup
		met.Add(2)
		for i := range 2 {
			s := sweep.New(study().Points[0], func(t *sweep.Trial, p params) ([]row, error) {
				if t.Number == 0 {
					met.Done()
					met.Wait()
					if drifts {
						p.Name += strings.Repeat("!", i)
					}
				}
				return series(t, p)
			})
			s.Stderr = io.Discard
			both.Go(func() {
				if err := s.Run(t.Context(), p.args()...); err != nil {
					t.Error(err)
				}
			})
		}
		both.Wait()
		_, said, err := try(t, study(), p.args("-merge")...)
		check.OK(t, err)
		check.Equal(t, "warned", strings.Contains(said, "other results, first trial 0"), drifts)
		if !drifts {
			p.checkWhole(t)
		}
	}
}

func TestAnInterruptionKeepsWhatIsWhole(t *testing.T) {
	for heeds, done := range map[bool]int64{false: 11, true: 10} {
		p := newPlace(t)
		ctx, interrupt := context.WithCancel(t.Context())
		s := sweep.New(study().Points[0], func(t *sweep.Trial, p params) ([]row, error) {
			if t.Number == 10 {
				interrupt()
			}
			if heeds && t.Context().Err() != nil {
				return []row{{Note: "cut short"}}, nil
			}
			return series(t, p)
		})
		err := s.Run(ctx, p.args("-parallel=1")...)
		interrupt()
		check.Error(t, err, "interrupted", "of 30 trials done")
		check.Equal(t, "canceled", errors.Is(err, context.Canceled), true)
		run(t, study(), p.args()...)
		check.Equal(t, "trials that were left", calls.Load(), 30-done)
		p.checkWhole(t)
	}
}
