package store

import "github.com/swath-ecs/swath/internal/core"

// Lanes views a component made of one float type as flat numbers, the form
// that kernels take: n values of struct{ X, Y, Z float32 } are 3n lanes.
type Lanes[F ~float32 | ~float64] struct {
	t        *core.Type
	width    int
	readOnly bool `checksum:"-"`
}

// LanesOf returns the flat view of c. It panics if c holds anything but F.
func LanesOf[F ~float32 | ~float64](c AnyComponent) Lanes[F] {
	t := c.Type().core()
	return Lanes[F]{t, core.LaneCount[F](t), core.IsReader(c)}
}

// Dim returns the number of lanes in a row.
func (l Lanes[F]) Dim() int { return l.width }

// Read is [Reader.Read] as lanes.
func (l Lanes[F]) Read(rows Rows) []F { return core.Read[F](core.Rows(rows), l.t, l.width) }

// Write is [Component.Write] as lanes. It panics if they are those of a [Reader].
func (l Lanes[F]) Write(rows Rows) []F {
	if l.readOnly {
		core.PanicReadOnly(l.t, "Write")
	}
	return core.Write[F](core.Rows(rows), l.t, l.width)
}
