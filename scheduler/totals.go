package scheduler

import (
	"math"

	"github.com/swath-ecs/swath/store"
)

// Number is what a kernel can reduce.
type Number interface {
	~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~float32 | ~float64
}

// A Total lets a kernel's rows add up to a resource, which is computed afresh
// each frame. As with [Reduces], the bits do not depend on how the frame is run.
type Total[N Number] struct{ Value N }

// Add adds x to the row's share.
func (t *Total[N]) Add(x N) { t.Value += x }

// Port makes r the sum of the rows' shares.
func (*Total[N]) Port(s *Setup, r store.Resource[N]) Port[Total[N]] {
	reducer := Reduces(s, r, 0, Sum)
	return NewPort(s, zeroRows, func(t Tile, rows []Total[N]) {
		// Four sums hide the latency of an addition. Their order is part of users' results.
		var a, b, c, d N
		for ; len(rows) >= 4; rows = rows[4:] {
			a, b, c, d = a+rows[0].Value, b+rows[1].Value, c+rows[2].Value, d+rows[3].Value
		}
		for _, row := range rows {
			a += row.Value
		}
		*reducer.In(t) += (a + b) + (c + d)
	})
}

// A Least is like a [Total], for the least value that any row offers. Without
// an offer, that is +Inf or the greatest integer. NaN is never the least.
type Least[N Number] struct{ Value N }

// Offer puts x forward.
func (l *Least[N]) Offer(x N) {
	if x < l.Value {
		l.Value = x
	}
}

// Port makes r the least of the rows' offers.
func (*Least[N]) Port(s *Setup, r store.Resource[N]) Port[Least[N]] {
	_, top := limits[N]()
	reducer := Reduces(s, r, top, Min)
	return NewPort(s, fillWith(Least[N]{top}), func(t Tile, rows []Least[N]) {
		part := reducer.In(t)
		least := Least[N]{*part}
		for _, row := range rows {
			least.Offer(row.Value)
		}
		*part = least.Value
	})
}

// A Greatest is the opposite of a [Least].
type Greatest[N Number] struct{ Value N }

// Offer puts x forward.
func (g *Greatest[N]) Offer(x N) {
	if x > g.Value {
		g.Value = x
	}
}

// Port makes r the greatest of the rows' offers.
func (*Greatest[N]) Port(s *Setup, r store.Resource[N]) Port[Greatest[N]] {
	bottom, _ := limits[N]()
	reducer := Reduces(s, r, bottom, Max)
	return NewPort(s, fillWith(Greatest[N]{bottom}), func(t Tile, rows []Greatest[N]) {
		part := reducer.In(t)
		greatest := Greatest[N]{*part}
		for _, row := range rows {
			greatest.Offer(row.Value)
		}
		*part = greatest.Value
	})
}

func limits[N Number]() (bottom, top N) {
	if half := N(1) / 2; half != 0 {
		return N(math.Inf(-1)), N(math.Inf(1))
	}
	for 2*top+1 > top {
		top = 2*top + 1
	}
	return top + 1, top // an integer wraps around
}

func fillWith[T any](start T) func(Tile, []T) {
	return func(_ Tile, rows []T) {
		for i := range rows {
			rows[i] = start
		}
	}
}
