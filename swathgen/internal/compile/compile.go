// Package compile runs the passes of the compiler in order.
package compile

import (
	"fmt"
	"io"
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/backend"
	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
	"github.com/swath-ecs/swath/swathgen/internal/vectorize"
)

// A pass changes one form of a kernel in place.
type pass[T fmt.Stringer] struct {
	name string
	run  func(T)
}

// The passes on each form. The first of each stands for the step that makes the form.
var (
	scalarPasses = []pass[*ir.Kernel]{
		{"lower", nil},
		{"breaks", ir.RemoveBreaks},
		{"prune", ir.RemoveDeadCode},
	}
	vectorPasses = []pass[*vec.Func]{
		{"vectorize", nil},
		{"deadcode", vec.RemoveDeadCode},
		{"hoist", vec.Hoist},
		{"fuse", vec.FuseMasks},
		{"coalesce", vec.Coalesce},
		{"leftovers", vec.ClearLeftovers},
	}
	machinePasses = []pass[*backend.Routine]{
		{"select", nil},
		{"fold", (*backend.Routine).FoldLoads},
		{"allocate", (*backend.Routine).Allocate},
	}
)

// Passes returns the names of the passes, in order.
func Passes() []string {
	return append(append(names(scalarPasses), names(vectorPasses)...), names(machinePasses)...)
}

func names[T fmt.Stringer](passes []pass[T]) []string {
	return vec.Each(len(passes), func(i int) string { return passes[i].name })
}

// A Dump asks for the code after one pass. The zero Dump asks for nothing.
type Dump struct {
	After string
	To    io.Writer
}

func run[T fmt.Stringer](passes []pass[T], code T, dump Dump) T {
	for _, p := range passes {
		if p.run != nil {
			p.run(code)
		}
		if p.name == dump.After {
			fmt.Fprintln(dump.To, code)
		}
	}
	return code
}

// Simplify runs the passes on a kernel's scalar form.
func Simplify(k *ir.Kernel, dump Dump) { run(scalarPasses, k, dump) }

// Routine takes a vector routine to the target's instructions and registers.
func Routine(f *vec.Func, target *backend.Target, dump Dump) *backend.Routine {
	return run(machinePasses, target.Select(run(vectorPasses, f, dump)), dump)
}

// Kernel compiles a simplified kernel, in the form that promises to be fastest.
func Kernel(k *ir.Kernel, name string, target *backend.Target, dump Dump) *backend.Routine {
	return fastest(k, name, target, false, dump)
}

// BriefKernel is Kernel for a caller that keeps the promise of [vectorize.Options.Brief].
func BriefKernel(k *ir.Kernel, name string, target *backend.Target) *backend.Routine {
	return fastest(k, name, target, true, Dump{})
}

func fastest(k *ir.Kernel, name string, target *backend.Target, brief bool, dump Dump) *backend.Routine {
	try := func(options vectorize.Options, dump Dump) *backend.Routine {
		return Routine(vectorize.Routine(k, name, target.Features, options), target, dump)
	}
	options := vectorize.Options{Ways: 1, Brief: brief}
	best := try(options, Dump{})
	if packed := (vectorize.Options{Ways: 1, Brief: brief, Packed: true}); vectorize.Cost(k) < maxPackedCost {
		if r := try(packed, Dump{}); r.Cost() < best.Cost() {
			options, best = packed, r
		}
	}
	for single := best.Cost(); options.Ways < usefulWays(k, target, single) && single < maxTunedCost; {
		wider := options
		wider.Ways *= 2
		// The routine ends with a loop of one way, which is left out of the comparison.
		r := try(wider, Dump{})
		if r.Cost()-single > single*float64(wider.Ways)*spillAllowance {
			break
		}
		options, best = wider, r
	}
	if dump.After != "" {
		return try(options, dump)
	}
	return best
}

const (
	// maxTunedCost bounds the routines for which other forms are tried.
	maxTunedCost = 20_000

	tinyCost  = 250 // of a routine
	longChain = 40  // the cost of a kernel

	// sharingRows at a time hold the same slices, as a squad of package spatial does.
	sharingRows = 16

	// maxPackedCost bounds the kernels whose transposing is worth avoiding.
	maxPackedCost = 400

	// spillAllowance is how many more instructions for each row further ways may cost.
	spillAllowance = 1.15
)

// usefulWays returns the most ways that are likely to speed a kernel up, given the cost of one.
func usefulWays(k *ir.Kernel, target *backend.Target, single float64) int {
	switch {
	case slices.ContainsFunc(k.Implied, (*ir.Root).InRow):
		return min(sharingRows/target.Lanes(vec.I32), 2)
	case single < tinyCost:
		return 4 // to share the loop's own instructions
	case vectorize.Cost(k) >= longChain:
		return 2 // to hide latency
	}
	return 1
}
