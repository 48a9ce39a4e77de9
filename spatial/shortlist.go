package spatial

import (
	"math"

	"github.com/swath-ecs/swath/kernels"
)

// A shortlist keeps the nearest neighbours that it is offered, as many as its
// capacity. A short one is sorted, which takes fewer unpredictable branches. A
// long one is a heap with the farthest on top.
//
// Its loops ask surelyLess before nearer, which is not inlined.
type shortlist[F kernels.Float] []Neighbor[F]

const maxSorted = 32

// surelyLess reports whether two squares of lengths suffice to say that the first length is less.
func surelyLess[F kernels.Float](a, b F) bool { return a < b && b >= leastSquare[F]() }

func (h shortlist[F]) full() bool { return len(h) == cap(h) }

// farthest returns the last in order of a list that is not empty.
func (h shortlist[F]) farthest() *Neighbor[F] {
	if cap(h) > maxSorted {
		return &h[0]
	}
	return &h[len(h)-1]
}

// limit returns a Dist2 above which nothing need be offered.
func (h shortlist[F]) limit() F {
	if !h.full() {
		return F(math.Inf(1))
	}
	return max(h.farthest().Dist2, leastSquare[F]())
}

// offer adds n if there is room, or if it is nearer than the farthest.
func (h shortlist[F]) offer(n Neighbor[F]) shortlist[F] {
	room := !h.full()
	if room {
		h = h[:len(h)+1]
	} else if last := h.farthest(); !surelyLess(n.Dist2, last.Dist2) && !nearer(n, *last) {
		return h
	}
	switch {
	case cap(h) <= maxSorted:
		i := len(h) - 1
		for ; i > 0 && (surelyLess(n.Dist2, h[i-1].Dist2) || !surelyLess(h[i-1].Dist2, n.Dist2) && nearer(n, h[i-1])); i-- {
			h[i] = h[i-1]
		}
		h[i] = n
	case room:
		h.raise(n)
	default:
		h.sink(n)
	}
	return h
}

// raise puts n in place of the last element of a heap.
func (h shortlist[F]) raise(n Neighbor[F]) {
	i := len(h) - 1
	for ; i > 0; i = (i - 1) / 2 {
		parent := h[(i-1)/2]
		if surelyLess(n.Dist2, parent.Dist2) || !surelyLess(parent.Dist2, n.Dist2) && nearer(n, parent) {
			break
		}
		h[i] = parent
	}
	h[i] = n
}

// sink puts n in place of the top of a heap.
func (h shortlist[F]) sink(n Neighbor[F]) {
	i, tiny := 0, leastSquare[F]()
	for child := 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) {
			if a, b := h[child].Dist2, h[child+1].Dist2; a == b || a < tiny {
				child += oneIf(nearer(h[child], h[child+1]))
			} else {
				child += oneIf(a < b)
			}
		}
		c := h[child]
		if !surelyLess(n.Dist2, c.Dist2) && (surelyLess(c.Dist2, n.Dist2) || nearer(c, n)) {
			break
		}
		h[i] = c
	}
	h[i] = n
}

// sort puts the nearest first.
func (h shortlist[F]) sort() {
	if cap(h) <= maxSorted {
		return
	}
	for end := len(h) - 1; end > 0; end-- {
		farthest := h[0]
		h[:end].sink(h[end])
		h[end] = farthest
	}
}
