package scene

import (
	"bytes"
	"fmt"
	"math"

	"github.com/swath-ecs/swath/internal/memory"
	"github.com/swath-ecs/swath/store"
)

// The limits of a [Loader] that does not set its own.
const (
	DefaultMaxBytes    int64 = 4 << 30
	DefaultMaxColumns        = 1 << 16
	DefaultMaxDepth          = 64
	DefaultMaxEntities       = 200_000_000
)

// DepthCeiling is as far as [Loader.MaxDepth] can be raised. It keeps the
// recursive readers well within a goroutine's stack.
const DepthCeiling = 10_000

// entityBytes is what an entity takes without components: its slot and handle.
const entityBytes = 20

func (l *Loader) maxBytes() int64 {
	return limit(l.MaxBytes, DefaultMaxBytes, math.MaxInt64-bytes.MinRead)
}

func (l *Loader) maxColumns() int { return limit(l.MaxColumns, DefaultMaxColumns, math.MaxInt) }
func (l *Loader) maxDepth() int   { return limit(l.MaxDepth, DefaultMaxDepth, DepthCeiling) }
func (l *Loader) maxEntities() int {
	return limit(l.MaxEntities, DefaultMaxEntities, store.MaxEntities)
}
func (l *Loader) maxMemory() int64 { return limit(l.MaxMemory, memory.Ceiling(), math.MaxInt64) }

func limit[N int | int64](set, fallback, ceiling N) N {
	if set <= 0 {
		set = fallback
	}
	return min(set, ceiling)
}

// checkSize refuses a file past the limit.
func (l *Loader) checkSize(name string, size int64) error {
	if size > l.maxBytes() {
		return &Error{File: name, Err: fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, l.maxBytes())}
	}
	return nil
}

// checkMemory refuses what needs more bytes than there can be.
func (l *Loader) checkMemory(need float64) error {
	if most := float64(l.maxMemory()); need > most {
		return fmt.Errorf("%w: the scene needs at least %s, and there is %s", ErrMemory, inUnits(need), inUnits(most))
	}
	return nil
}

func inUnits(n float64) string {
	units := []string{"bytes", "kB", "MB", "GB", "TB"}
	for ; n >= 999.5 && len(units) > 1; units = units[1:] {
		n /= 1000
	}
	return fmt.Sprintf("%.3g %s", n, units[0])
}

// count counts n more entities against their limit.
func (d *decoder) count(n uint64) error {
	if n > uint64(d.room) {
		return fmt.Errorf("%w: %d more would pass the limit of %d", ErrTooMany, n, d.loader.maxEntities())
	}
	d.room -= int(n)
	return nil
}

// take is count for entities that will be created, and so need memory. They
// have at least the components that shape marks.
func (d *decoder) take(n uint64, shape []bool) error {
	if err := d.count(n); err != nil {
		return err
	}
	size := float64(entityBytes)
	for i, has := range shape {
		if has {
			size += float64(d.components[i].typ.GoType().Size())
		}
	}
	d.memory += float64(n) * size
	return d.loader.checkMemory(d.memory)
}
