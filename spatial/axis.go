package spatial

import (
	"math"

	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
)

// An axis is one dimension of a grid.
//
// Space is cut into steps numbered from first to last, and step i is kept in
// cell i mod cells. Usually there is a cell for every step. Where that would
// take too much memory the axis is folded, and distant steps share a cell. A
// search then meets more points that it must reject, but is never wrong: it
// relies only on step never decreasing.
type axis[F kernels.Float] struct {
	// If period is not zero, space repeats outside [lo, hi), the steps start at
	// zero, and their number is a multiple of cells. Otherwise lo and hi are the
	// least and greatest position.
	lo, hi, period F
	half           F // of the period, or infinite
	slack          F // exceeds the rounding error in an offset across the seam

	origin, size F
	first, last  int64
	cells        int // a power of two if folded
}

// maxSteps leaves room to add and subtract step numbers.
const maxSteps = 1 << 60

// precision returns a bound on the relative error of a few operations in F, and
// a length whose square does not underflow.
func precision[F kernels.Float]() (relative, tiny F) {
	return floats.By[F](0x1p-20, 0x1p-49), floats.By[F](0x1p-60, 0x1p-500)
}

func (a *axis[F]) setPeriod(lo, hi F) {
	relative, _ := precision[F]()
	a.lo, a.hi, a.period, a.half = lo, hi, hi-lo, (hi-lo)/2
	a.slack = relative * max(-lo, hi)
}

// step agrees with kernels.CellKeys on an axis that is not folded.
func (a *axis[F]) step(x F) int64 {
	switch t := float64((x - a.origin) / a.size); {
	case t >= float64(a.last):
		return a.last
	case t > float64(a.first):
		return int64(t)
	}
	return a.first
}

// holds reports whether wrap leaves x alone.
func (a *axis[F]) holds(x F) bool { return a.period == 0 || a.lo <= x && x < a.hi }

// wrap returns the image of a finite x that lies in the period.
func (a *axis[F]) wrap(x F) F {
	if a.holds(x) {
		return x
	}
	// Reducing x and lo apart cannot overflow, or lose lo beside a large x.
	period := float64(a.period)
	r := math.Mod(math.Mod(float64(x), period)-math.Mod(float64(a.lo), period), period)
	if r < 0 {
		r += period
	}
	if x = F(float64(a.lo) + r); x < a.hi {
		return x
	}
	return a.lo
}

// shortest returns the image of an offset that is nearest to zero.
func (a *axis[F]) shortest(d F) F {
	switch {
	case d > a.half:
		return d - a.period
	case d < -a.half:
		return d + a.period
	}
	return d
}

// far reports whether x is over half a period from a place.
func (a *axis[F]) far(x, place F) bool { return place-x > a.half || x-place > a.half }

// bring returns the image of a far x that is nearest to a place in or beside the period.
func (a *axis[F]) bring(x, place F) F {
	if d := place - x; max(d, -d) > 2*a.period && floats.Finite(x) {
		x = a.wrap(x) // a multiple of the period would be rounded as coarsely as x is
	}
	return x + mul(F(math.RoundToEven(float64((place-x)/a.period))), a.period)
}

// moved returns the shortest way from one position to another, which may both lie outside the period.
func (a *axis[F]) moved(from, to F) F {
	d := to - from
	if (d > a.half || d < -a.half) && floats.Finite(from) && floats.Finite(to) {
		return a.shortest(a.wrap(to) - a.wrap(from))
	}
	return d
}

// margin is how near to an end of the period something may be in reach from the other.
func (a *axis[F]) margin(reach float64) float64 { return reach + float64(a.slack) }

// across returns what takes x, if it is near one end of the period, to its image beyond the other.
func (a *axis[F]) across(x F, reach float64) F {
	switch {
	case a.period == 0:
	case x-a.lo < a.hi-x:
		if float64(x-a.lo) <= a.margin(reach) {
			return a.period
		}
	case float64(a.hi-x) <= a.margin(reach):
		return -a.period
	}
	return 0
}

// gap returns the least length of the shortest image of any offset from lo to hi.
func (a *axis[F]) gap(lo, hi F) F {
	switch {
	case lo > 0 && hi > a.half:
		return min(lo, a.period-hi)
	case lo > 0:
		return lo
	case hi < 0 && lo < -a.half:
		return min(-hi, a.period+lo)
	case hi < 0:
		return -hi
	}
	return 0
}

// A window is count cells of an axis from start on, going round at the end.
type window struct{ start, count int }

// window returns the cells that hold everything within reach of the stretch from
// least to greatest, and whether some of it may lie across the seam of the period.
func (a *axis[F]) window(least, greatest, reach F) (w window, seam bool) {
	reach += a.slack
	lo, hi := least-reach, greatest+reach
	var from, to int64
	switch {
	case a.period == 0 && (hi < a.lo || lo > a.hi):
		return window{}, false
	case a.period == 0 || a.lo <= lo && hi < a.hi:
		from, to = a.step(lo), a.step(hi)
	case (greatest-least)/2+reach >= a.half || !floats.Finite(hi-lo):
		return window{0, a.cells}, true
	case lo < a.lo:
		from, to, seam = a.step(lo+a.period), a.step(hi)+a.last+1, true
	default:
		from, to, seam = a.step(lo), a.step(hi-a.period)+a.last+1, true
	}
	if to-from+1 >= int64(a.cells) {
		return window{0, a.cells}, seam
	}
	count := int(to-from) + 1
	if from < 0 || from >= int64(a.cells) {
		from &= int64(a.cells - 1)
	}
	return window{int(from), count}, seam
}

// narrow returns the part of a window around x that a lesser reach needs, unless
// its cells would come in another order.
func (a *axis[F]) narrow(w window, x, reach F) window {
	part, _ := a.window(x, x, reach)
	if w.count == a.cells && part.goesRound(a.cells) {
		return w
	}
	return part
}

func (w window) goesRound(cells int) bool { return w.start+w.count > cells }

// cell returns the window's ith cell on an axis that has so many.
func (w window) cell(i, cells int) int {
	if i += w.start; i >= cells {
		return i - cells
	}
	return i
}

// ascending is cell, except that the cells that have gone round come first.
func (w window) ascending(i, cells int) int {
	round := max(w.start+w.count-cells, 0)
	if i < round {
		return i
	}
	return w.start + i - round
}
