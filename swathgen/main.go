// Swathgen compiles Go functions for one entity to SIMD assembly for many.
//
// Usage:
//
//	swathgen [-check] [-dump pass] [folder ...]
//
// For each function of the package that is marked //swath:kernel, such as walk,
// it writes walkRows, which does what calling walk on each row does, and
// walkSystem, which makes a scheduler system of that. The output goes beside the
// source, in files whose names begin with swath_kernels. Without a folder it
// compiles the package in the current one. A folder may be a pattern, as in ./...
//
// The flags are:
//
//	-check
//		Write nothing, and fail if the output is not what it should be.
//	-dump pass
//		Write nothing, and print each kernel as it is after a pass of the compiler.
//
// The manual describes the language: https://github.com/swath-ecs/swath/blob/main/docs/compiler.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/compile"
	"github.com/swath-ecs/swath/swathgen/internal/emit"
	"github.com/swath-ecs/swath/swathgen/internal/front"
)

func main() {
	passes := strings.Join(compile.Passes(), ", ")
	check := flag.Bool("check", false, "write nothing, and fail if the output is stale")
	after := flag.String("dump", "", "write nothing, and print the kernels after this `pass`: "+passes)
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: swathgen [-check] [-dump pass] [folder ...]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if *after != "" && !slices.Contains(compile.Passes(), *after) {
		fmt.Fprintf(os.Stderr, "swathgen: unknown pass %q; the passes are %s\n", *after, passes)
		os.Exit(2)
	}
	if err := run(flag.Args(), *check, compile.Dump{After: *after, To: os.Stdout}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// run compiles every package before it writes to any.
func run(args []string, check bool, dump compile.Dump) error {
	dirs, err := folders(args)
	if err != nil {
		return fmt.Errorf("swathgen: %w", err)
	}
	var stale []change
	var problems []error
	for _, dir := range dirs {
		changes, err := compileFolder(dir, dump)
		stale, problems = append(stale, changes...), append(problems, err)
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	switch {
	case check:
		for _, c := range stale {
			problems = append(problems, fmt.Errorf("%s is stale; run go generate", c.path))
		}
		return errors.Join(problems...)
	case dump.After != "":
		return nil
	}
	return apply(stale)
}

func compileFolder(dir string, dump compile.Dump) ([]change, error) {
	pkg, err := front.Load(dir)
	if err != nil {
		return nil, fmt.Errorf("swathgen: %w", err)
	}
	kernels, err := pkg.Kernels()
	if err != nil {
		return nil, err
	}
	if len(kernels) == 0 {
		fmt.Fprintf(os.Stderr, "swathgen: no function in %s is marked //swath:kernel\n", pkg.Dir)
	}
	files, err := emit.Files(pkg, kernels, dump, os.Stderr)
	if err != nil {
		return nil, err
	}
	return changesIn(dir, files)
}
