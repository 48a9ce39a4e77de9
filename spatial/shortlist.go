package spatial

import (
	"math"

	"github.com/swath-ecs/swath/kernels"
)

// A shortlist keeps the nearest neighbours that it is offered, as many as its
// capacity. It is a heap with the farthest on top.
//
// Its loops call nearer only where the squares are equal or tiny, as it is not inlined.
type shortlist[F kernels.Float] []Neighbor[F]

func (h shortlist[F]) full() bool { return len(h) == cap(h) }

// limit returns a Dist2 above which nothing need be offered.
func (h shortlist[F]) limit() F {
	if !h.full() {
		return F(math.Inf(1))
	}
	return max(h[0].Dist2, leastSquare[F]())
}

func (h shortlist[F]) offer(n *Neighbor[F]) shortlist[F] {
	if h.full() {
		if nearer(n, &h[0]) {
			h.sink(n)
		}
		return h
	}
	i, tiny := len(h), leastSquare[F]()
	for h = h[:i+1]; i > 0; i = (i - 1) / 2 {
		parent := &h[(i-1)/2]
		if unclear := parent.Dist2 == n.Dist2 || n.Dist2 < tiny; unclear && !nearer(parent, n) || !unclear && parent.Dist2 > n.Dist2 {
			break
		}
		h[i] = *parent
	}
	h[i] = *n
	return h
}

// sink puts n in place of the top.
func (h shortlist[F]) sink(n *Neighbor[F]) {
	i, tiny := 0, leastSquare[F]()
	for child := 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) {
			if a, b := &h[child], &h[child+1]; a.Dist2 == b.Dist2 || a.Dist2 < tiny {
				child += oneIf(nearer(a, b))
			} else {
				child += oneIf(a.Dist2 < b.Dist2)
			}
		}
		c := &h[child]
		if unclear := c.Dist2 == n.Dist2 || c.Dist2 < tiny; unclear && !nearer(n, c) || !unclear && n.Dist2 > c.Dist2 {
			break
		}
		h[i] = *c
	}
	h[i] = *n
}

// sort turns the heap into a list with the nearest first.
func (h shortlist[F]) sort() {
	for end := len(h) - 1; end > 0; end-- {
		farthest := h[0]
		h[:end].sink(&h[end])
		h[end] = farthest
	}
}
