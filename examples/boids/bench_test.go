package main

import (
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
)

// BenchmarkAgainstPlainGo runs 100,000 boids on one worker. Every round gives
// both versions the same boids, then an untimed frame that warms the cache and
// lets the plain one sort them, then a timed one. The best of each counts.
func BenchmarkAgainstPlainGo(b *testing.B) {
	const n = 100_000
	for _, phase := range []struct {
		name   string
		frames int
	}{{"scattered", 0}, {"flocking", 300}} {
		b.Run(phase.name, func(b *testing.B) {
			f, step := start(b, n, scheduler.Options{Workers: 1})
			for range phase.frames {
				step()
			}
			saved, plain := newPlainFlock(f), newPlainFlock(f)
			best := [2]float64{math.Inf(1), math.Inf(1)}
			for b.Loop() {
				saved.copyTo(f)
				plain.copyFrom(f)
				for i, frame := range [...]func(){step, plain.step} {
					frame()
					begun := time.Now()
					frame()
					best[i] = min(best[i], float64(time.Since(begun)))
				}
			}
			neighbours, _ := survey(f)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(neighbours, "neighbours")
			b.ReportMetric(best[0]/n, "ns/boid")
			b.ReportMetric(best[1]/n, "plain-ns/boid")
			b.ReportMetric(best[1]/best[0], "plain/swath")
		})
	}
}

// BenchmarkWorkers gives the same flock to one worker and to several, in turns.
// The best frame of each counts. The serial share is that of one worker's best.
func BenchmarkWorkers(b *testing.B) {
	const n = 100_000
	flocking, step := start(b, n, scheduler.Options{})
	for range 300 {
		step()
	}
	saved := newPlainFlock(flocking)
	for workers := 2; workers <= max(runtime.GOMAXPROCS(0), 2); workers *= 2 {
		b.Run(fmt.Sprint(workers), func(b *testing.B) {
			f := newFlock(n, 1)
			systems := f.systems()
			var schedulers [3]*scheduler.Scheduler
			for i, options := range [...]scheduler.Options{{Workers: 1}, {Workers: workers}, {Workers: 1, Profile: true}} {
				s, err := scheduler.New(f.world, options, systems...)
				check.OK(b, err)
				defer s.Close()
				schedulers[i] = s
			}
			best := [3]time.Duration{time.Hour, time.Hour, time.Hour}
			var profile scheduler.FrameTiming
			for b.Loop() {
				for i, s := range schedulers {
					saved.copyTo(f)
					for range 5 {
						begun := time.Now()
						check.OK(b, s.Step(dt))
						if took := time.Since(begun); took < best[i] {
							best[i] = took
							if i == 2 {
								profile, _ = s.FrameTimings()
							}
						}
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(best[1])/n, "ns/boid")
			b.ReportMetric(float64(best[0])/float64(best[1]), "speedup")
			b.ReportMetric(100*profile.SerialShare(), "serial-%")
		})
	}
}

func (p *plainFlock) copyTo(f *flock) {
	for rows := range f.world.Query().Tables() {
		positions, velocities := f.position.Write(rows), f.velocity.Write(rows)
		for _, b := range p.boids {
			positions[b.row], velocities[b.row] = b.position, b.velocity
		}
	}
}
