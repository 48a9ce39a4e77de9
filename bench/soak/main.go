// Soak runs a busy world for a long time, and fails if its memory grows or a
// goroutine is left behind. Run it through "make soak".
//
// Its arguments are mods. The first stays, and the others come and go.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

func main() {
	log.SetFlags(0)
	duration := flag.Duration("for", 10*time.Minute, "how long to run")
	entities := flag.Int("entities", 1_000_000, "how many entities to keep alive")
	if flag.Parse(); flag.NArg() == 0 || *entities < 1 {
		log.Fatal("soak: name at least one mod, and at least one entity")
	}
	end := time.Now().Add(*duration)
	if err := soak(os.Stdout, *entities, flag.Args(), func(int) bool { return time.Now().Before(end) }); err != nil {
		log.Fatal("soak: ", err)
	}
}

// A sample is the process after one round and a collection.
type sample struct {
	heap, resident float64 // MiB; resident is zero where it is not known
	goroutines     int
}

func measure() sample {
	runtime.GC() // what has a finalizer takes two
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	var total, resident int
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Fscan(strings.NewReader(string(statm)), &total, &resident)
	}
	return sample{float64(stats.HeapAlloc) / (1 << 20), float64(resident) * float64(os.Getpagesize()) / (1 << 20), runtime.NumGoroutine()}
}

const minRounds = 8

func soak(out io.Writer, entities int, mods []string, goOn func(rounds int) bool) error {
	dir, err := os.MkdirTemp("", "soak")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	before := runtime.NumGoroutine()
	w, err := newWorld(entities, mods, dir)
	if err != nil {
		return err
	}
	var samples []sample
	for len(samples) < minRounds || goOn(len(samples)) {
		if err := w.round(); err != nil {
			return fmt.Errorf("round %d: %w", len(samples)+1, err)
		}
		s := measure()
		samples = append(samples, s)
		fmt.Fprintf(out, "round %d: %d frames, heap %.1f MiB, resident %.1f MiB, %d goroutines\n",
			len(samples), w.frames, s.heap, s.resident, s.goroutines)
	}
	if err := w.engine.Close(); err != nil {
		return err
	}
	for wait := 0; runtime.NumGoroutine() > before; wait++ {
		if time.Sleep(10 * time.Millisecond); wait == 100 {
			return fmt.Errorf("%d goroutines are left", runtime.NumGoroutine()-before)
		}
	}
	return checkFlat(out, samples)
}

// checkFlat compares the last quarter of the rounds with the second, by which
// time buffers have found their sizes.
func checkFlat(out io.Writer, samples []sample) error {
	quarter := len(samples) / 4
	for _, m := range []struct {
		name  string
		of    func(sample) float64
		slack float64
	}{
		{"heap MiB", func(s sample) float64 { return s.heap }, 1},
		{"resident MiB", func(s sample) float64 { return s.resident }, 16},
		// The workers start when a stage first seems worth sharing, which may be late.
		{"goroutines", func(s sample) float64 { return float64(s.goroutines) }, float64(runtime.GOMAXPROCS(0) - 1)},
	} {
		median := func(part []sample) float64 {
			var values []float64
			for _, s := range part {
				values = append(values, m.of(s))
			}
			slices.Sort(values)
			return values[len(values)/2]
		}
		early, late := median(samples[quarter:2*quarter]), median(samples[len(samples)-quarter:])
		fmt.Fprintf(out, "%s: %.1f, then %.1f\n", m.name, early, late)
		if late > 1.02*early+m.slack {
			return fmt.Errorf("%s grew from %.1f to %.1f", m.name, early, late)
		}
	}
	return nil
}
