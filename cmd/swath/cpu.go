package main

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/pflag"

	"github.com/swath-ecs/swath/kernels"
)

// A cpuReport is the result of the cpu command.
type cpuReport struct {
	CPU      string   `json:"cpu"`
	Arch     string   `json:"arch"`
	Cores    int      `json:"cores"`
	L1Data   int      `json:"l1_data_bytes"`
	L2       int      `json:"l2_bytes"`
	L3       int      `json:"l3_bytes"`
	Features []string `json:"features"`
	Levels   []string `json:"levels"`
	Kernels  string   `json:"kernels"`
}

func defineCPU(flags *pflag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print the report as one JSON object")
	return func(c *console, _ string) error {
		info := kernels.CPU()
		r := cpuReport{
			CPU: info.Brand, Arch: runtime.GOARCH, Cores: info.Cores,
			L1Data: info.L1Data, L2: info.L2, L3: info.L3,
			Features: append([]string{}, info.Features...),
			Kernels:  kernels.Current().String(),
		}
		for _, level := range kernels.Levels() {
			r.Levels = append(r.Levels, level.String())
		}
		// The report comes even with a bad SWATH_KERNELS: it lists the good ones.
		if err := r.print(c, *asJSON); err != nil {
			return err
		}
		return kernels.EnvError()
	}
}

func (r *cpuReport) print(c *console, asJSON bool) error {
	if asJSON {
		return c.printJSON(r)
	}
	t := c.table()
	fmt.Fprintf(t, "cpu\t%s (%s)\n", cmp.Or(r.CPU, "unknown"), r.Arch)
	fmt.Fprintf(t, "cores\t%d\n", r.Cores)
	fmt.Fprintf(t, "caches\tL1 data %s, L2 %s, L3 %s\n", cacheSize(r.L1Data), cacheSize(r.L2), cacheSize(r.L3))
	fmt.Fprintf(t, "features\t%s\n", cmp.Or(strings.Join(r.Features, " "), "none"))
	fmt.Fprintf(t, "levels\t%s\n", strings.Join(r.Levels, " "))
	fmt.Fprintf(t, "kernels\t%s\n", r.Kernels)
	return t.Flush()
}

func cacheSize(bytes int) string {
	switch {
	case bytes == 0:
		return "unknown"
	case bytes%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}
