package main

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/swath-ecs/swath/internal/progress"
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

// runFrames runs n frames, or fewer if ctx ends or a system or an output fails.
// What the outputs cost is not measured.
func runFrames(ctx context.Context, sc *scene.Scene, sched *scheduler.Scheduler, n int64, out *outputs, bar *progress.Bar) (m measurement, err error) {
	// Otherwise the garbage of loading would be collected on the frames' time.
	runtime.GC()
	var before, after runtime.MemStats
	for m.frames < n && ctx.Err() == nil {
		first, last := m.frames == 0, int64(1)
		if !first {
			last = m.frames + min(n-m.frames, out.untilDue())
		}
		from := m.frames
		runtime.ReadMemStats(&before)
		start := time.Now()
		for m.frames < last && ctx.Err() == nil {
			alive := sc.World.Len()
			if err := sched.Step(sc.Dt); err != nil {
				return m, fmt.Errorf("frame %d: %w", sc.Frame()+1, err)
			}
			m.frames++
			m.entityFrames += int64(alive)
			bar.Set(m.frames)
		}
		m.elapsed += time.Since(start)
		if runtime.ReadMemStats(&after); !first {
			m.allocs += after.Mallocs - before.Mallocs
		}
		if m.frames > from {
			if err := out.afterFrame(m.frames == n); err != nil {
				return m, err
			}
		}
	}
	return m, nil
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
