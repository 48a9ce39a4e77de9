package inspect

import (
	"time"

	"github.com/swath-ecs/swath/scheduler"
)

// costs are the times of the frames that have been watched.
type costs struct {
	frame   cost
	systems []cost // in the order of the frame
}

// A cost is the time of a system or a frame, in nanoseconds.
type cost struct {
	Name       string        `json:"name,omitempty"`
	Frames     int64         `json:"frames"`
	Last       time.Duration `json:"last_ns"`
	Mean       time.Duration `json:"mean_ns"`
	Worst      time.Duration `json:"worst_ns"`
	WorstFrame uint64        `json:"worst_frame"`

	mean float64
}

// meanFrames is about the number of recent frames that a mean follows.
const meanFrames = 64

func (c *cost) add(frame uint64, took time.Duration) {
	c.Frames++
	c.mean += (float64(took) - c.mean) / float64(min(c.Frames, meanFrames))
	c.Last, c.Mean = took, time.Duration(c.mean)
	if took > c.Worst {
		c.Worst, c.WorstFrame = took, frame
	}
}

func (c *costs) add(frame uint64, times []scheduler.Timing) {
	if !c.follow(times) {
		c.rearrange(times)
	}
	var total time.Duration
	for i, t := range times {
		c.systems[i].add(frame, t.Time)
		total += t.Time
	}
	c.frame.add(frame, total)
}

// follow reports whether the schedule is as it was.
func (c *costs) follow(times []scheduler.Timing) bool {
	same := len(times) == len(c.systems)
	for i := 0; same && i < len(times); i++ {
		same = times[i].System == c.systems[i].Name
	}
	return same
}

func (c *costs) rearrange(times []scheduler.Timing) {
	known := make(map[string]cost)
	for _, old := range c.systems {
		known[old.Name] = old
	}
	c.systems = make([]cost, len(times))
	for i, t := range times {
		c.systems[i] = known[t.System]
		c.systems[i].Name = t.System
	}
}
