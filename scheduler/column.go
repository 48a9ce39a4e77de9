package scheduler

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/store"
)

// A Column gives a tile step its rows of one component.
type Column[T any] struct {
	typ   *core.Type
	owner *system
	width int // elements per row
}

const errForeignHandle = "scheduler: handle used outside the step of the system that declared it; " +
	"each system declares its own access in Create"

// In returns the tile's rows, or nil if the column is optional and absent.
func (c Column[T]) In(t Tile) []T {
	return core.Inline(func() []T {
		x := t.at
		if x.system != c.owner {
			panic(errForeignHandle)
		}
		if x.bundled {
			return core.LanesOf[T](x.bundledColumn(c.typ), c.width)
		}
		if c.typ.Switched() && !c.typ.At(x.table, x.first+x.lead) {
			return nil
		}
		return core.Slice[T](c.typ, x.tableID, x.first*c.width, x.rows*c.width)
	})
}

// Reads declares that a tile step reads c in its own rows. The step must not
// change the values.
func Reads[T any](s *Setup, c store.Readable[T]) Column[T] { return column[T](s, c, readRow, 1) }

// Writes declares that a tile step reads and writes c in its own rows. Every
// row that the step visits counts as changed.
func Writes[T any](s *Setup, c store.Component[T]) Column[T] { return column[T](s, c, writeRow, 1) }

// ReadsLanes is [Reads] for the flat view of c that [store.LanesOf] describes.
func ReadsLanes[F kernels.Float](s *Setup, c store.AnyComponent) Column[F] {
	return column[F](s, c, readRow, core.LaneCount[F](s.own(c)))
}

// WritesLanes is [Writes] for the flat view of c that [store.LanesOf] describes.
func WritesLanes[F kernels.Float](s *Setup, c store.AnyComponent) Column[F] {
	return column[F](s, c, writeRow, core.LaneCount[F](s.own(c)))
}

func column[T any](s *Setup, c store.AnyComponent, mode mode, width int) Column[T] {
	sys, t := s.system(), s.own(c)
	s.hasRows = true
	sys.declare(t.Name(), mode)
	if !slices.Contains(sys.columns, t) {
		sys.columns = append(sys.columns, t)
	}
	if mode == writeRow {
		if core.IsReader(c) {
			core.PanicReadOnly(t, "declaring a write")
		}
		sys.declareWritten(t)
	}
	return Column[T]{t, sys, width}
}

func (s *system) declareWritten(t *core.Type) {
	t.CheckUnmanaged()
	if !slices.ContainsFunc(s.written, func(w writtenType) bool { return w.typ == t }) {
		s.written = append(s.written, writtenType{typ: t})
	}
}

// A Buffer gives a tile step temporary memory that stays in the cache.
type Buffer[T any] struct {
	perWorker *[][]T
	owner     *system
	width     int
}

// Scratch declares a buffer of width elements for each row of a tile.
func Scratch[T any](s *Setup, width int) Buffer[T] {
	if width < 1 {
		panic(fmt.Sprintf("scheduler: Scratch of width %d; it must be at least 1", width))
	}
	s.system().scratch += max(width*int(reflect.TypeFor[T]().Size()), 1) // any scratch at all limits the tile
	return newBuffer[T](s, width, s.scheduler.maxScratchRows())
}

func newBuffer[T any](s *Setup, width, rows int) Buffer[T] {
	sys := s.system()
	s.hasRows = true
	b := Buffer[T]{new([][]T), sys, width}
	sys.hooks.grow = append(sys.hooks.grow, func(workers, _ int) {
		for len(*b.perWorker) < workers {
			*b.perWorker = append(*b.perWorker, make([]T, rows*width))
		}
	})
	return b
}

// In returns the memory for a tile. It holds leftovers from other tiles, so
// write each element before reading it.
func (b Buffer[T]) In(t Tile) []T {
	if t.at.system != b.owner {
		panic(errForeignHandle)
	}
	return (*b.perWorker)[t.at.index][:t.at.rows*b.width]
}
