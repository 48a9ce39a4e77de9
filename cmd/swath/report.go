package main

import (
	"fmt"
	"time"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/scheduler"
)

// A report is the result of the run command.
type report struct {
	Entities         int          `json:"entities"`
	Frames           int64        `json:"frames"`
	Kernels          string       `json:"kernels"`
	Workers          int          `json:"workers"`
	Checksum         string       `json:"checksum"` // a JSON number would lose bits
	NsPerEntityFrame float64      `json:"ns_per_entity_frame"`
	AllocsPerFrame   uint64       `json:"allocs_per_frame"`
	Profile          []systemCost `json:"profile,omitzero"`
	SerialShare      *float64     `json:"serial_share,omitzero"`

	elapsed time.Duration
	served  bool // so the time and the allocations include pauses and requests, and are left out
}

type systemCost struct {
	System string        `json:"system"`
	Runs   int           `json:"runs"`
	Rows   int64         `json:"rows"`
	Time   time.Duration `json:"ns"`
}

func newReport(sc *scene.Scene, sched *scheduler.Scheduler, m measurement, profile bool) *report {
	r := &report{
		Entities:         sc.World.Len(),
		Frames:           m.frames,
		Kernels:          kernels.Current().String(),
		Workers:          sched.Workers(),
		Checksum:         fmt.Sprintf("%016x", sc.World.Checksum()),
		NsPerEntityFrame: m.nsPerEntityFrame(),
		AllocsPerFrame:   m.allocsPerFrame(),
		elapsed:          m.elapsed,
	}
	if profile {
		_, total := sched.FrameTimings()
		r.Profile, r.SerialShare = []systemCost{}, new(total.SerialShare())
		for _, t := range sched.Timings() {
			r.Profile = append(r.Profile, systemCost{t.System, t.Runs, t.Rows, t.Time})
		}
	}
	return r
}

func (r *report) print(c *console, asJSON bool) error {
	if asJSON && r.served {
		// These hide the report's own members.
		return c.printJSON(struct {
			*report
			Speed  *int `json:"ns_per_entity_frame,omitzero"`
			Allocs *int `json:"allocs_per_frame,omitzero"`
		}{report: r})
	}
	if asJSON {
		return c.printJSON(r)
	}
	t := c.table()
	fmt.Fprintf(t, "entities\t%d\n", r.Entities)
	fmt.Fprintf(t, "frames\t%d in %v\n", r.Frames, rounded(r.elapsed))
	fmt.Fprintf(t, "kernels\t%s\n", r.Kernels)
	fmt.Fprintf(t, "workers\t%d\n", r.Workers)
	fmt.Fprintf(t, "checksum\t%s\n", r.Checksum)
	if !r.served {
		fmt.Fprintf(t, "speed\t%.2f ns per entity per frame\n", r.NsPerEntityFrame)
		fmt.Fprintf(t, "allocations\t%d per frame\n", r.AllocsPerFrame)
	}
	if r.Profile != nil {
		fmt.Fprintf(t, "serial\t%.1f%% of the work\n", 100**r.SerialShare)
		var total time.Duration
		for _, s := range r.Profile {
			total += s.Time
		}
		fmt.Fprint(t, "\nsystem\truns\trows\ttime\tns/row\tshare\n")
		for _, s := range r.Profile {
			fmt.Fprintf(t, "%s\t%d\t%d\t%v\t%.2f\t%.0f%%\n",
				s.System, s.Runs, s.Rows, rounded(s.Time), nsPer(s.Time, s.Rows), 100*nsPer(s.Time, int64(total)))
		}
	}
	return t.Flush()
}

// rounded returns d to three significant digits.
func rounded(d time.Duration) time.Duration {
	unit := time.Nanosecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}
