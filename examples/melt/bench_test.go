package main

import (
	"math"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
)

const lammpsInput = `units lj
atom_style atomic
lattice fcc 0.8442
region box block 0 20 0 20 0 20
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create 1.44 1 loop geom
pair_style lj/cut 2.5
pair_coeff * * 1 1
neighbor 0.3 bin
neigh_modify every 20 delay 0 check no
fix all all nve
run 100
`

// timeLAMMPS returns the seconds that it reports for its loop, which leaves out its setup.
func timeLAMMPS(b *testing.B) float64 {
	lmp := exec.CommandContext(b.Context(), "lmp", "-sf", "opt", "-log", "none")
	lmp.Stdin, lmp.Dir = strings.NewReader(lammpsInput), b.TempDir()
	out, err := lmp.CombinedOutput()
	found := regexp.MustCompile(`Loop time of (\S+) on 1 procs`).FindSubmatch(out)
	if err != nil || found == nil {
		b.Fatalf("lmp: %v\n%s", err, out)
	}
	seconds, err := strconv.ParseFloat(string(found[1]), 64)
	check.OK(b, err)
	return seconds
}

// BenchmarkAgainstPlainGo takes 100 steps of 32,000 atoms, five rebuilds included, with each
// contender in turn. LAMMPS is among them if lmp is on the path. The best run of each counts.
func BenchmarkAgainstPlainGo(b *testing.B) {
	start := newCrystal(20, 1)
	timed := func(step func()) float64 {
		begun := time.Now()
		for range 100 {
			step()
		}
		return time.Since(begun).Seconds()
	}
	swath := func(workers int) float64 {
		m := begin(b, start, scheduler.Options{Workers: workers})
		return timed(func() { check.OK(b, m.step.Step(dt)) })
	}
	_, noLAMMPS := exec.LookPath("lmp")
	one, two, plain, lammps := math.Inf(1), math.Inf(1), math.Inf(1), math.Inf(1)
	for b.Loop() {
		one, two, plain = min(one, swath(1)), min(two, swath(2)), min(plain, timed(newPlainMelt(start).step))
		if noLAMMPS == nil {
			lammps = min(lammps, timeLAMMPS(b))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(one, "s/run")
	b.ReportMetric(plain/one, "plain/swath")
	b.ReportMetric(one/two, "one/two-workers")
	if noLAMMPS == nil {
		b.ReportMetric(lammps/one, "lammps/swath")
	}
}
