package scene

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"

	"github.com/swath-ecs/swath/internal/memory"
	"github.com/swath-ecs/swath/internal/scenelimit"
	"github.com/swath-ecs/swath/store"
)

// Limits bound what a file may make a program allocate. Input past one is
// refused with [ErrLimit] before memory is spent on it. A field that is zero has
// its default.
type Limits struct {
	// MaxBytes bounds the size of each file. The default is 4 GiB, except for a
	// snapshot on disk, which is not read into memory whole.
	MaxBytes int64
	// MaxColumns bounds the cells in a row of a table. The default is 65,536.
	MaxColumns int
	// MaxDepth bounds the nesting of lists and objects. The default is 64, and
	// more than 10,000 counts as that.
	MaxDepth int
	// MaxEntities bounds the entities from all sources together. The default is
	// 200 million, and more than [store.MaxEntities] counts as that.
	MaxEntities int
	// MaxMemory bounds the least number of bytes that the entities could need.
	// The default is what the machine has, within the limits of the process and
	// of its control groups.
	MaxMemory int64
}

// What an entity takes without components.
const slotBytes, handleBytes = 12, 8

func (l *Loader) maxBytes() int64 {
	return limit(l.options.Limits.MaxBytes, scenelimit.Bytes, math.MaxInt64-bytes.MinRead)
}

func (l *Loader) maxColumns() int {
	return limit(l.options.Limits.MaxColumns, scenelimit.Columns, math.MaxInt)
}

func (l *Loader) maxDepth() int {
	return limit(l.options.Limits.MaxDepth, scenelimit.Depth, scenelimit.DepthCeiling)
}

func (l *Loader) maxEntities() int {
	return limit(l.options.Limits.MaxEntities, scenelimit.Entities, store.MaxEntities)
}

func (l *Loader) maxMemory() int64 {
	return limit(l.options.Limits.MaxMemory, memory.Ceiling(), math.MaxInt64)
}

func limit[N int | int64](set, fallback, ceiling N) N {
	return min(cmp.Or(set, fallback), ceiling)
}

// checkSize refuses a file past the limit.
func (l *Loader) checkSize(name string, size int64) error {
	if size > l.maxBytes() {
		return &Error{File: name, Err: fmt.Errorf("%w: the limit is %d bytes", scenelimit.ErrBytes, l.maxBytes())}
	}
	return nil
}

// checkMemory refuses what needs more bytes than there can be.
func (l *Loader) checkMemory(need float64) error {
	if most := float64(l.maxMemory()); need > most {
		return fmt.Errorf("%w: the scene needs at least %s, and there is %s", scenelimit.ErrMemory, inUnits(need), inUnits(most))
	}
	return nil
}

// A growingInput feeds a bytes.Buffer from a file of unknown size, such as a
// pipe, and fails where the buffer would grow past the memory.
type growingInput struct {
	loader *Loader
	path   string
	from   io.Reader
	total  float64
}

func (g *growingInput) Read(p []byte) (int, error) {
	n, err := g.from.Read(p)
	g.total += float64(n)
	if err == nil && len(p)-n < bytes.MinRead && g.total > uncheckedBytes {
		// The buffer doubles, beside the old one and those before it.
		if err := g.loader.checkMemory(4 * g.total); err != nil {
			return n, &Error{File: g.path, Err: err}
		}
	}
	return n, err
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
		return fmt.Errorf("%w: %d more would pass the limit of %d", scenelimit.ErrEntities, n, d.loader.maxEntities())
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
	d.memory += float64(n) * (slotBytes + handleBytes + d.componentBytes(shape))
	return d.loader.checkMemory(d.memory)
}

// componentBytes returns the size of the components that shape marks.
func (d *decoder) componentBytes(shape []bool) (size float64) {
	for i, has := range shape {
		if has {
			size += float64(d.components[i].typ.GoType().Size())
		}
	}
	return size
}
