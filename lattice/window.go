package lattice

import (
	"fmt"
	"reflect"

	"github.com/swath-ecs/swath/internal/core"
)

// A Window shows a [Sweep] the cells around a line as they were when the sweep began.
//
// It keeps copies of the few layers around each band's position, with a halo
// that holds what lies beyond the edges. The sweep can therefore write a field in
// place, which moves half the memory that a second field would.
type Window[T any] struct {
	access Access[T]
	shape  Shape
	radius int

	// A copy of a layer has haloLines lines before and after its own. Each line
	// takes stride cells, of which margin come before X is zero.
	haloLines, margin, stride int
	bands                     []*band[T]
}

// A band holds the copies that one worker reads.
type band[T any] struct {
	around [][]T // the layers from radius before the current one to radius after it
	beyond [][]T // the radius layers that follow the band
	end    int   // the first of those
	near   Near[T]
	_      [64]byte // keeps workers off each other's cache lines
}

// Surveys declares that a sweep reads the cells of f that are within radius of each
// line. It fails the system unless f has the sweep's shape, and the radius is one
// that [Shape.Moore] accepts.
func Surveys[T any](s *Sweep, f *Field[T], radius int) *Window[T] {
	if err := s.checkField(f.Type(), f.shape); err != nil {
		s.setup.Fail(err)
	}
	if err := f.shape.checkRadius(radius); err != nil {
		s.setup.Fail(err)
	}
	w := &Window[T]{access: Reads(s.setup, f), shape: f.shape, radius: radius}
	if f.shape.Depth > 0 {
		w.haloLines = radius
	}
	if err := w.reserve(1); err != nil {
		s.setup.Fail(err)
	}
	s.windows = append(s.windows, w)
	return w
}

// vectorCells is how many cells the widest vector holds. Lines begin at a multiple of it.
const vectorCells = 16

func wholeVectors(cells int) int { return (cells + vectorCells - 1) / vectorCells * vectorCells }

func (w *Window[T]) reserve(bands int) error {
	if bands <= len(w.bands) {
		return nil
	}
	radius, size := float64(w.radius), float64(reflect.TypeFor[T]().Size())
	stride := float64(w.shape.Width) + 2*radius + 3*vectorCells
	lines := float64(w.shape.linesPerLayer()) + 2*float64(w.haloLines)
	what := fmt.Sprintf("a radius of %d in %v", w.radius, w.shape)
	if err := checkMemory(what, float64(bands)*(3*radius+1)*lines*stride*size); err != nil {
		return err
	}
	w.margin = wholeVectors(w.radius)
	w.stride = 2*w.margin + wholeVectors(w.shape.Width)
	for len(w.bands) < bands {
		w.bands = append(w.bands, w.newBand())
	}
	return nil
}

func (w *Window[T]) newBand() *band[T] {
	span, size := 2*w.radius+1, (w.shape.linesPerLayer()+2*w.haloLines)*w.stride
	layers := make([][]T, span+w.radius)
	cells := core.NewPlain[T](len(layers) * size)
	// Nothing overwrites the halo of a bounded lattice.
	fill(cells, w.access.field.blank)
	for i := range layers {
		layers[i] = cells[i*size : (i+1)*size]
	}
	lines := make([][]T, span*(2*w.haloLines+1))
	near := Near[T]{lines: lines, centre: len(lines) / 2, radius: w.radius, span: span}
	return &band[T]{around: layers[:span], beyond: layers[span:], near: near}
}

func (w *Window[T]) begin(band, firstLayer, endLayer int) {
	b := w.bands[band]
	b.end = endLayer
	for i, layer := range b.beyond {
		w.copyLayer(layer, endLayer+i)
	}
	// The first call of enter moves these down by one.
	for i, layer := range b.around[1:] {
		w.copyLayer(layer, firstLayer-w.radius+i)
	}
}

func (w *Window[T]) enter(band, layer int) {
	b, ahead := w.bands[band], layer+w.radius
	spare, last := b.around[0], len(b.around)-1
	copy(b.around, b.around[1:])
	if ahead < b.end {
		w.copyLayer(spare, ahead)
		b.around[last] = spare
	} else {
		b.around[last], b.beyond[ahead-b.end] = b.beyond[ahead-b.end], spare
	}
}

// copyLayer copies a layer, which may be beyond an edge, and fills its halo.
func (w *Window[T]) copyLayer(dst []T, layer int) {
	if layer = w.shape.wrap(layer, w.shape.layers()); layer < 0 {
		fill(dst, w.access.field.blank)
		return
	}
	width, lines, radius := w.shape.Width, w.shape.linesPerLayer(), w.radius
	cells := w.access.All()[layer*lines*width:]
	for i := range lines + 2*w.haloLines {
		y := w.shape.wrap(i-w.haloLines, lines)
		if y < 0 {
			continue
		}
		from, to := cells[y*width:][:width], dst[i*w.stride+w.margin-radius:]
		copy(to[radius:], from)
		if w.shape.Periodic {
			copy(to, from[width-radius:])
			copy(to[radius+width:], from[:radius])
		}
	}
}

func (w *Window[T]) aim(line *Line) {
	b := w.bands[line.band]
	lines, first := b.near.lines, line.inLayer*w.stride+w.margin-w.radius
	perLayer, length := 2*w.haloLines+1, w.shape.Width+2*w.radius
	for i, layer := range b.around {
		for j := range perLayer {
			lines[i*perLayer+j] = layer[first+j*w.stride:][:length]
		}
	}
}

// Shifted returns, for each cell of the line, the cell at an offset from it.
// The caller must not change them. It panics if the offset is beyond the radius.
func (w *Window[T]) Shifted(line *Line, dx, dy, dz int) []T {
	n := &w.bands[line.band].near
	if max(uint(dx+n.radius), uint(dy+n.radius)) >= uint(n.span) || uint(dz+w.haloLines) > uint(2*w.haloLines) {
		panic(beyondRadius)
	}
	return n.lines[n.centre+dz*n.span+dy][n.radius+dx:][:w.shape.Width]
}

// Ahead returns a line that the sweep will soon need, for a compiled kernel to prefetch
// while it computes. Its values mean nothing, and reading them may race.
func (w *Window[T]) Ahead(line *Line) []T {
	cells := w.access.All()
	first := int64(line.first) + int64(w.radius+1)*int64(w.shape.linesPerLayer()*w.shape.Width)
	if first >= int64(len(cells)) {
		return w.Shifted(line, 0, 0, 0)
	}
	return cells[first:][:w.shape.Width]
}

// Near returns the neighbourhood of the line's x'th cell, which lasts until the next call.
func (w *Window[T]) Near(line *Line, x int) *Near[T] {
	near := &w.bands[line.band].near
	near.x = near.radius + x
	return near
}
