package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/swath-ecs/swath/bench/internal/contest"
	"github.com/swath-ecs/swath/kernels"
)

func label(entrant string) string {
	return map[string]string{
		"swath": "Swath", "swath2": "2 workers", "unfused": "unfused", "single": "one archetype",
		"chained": "100 tiers", "batch": "Swath's batch call", "pass": "one bare pass", "switchable": "switchable", "commands": "by commands", contest.Calm: "the fountain without churn",
		"kernel": "one kernel", "steps": "plain steps", "twin": "portable twin",
		"gcc": "gcc, tuned", "ispc": "ISPC, tuned", "gcc-direct": "gcc, direct", "ispc-direct": "ISPC, direct",
		"heat": "gcc", "go": "Go loop", "c": "C loop", "entt": "EnTT", "bitecs": "bitecs", "adobe": "@adobe/data",
	}[entrant]
}

// figure keeps three significant digits.
func figure(x float64) string {
	return strconv.FormatFloat(x, 'f', max(0, 2-int(math.Floor(math.Log10(max(x, 0.1))))), 64)
}

// shown leaves out the sizes and workloads that only a target needs.
func shown(h *heat) bool {
	return h.workload.Name != "tasks" && (len(h.workload.Sizes) == 1 || h.size == contest.Size16k || h.size == contest.Size1M)
}

// timeTable has a row for each heat that is shown, and that keep accepts.
func timeTable(heats []*heat, keep func(*heat) bool, columns ...string) string {
	var b strings.Builder
	b.WriteString("| workload | entities |")
	for _, name := range columns {
		fmt.Fprintf(&b, " %s |", label(name))
	}
	b.WriteString("\n|---|" + strings.Repeat("--:|", len(columns)+1) + "\n")
	for _, h := range heats {
		if !shown(h) || !keep(h) {
			continue
		}
		fmt.Fprintf(&b, "| %s | %s |", h.workload.Title, contest.SizeName(h.size))
		for _, name := range columns {
			if times := h.times[name]; times != nil {
				b.WriteString(" " + figure(median(times)))
			}
			b.WriteString(" |")
		}
		b.WriteString("\n")
	}
	return b.String()
}

const beginMark, endMark = "<!-- make compare writes from here -->\n", "<!-- to here -->\n"

func writeDocs(dir string, heats []*heat, rounds int) error {
	path := filepath.Join(dir, "performance.md")
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, hasBegin := strings.Cut(string(page), beginMark)
	_, after, hasEnd := strings.Cut(rest, endMark)
	if !hasBegin || !hasEnd {
		return fmt.Errorf("%s lacks the lines %q and %q", path, beginMark, endMark)
	}
	isFrame := func(h *heat) bool { return slices.Contains(h.entrants, "go") }
	isCompiled := func(h *heat) bool { return slices.Contains(h.entrants, "twin") }
	results := fmt.Sprintf("Measured on %s, %d cores, %v kernels, %s; medians of %d rounds.\n\n",
		kernels.CPU().Brand, runtime.NumCPU(), kernels.Current(), runtime.Version(), rounds) +
		"### Frames\n\nNanoseconds per entity and frame.\n\n" +
		timeTable(heats, func(h *heat) bool { return isFrame(h) && !isCompiled(h) }, "swath", "swath2", "go", "c", "entt", "bitecs", "adobe") +
		"\n### Compiled kernels\n\nNanoseconds per entity and frame.\n\n" +
		timeTable(heats, isCompiled, "swath", "swath2", "kernel", "go", "gcc", "ispc", "gcc-direct", "ispc-direct") +
		"\n### Store operations\n\nNanoseconds per entity.\n\n" +
		timeTable(heats, func(h *heat) bool { return !isFrame(h) }, "swath", "batch", "switchable", "entt")
	if err := os.WriteFile(filepath.Join(dir, "performance.svg"), []byte(chart(heats)), 0o666); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(before+beginMark+results+endMark+after), 0o666)
}
