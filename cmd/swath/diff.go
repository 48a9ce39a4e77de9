package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/swath-ecs/swath/diff"
	"github.com/swath-ecs/swath/internal/scenelimit"
	"github.com/swath-ecs/swath/internal/textfile"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

// These are the statuses of diff(1).
const (
	statusDifferent = 1
	statusTrouble   = 2
)

// A comparer is the diff command with its flags.
type comparer struct {
	options      diff.Options
	loading      scene.Options
	checksumOnly bool
	json         bool
}

func defineDiff(flags *pflag.FlagSet) action {
	d := &comparer{options: diff.Options{Limit: 10}}
	countVar(flags, &d.options.Limit, "limit", 1, math.MaxInt32, "list this many differences of each component, and count the rest")
	flags.BoolVar(&d.checksumOnly, "checksum-only", false, "ignore what the checksum leaves out: the seed, the clock and free slots")
	flags.BoolVar(&d.json, "json", false, "print the result as one JSON object")
	defineLoader(flags, &d.loading)
	return func(c *console, _ string) error {
		switch equal, err := d.run(c, flags.Args()); {
		case err != nil:
			return exitError{statusTrouble, err}
		case !equal:
			return exitError{status: statusDifferent}
		}
		return nil
	}
}

func (d *comparer) run(c *console, paths []string) (equal bool, err error) {
	var worlds [2]*store.World
	for i, path := range paths {
		if worlds[i], err = d.load(c, path); err != nil {
			return false, withRemedy(err)
		}
	}
	report := diff.Worlds(worlds[0], worlds[1], d.options)
	if d.checksumOnly {
		report.Latent = nil
	}
	if d.json {
		err = c.printJSON(newComparison(report))
	} else {
		for line := range strings.Lines(report.String()) {
			fmt.Fprintln(c.out, textfile.Printable(strings.TrimSuffix(line, "\n")))
		}
	}
	return report.Equal(), errors.Join(err, c.out.Flush())
}

// load takes a snapshot as it is, whichever program's types and systems it has, and any other file as a scene.
func (d *comparer) load(c *console, path string) (*store.World, error) {
	// Opening a pipe twice would lose what it holds.
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if w, err := d.loadSnapshot(path); !errors.Is(err, snapshot.ErrFormat) {
			return w, err
		}
	}
	sc, err := scene.NewLoader(d.loading).LoadFile(path)
	if err != nil {
		return nil, err
	}
	warnOfSource(c, sc.Source.Warnings)
	return sc.World, nil
}

func (d *comparer) loadSnapshot(path string) (*store.World, error) {
	limits := d.loading.Limits
	f, err := snapshot.OpenFile(path, snapshot.Limits{MaxBytes: limits.MaxBytes, MaxMemory: limits.MaxMemory, MaxEntities: store.MaxEntities})
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if n := f.Info().Entities; n > limits.MaxEntities {
		return nil, fmt.Errorf("%s: %w: %d would pass the limit of %d", path, scenelimit.ErrEntities, n, limits.MaxEntities)
	}
	w := store.NewWorld()
	return w, f.Load(w)
}

// A comparison is the result of the diff command.
type comparison struct {
	Equal       bool           `json:"equal"`
	Differences []difference   `json:"differences"`
	Omitted     map[string]int `json:"omitted,omitempty"`
	Latent      []difference   `json:"latent"`
}

type difference struct {
	Kind   diff.Kind `json:"kind"`
	Name   string    `json:"name,omitempty"`
	Entity string    `json:"entity,omitempty"`
	Target string    `json:"target,omitempty"`
	Cell   []int     `json:"cell,omitempty"`
	Field  string    `json:"field,omitempty"`
	A      string    `json:"a"`
	B      string    `json:"b"`
}

func newComparison(r *diff.Report) comparison {
	return comparison{r.Equal(), newDifferences(r.Differences), r.Omitted, newDifferences(r.Latent)}
}

func newDifferences(list []diff.Difference) []difference {
	all := make([]difference, len(list))
	for i, d := range list {
		all[i] = difference{d.Kind, d.Name, handle(d.Entity), handle(d.Target), nil, d.Field, d.A, d.B}
		if d.Kind == diff.KindCell {
			all[i].Cell = []int{d.Cell.X, d.Cell.Y, d.Cell.Z}
		}
	}
	return all
}

func handle(e store.Entity) string {
	if e == 0 {
		return ""
	}
	return e.String()
}
