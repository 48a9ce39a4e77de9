// Package plan numbers the trials of a sweep, and gives each its parameters and seed.
package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/internal/tabular"
	"github.com/swath-ecs/swath/scheduler"
)

// MaxTrials bounds a plan, since a sweep keeps a few words for each trial.
const MaxTrials = 10_000_000

// A Spec is a plan as the user gives it.
type Spec[P any] struct {
	Fields     []tabular.Field // of P
	Points     []P             // at least one
	Vary       map[string]string
	Samples    int
	Replicates int
	Seed       uint64
	Paired     bool
}

// A Plan is every combination of a listed point, a value from each axis of the
// grid, a sample and a replicate. The trials count through them in that order, the last fastest.
type Plan[P any] struct {
	Spec[P]
	grid, sampled []axis
	trials        int
}

// An axis holds the values of one parameter.
type axis struct {
	field  *tabular.Field
	values []value
}

// New checks a spec.
func New[P any](s Spec[P]) (*Plan[P], error) {
	switch {
	case s.Replicates < 1:
		return nil, fmt.Errorf("-replicates is %d; it must be at least 1", s.Replicates)
	case s.Samples < 0 || s.Samples > maxValues:
		return nil, fmt.Errorf("-samples is %d; it must be from 0 to %d", s.Samples, maxValues)
	}
	var names []string
	for _, f := range s.Fields {
		names = append(names, f.Name)
		if err := f.CheckText(tabular.Each(s.Points)); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Vary)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no parameter %q%s", name, suggest.Hint(name, names))
		}
	}
	p := &Plan[P]{Spec: s, trials: 1}
	if err := p.multiply(len(s.Points), s.Replicates, max(s.Samples, 1)); err != nil {
		return nil, err
	}
	for i, name := range names {
		if spec, varied := s.Vary[name]; varied {
			if err := p.addAxis(&s.Fields[i], spec); err != nil {
				return nil, fmt.Errorf("-%s %.80q: %w", name, spec, err)
			}
		}
	}
	if s.Samples > 0 && len(p.sampled) == 0 {
		return nil, errors.New("-samples needs a parameter with an interval, such as 0..1")
	}
	return p, nil
}

func (p *Plan[P]) multiply(factors ...int) error {
	for _, n := range factors {
		if n > MaxTrials/p.trials {
			return fmt.Errorf("the plan has more than %d trials", MaxTrials)
		}
		p.trials *= n
	}
	return nil
}

func (p *Plan[P]) addAxis(f *tabular.Field, spec string) error {
	if isInterval(f.Leaf, spec) {
		values, err := sample(f.Leaf, spec, p.Samples, scheduler.Dice(mix.String(p.Seed, f.Name)))
		p.sampled = append(p.sampled, axis{f, values})
		return err
	}
	values, err := parseList(f.Leaf, spec)
	if err != nil {
		return err
	}
	// Trials with equal values would have equal seeds, and pass for independent ones.
	seen := make(map[value]bool)
	for _, v := range values {
		if seen[v] && !p.Paired {
			scratch := tabular.One(new(P))
			v.setIn(f, scratch)
			return fmt.Errorf("%s comes twice; to repeat a trial, use -replicates", Format(f.In(scratch, 0)))
		}
		seen[v] = true
	}
	p.grid = append(p.grid, axis{f, values})
	return p.multiply(len(values))
}

// Len returns the number of trials.
func (p *Plan[P]) Len() int { return p.trials }

// Varies reports whether the plan may give a parameter of that name more than one value.
func (p *Plan[P]) Varies(name string) bool {
	for _, a := range slices.Concat(p.grid, p.sampled) {
		if a.field.Name == name {
			return len(a.values) > 1
		}
	}
	return len(p.Points) > 1 && slices.ContainsFunc(p.Fields, func(f tabular.Field) bool { return f.Name == name })
}

// At sets the parameters of a trial, and returns its replicate and seed.
func (p *Plan[P]) At(trial int, params *P) (replicate int, seed uint64) {
	digit := func(base int) int {
		d := trial % base
		trial /= base
		return d
	}
	replicate = digit(p.Replicates)
	point := trial / (p.trials / p.Replicates / len(p.Points))
	*params = p.Points[point]
	target := tabular.One(params)
	draw := digit(max(p.Samples, 1))
	for _, a := range p.sampled {
		a.values[draw].setIn(a.field, target)
	}
	for _, a := range slices.Backward(p.grid) {
		a.values[digit(len(a.values))].setIn(a.field, target)
	}
	if p.Paired {
		return replicate, p.Seed + uint64(replicate)
	}
	// Points and samples may be equal, so their numbers count too.
	seed = mix.Fold(mix.Fold(mix.Hash(p.Seed), uint64(point)), uint64(draw))
	seed = mix.Fold(p.fold(seed, params), uint64(replicate))
	// R, JavaScript and most readers of CSV keep 53 bits of a number.
	return replicate, seed >> 11
}

func (p *Plan[P]) fold(hash uint64, params *P) uint64 {
	for i := range p.Fields {
		v := valueOf(p.Fields[i].In(tabular.One(params), 0))
		hash = mix.String(mix.Fold(hash, v.bits), v.text)
	}
	return hash
}

// Describe spells the parameters, as in "beta=0.1 nodes=100".
func (p *Plan[P]) Describe(params *P) string {
	words := make([]string, len(p.Fields))
	for i := range p.Fields {
		words[i] = p.Fields[i].Name + "=" + Format(p.Fields[i].In(tabular.One(params), 0))
	}
	return strings.Join(words, " ")
}

// Settings returns all that decides the trials, mostly by the names of flags.
func (p *Plan[P]) Settings() map[string]string {
	settings := map[string]string{
		"-replicates": fmt.Sprint(p.Replicates), "-samples": fmt.Sprint(p.Samples),
		"-seed": fmt.Sprint(p.Seed), "-paired": fmt.Sprint(p.Paired),
	}
	if len(p.Points) > 1 {
		var digest uint64
		for i := range p.Points {
			digest = p.fold(digest, &p.Points[i])
		}
		settings["points"] = fmt.Sprintf("%d with the digest %016x", len(p.Points), digest)
	}
	for i := range p.Fields {
		f := &p.Fields[i]
		if spec, varied := p.Vary[f.Name]; varied {
			settings["-"+f.Name] = spec
		} else if len(p.Points) == 1 {
			settings["-"+f.Name] = Format(f.In(tabular.Each(p.Points), 0))
		}
	}
	return settings
}
