package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/bench/internal/contest"
)

// A target bounds a ratio of times that were taken in the same round.
type target struct {
	workload string
	sizes    []int // nil means all
	what     string
	atLeast  bool
	bound    float64
	needs    []string                  // entrants
	ratio    func(t []float64) float64 // of their times, in that order
}

func quotient(t []float64) float64 { return t[0] / t[1] }

func overBoth(t []float64) float64 { return min(t[1], t[2]) / t[0] }

func faster(workload string, sizes []int, who, than string, factor float64) target {
	return target{workload, sizes, fmt.Sprintf("speed of %s over %s", label(who), label(than)), true, factor, []string{than, who}, quotient}
}

func within(workload string, sizes []int, who, of string, factor float64) target {
	return target{workload, sizes, fmt.Sprintf("time of %s over %s", label(who), label(of)), false, factor, []string{who, of}, quotient}
}

func targets() []target {
	small, huge := []int{contest.Size16k}, []int{contest.Size10M}
	large := []int{contest.Size16k, contest.Size256k, contest.Size1M, contest.Size10M}
	all := []target{
		faster("advance", small, "swath", "go", 4),
		faster("advance", huge, "swath", "go", 1.5),
		within("advance", large, "swath", "c", 1),
		faster("fountain", large, "swath", "c", 2),
		within("fountain", large, "swath", "pass", 1.15),
		within("fountain", large, "kernel", "swath", 1.1),
		faster("fountain", huge, "swath", "unfused", 2),
		within("archetypes", nil, "swath", "single", 1.2),
		within("tiny", nil, "swath", "go", 1),
		within("churn1", nil, "swath", contest.Calm, 1.5),
		within("churn30", nil, "swath", "go", 1),
		faster("agents", nil, "swath", "go", 4),
		{"agents", nil, "speed of Swath over the faster of gcc and ISPC, tuned", true, 3, []string{"swath", "gcc", "ispc"}, overBoth},
		{"agents", nil, "the same, translated directly", true, 3, []string{"swath", "gcc-direct", "ispc-direct"}, overBoth},
		faster("agents", nil, "kernel", "go", 5.5),
		within("agents", nil, "steps", "go", 1.1),
		within("mandelbrot", nil, "swath", "ispc", 1.25),
		within("options", nil, "swath", "ispc", 1.25),
		within("heat", nil, "swath", "heat", 1),
		within("steering", nil, "kernel", "swath", 1.1),
		faster("steering", nil, "swath", "go", 3),
		faster("attract", nil, "swath", "go", 5),
		{
			"fountain", nil, "gain from two workers over gain from two bare goroutines", true, 0.9,
			[]string{"swath", "swath2", "bare", "bare2"}, func(t []float64) float64 { return t[0] / t[1] / (t[2] / t[3]) },
		},
	}
	for _, workload := range []string{"agents", "steering", "mandelbrot", "options"} {
		all = append(all, within(workload, small, "twin", "go", 1.1))
	}
	for _, workload := range []string{"advance", "fountain", "tiny", "churn1", "churn30", "agents", "tasks"} {
		all = append(all, within(workload, nil, "swath2", "swath", 1.05))
	}
	for _, who := range []string{"swath", "chained"} {
		// Times are per system, and there are 100, so 1 µs a frame is 10 ns.
		all = append(all, target{
			"tasks", nil, "time of " + label(who) + " over 3 × the calls alone + 1 µs", false, 1,
			[]string{who, "go"}, func(t []float64) float64 { return t[0] / (3*t[1] + 10) },
		})
	}
	return append(all,
		within("create", nil, "swath", "entt", 1),
		within("destroy", nil, "swath", "entt", 1),
		within("get", nil, "swath", "entt", 1.5),
		within("addremove", nil, "swath", "entt", 2),
		within("addremove", nil, "switchable", "entt", 1),
		faster("get", []int{contest.Size1M}, "batch", "entt", 1.5),
		faster("create", nil, "batch", "entt", 3),
		faster("destroy", nil, "batch", "entt", 3),
		faster("addremove", nil, "batch", "entt", 3),
	)
}

// measure returns the median over rounds, if the heat bears on the target.
func (t target) measure(h *heat) (float64, bool) {
	if h.workload.Name != t.workload || t.sizes != nil && !slices.Contains(t.sizes, h.size) ||
		slices.ContainsFunc(t.needs, func(name string) bool { return h.times[name] == nil }) {
		return 0, false
	}
	var ratios []float64
	for round := range h.times[t.needs[0]] {
		var times []float64
		for _, name := range t.needs {
			times = append(times, h.times[name][round])
		}
		ratios = append(ratios, t.ratio(times))
	}
	return median(ratios), true
}

func targetTable(heats []*heat) string {
	var b strings.Builder
	b.WriteString("| workload | ratio | target | measured |\n|---|---|---|---|\n")
	for _, t := range targets() {
		var title string
		var cells []string
		for _, h := range heats {
			if ratio, ok := t.measure(h); ok {
				cell := fmt.Sprintf("%s: %.2f", contest.SizeName(h.size), ratio)
				if t.atLeast && ratio < t.bound || !t.atLeast && ratio > t.bound {
					cell = "**" + cell + ", missed**"
				}
				title, cells = h.workload.Title, append(cells, cell)
			}
		}
		if relation := map[bool]string{true: "≥", false: "≤"}[t.atLeast]; cells != nil {
			fmt.Fprintf(&b, "| %s | %s | %s %g | %s |\n", title, t.what, relation, t.bound, strings.Join(cells, "; "))
		}
	}
	return b.String()
}
