package scheduler

import (
	"cmp"
	"fmt"
	"math"
	"runtime"

	"github.com/swath-ecs/swath/store"
)

// MaxWorkers is the limit on [Options.Workers].
const MaxWorkers = 1024

const maxTileRows = 1 << 16

// Options say how to run a schedule. The zero value is a good choice. Only
// FixedStep and MaxFixedSteps can change a result.
type Options struct {
	_ [0]func() // not comparable, so that any field can be added

	// FixedStep is the time step of fixed systems. Zero means 1/60.
	FixedStep float64

	// MaxFixedSteps is the most fixed steps in one frame. Time beyond them is
	// dropped, so that a slow frame does not cause a slower one. Zero means 8.
	MaxFixedSteps int

	// Workers is the most goroutines that run systems, the caller's included.
	// Zero means GOMAXPROCS. They start when a frame first has work for them.
	Workers int

	// Strict makes New refuse systems that share a tier and conflict, which
	// otherwise run in name order.
	Strict bool

	// Profile collects the figures for [Scheduler.Timings] and [Scheduler.FrameTimings].
	Profile bool

	// Check fails the frame with a [*WriteError] if a system changes what it has only
	// declared to read, or has not declared. It compares the world with a copy after each
	// system, so it is for tests and for finding a fault. It implies NoFusion.
	Check bool

	// NoFusion makes each tile step finish before the next begins, and
	// work on the tables themselves even if it is [Setup.Blind].
	NoFusion bool

	// TileRows fixes the most rows in a tile, a multiple of [store.BlockRows]
	// up to 65,536. Zero fits tiles to the cache.
	TileRows int

	// ForceParallel uses the workers even where that is slower, so that tests
	// on small worlds exercise them.
	ForceParallel bool
}

func (o Options) check() error {
	if o.Workers < 0 || o.Workers > MaxWorkers {
		return fmt.Errorf("scheduler: %d workers; want 1 to %d, or 0 for one per CPU", o.Workers, MaxWorkers)
	}
	if o.TileRows < 0 || o.TileRows > maxTileRows || o.TileRows%store.BlockRows != 0 {
		return fmt.Errorf("scheduler: tiles of %d rows; want a multiple of %d up to %d", o.TileRows, store.BlockRows, maxTileRows)
	}
	if !(o.FixedStep >= 0) || math.IsInf(o.FixedStep, 0) || o.MaxFixedSteps < 0 {
		return fmt.Errorf("scheduler: up to %d fixed steps of %v; both must be finite and not negative", o.MaxFixedSteps, o.FixedStep)
	}
	return nil
}

func (o Options) withDefaults() Options {
	o.Workers = cmp.Or(o.Workers, min(runtime.GOMAXPROCS(0), MaxWorkers))
	o.FixedStep, o.MaxFixedSteps = cmp.Or(o.FixedStep, 1.0/60), cmp.Or(o.MaxFixedSteps, 8)
	o.NoFusion = o.NoFusion || o.Check
	return o
}
