package main

import (
	"context"
	"runtime"
	"time"

	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/scheduler"
)

// A measurement is what some frames cost.
type measurement struct {
	frames       int64
	entityFrames int64 // the sum over frames of the entities alive at their start
	elapsed      time.Duration
	allocs       uint64 // after the first frame, which starts workers and sizes buffers
}

// runFrames runs n frames, or fewer if ctx ends or a system fails.
func runFrames(ctx context.Context, sc *scene.Scene, sched *scheduler.Scheduler, n int64, bar *progress) (m measurement, err error) {
	runUntil := func(last int64) {
		start := time.Now()
		for m.frames < last && err == nil && ctx.Err() == nil {
			alive := sc.World.Len()
			if err = sched.Step(sc.Dt); err == nil {
				m.frames++
				m.entityFrames += int64(alive)
				bar.set(m.frames)
			}
		}
		m.elapsed += time.Since(start)
	}
	// Otherwise the garbage of loading would be collected on the frames' time.
	runtime.GC()
	runUntil(min(n, 1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	runUntil(n)
	runtime.ReadMemStats(&after)
	m.allocs = after.Mallocs - before.Mallocs
	return m, err
}

func (m measurement) nsPerEntityFrame() float64 { return nsPer(m.elapsed, m.entityFrames) }

// allocsPerFrame rounds down, as go test -benchmem does.
func (m measurement) allocsPerFrame() uint64 {
	if m.frames < 2 {
		return 0
	}
	return m.allocs / uint64(m.frames-1)
}

func nsPer(d time.Duration, n int64) float64 {
	if n == 0 {
		return 0
	}
	return float64(d) / float64(n)
}
