// Package emit writes the Go and the assembly for a package's kernels.
//
// The output must keep building against later releases of Swath, so it calls
// only the public API, and carries its own helpers.
package emit

import (
	"errors"
	"fmt"
	"go/types"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/swath-ecs/swath/swathgen/internal/backend"
	"github.com/swath-ecs/swath/swathgen/internal/compile"
	"github.com/swath-ecs/swath/swathgen/internal/front"
	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vectorize"
)

// A File is one file of the output. Without text, it should not exist.
type File struct{ Name, Text string }

const (
	module        = "github.com/swath-ecs/swath"
	graphPath     = module + "/graph"
	kernelsPath   = module + "/kernels"
	schedulerPath = module + "/scheduler"
	storePath     = module + "/store"

	withAssembly = "!purego && !race"
)

// Files compiles the kernels, and returns every file that swathgen may write.
func Files(pkg *front.Package, kernels []*ir.Kernel, dump compile.Dump, notes io.Writer) ([]File, error) {
	files := []File{
		{Name: "swath_kernels.go"}, {Name: "swath_kernels_asm.go"}, {Name: "swath_kernels_noasm.go"},
		{Name: "swath_kernels_amd64.s"}, {Name: "swath_kernels_arm64.s"},
	}
	if len(kernels) == 0 {
		return files, nil
	}
	portable := newSource(pkg, "")
	vector := newSource(pkg, "(amd64 || arm64) && "+withAssembly)
	noVector := newSource(pkg, "!(amd64 || arm64) || purego || race")
	var vectorized []*ir.Kernel
	for _, k := range kernels {
		compile.Simplify(k, dump)
		if k.Stencil != nil {
			portable.stencil(k)
		} else {
			portable.rows(k)
		}
		forms := []*ir.Kernel{k}
		if k.Stencil == nil && portable.needsSystem(k) {
			forms = append(forms, ir.Masked(k))
			portable.system(k)
			portable.maskedRows(k, forms[1])
		}
		array, obstructed := vectorize.Obstacle(k)
		if obstructed {
			fmt.Fprintf(notes, "%v: note: kernel %s writes %s by a computed index, which is faster row by row, so it gets no assembly\n",
				pkg.Position(pkg.Types.Scope().Lookup(k.Name)), k.Name, types.TypeString(array.Go, types.RelativeTo(pkg.Types)))
		}
		for _, form := range forms {
			if obstructed || walksEdges(k) {
				portable.emptyDispatch(form)
				continue
			}
			vectorized = append(vectorized, form)
			vector.dispatch(form)
			noVector.emptyDispatch(form)
		}
	}
	portable.guards(kernels)
	for _, k := range kernels {
		portable.twin(k)
	}
	var problems []error
	for i, s := range []*source{portable, vector, noVector} {
		var err error
		files[i].Text, err = s.finish()
		problems = append(problems, err)
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	routines := compileAll(vectorized, dump)
	files[3].Text, files[4].Text = assembly(routines, "amd64"), assembly(routines, "arm64")
	return files, nil
}

// privateName names one of the functions behind a kernel.
func privateName(k *ir.Kernel, part string) string {
	if k.Mask != nil {
		part = "masked" + part
	}
	return "swath_" + k.Name + "_" + strings.ToLower(part)
}

// compileAll returns a routine for each kernel and target, in that order.
func compileAll(kernels []*ir.Kernel, dump compile.Dump) []*backend.Routine {
	routines := make([]*backend.Routine, len(kernels)*len(backend.Targets))
	var group sync.WaitGroup
	for i := range routines {
		k, target := kernels[i/len(backend.Targets)], backend.Targets[i%len(backend.Targets)]
		wanted := dump
		if k.Mask != nil {
			wanted = compile.Dump{}
		}
		group.Go(func() { routines[i] = compile.Kernel(k, privateName(k, target.Name), target, wanted) })
		if dump.After != "" {
			group.Wait()
		}
	}
	group.Wait()
	return routines
}

func assembly(routines []*backend.Routine, arch string) string {
	var file backend.File
	for forKernel := range slices.Chunk(routines, len(backend.Targets)) {
		for i, target := range backend.Targets {
			if target.Arch == arch {
				file.Add(forKernel[i])
			}
		}
	}
	return fmt.Sprintf("%s\n//go:build %s\n\n%v", front.Header, withAssembly, &file)
}

// walksEdges reports whether a kernel takes graph.Neighbors. Each row then has a list of its
// own length, from which it reads at random, and gathers do that more slowly than a loop.
func walksEdges(k *ir.Kernel) bool {
	return slices.ContainsFunc(k.Params, func(root *ir.Root) bool {
		return root.Role == ir.Row && strings.HasPrefix(types.Unalias(root.Shape.Go).String(), graphPath+".Neighbors[")
	})
}
