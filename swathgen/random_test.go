package main_test

import (
	"flag"
	"fmt"
	"runtime"
	"testing"

	"github.com/swath-ecs/swath/swathgen/internal/randprog"
)

var (
	programs = flag.Int("programs", 20, "how many random programs to try")
	first    = flag.Int("first", 0, "the seed of the first")
	builds   = flag.Bool("builds", false, "also try them with fused multiply-adds, and on arm64 under qemu")
)

func TestRandomProgramsMeanWhatTheyDoInGo(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the guard pages need mmap")
	}
	const batch = 50
	for from, end := *first, *first+*programs; from < end; from += batch {
		t.Run(fmt.Sprint(from), func(t *testing.T) {
			t.Parallel()
			source, checks := randprog.Prelude, ""
			for seed := from; seed < min(from+batch, end); seed++ {
				source += randprog.Program(seed)
				checks += fmt.Sprintf("check(\"kernel%d\", reference%[1]d, kernel%[1]dRows, swath_kernel%[1]d_maskedrows, swath_kernel%[1]d_vector)\n", seed)
			}
			m := newModule(t, map[string]string{
				"programs.go": source + "\nfunc checkAll() {\n" + checks + "}\n",
				"driver.go":   read(t, "testdata/driver/driver.go"),
			})
			m.run(tool)
			t.Log(m.run("go", "run", "."))
			if *builds {
				t.Log(m.run("GOAMD64=v3", "go", "run", "."))
				t.Log(m.run("GOARCH=arm64", "go", "run", "-exec", "qemu-aarch64", "."))
			}
		})
	}
}
