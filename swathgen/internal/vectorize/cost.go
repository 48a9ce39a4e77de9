package vectorize

import "github.com/swath-ecs/swath/swathgen/internal/ir"

// Costs are in simple instructions.
const (
	worthSkipping  = 40
	worthUnrolling = 400 // at most, for all turns together
	maxUnrolled    = 16  // turns

	// The turns of a walk overlap, and a wrong guess throws several away.
	worthSkippingInWalk = 4 * worthSkipping
)

// Cost guesses the work of a kernel on one row.
func Cost(k *ir.Kernel) int { return cost(k.Body) }

func cost(list []ir.Stmt) (total int) {
	for _, s := range list {
		switch s := s.(type) {
		case *ir.Value:
			total += valueCost(s) * laneOf(s.Type).Size() / 4
		case *ir.If:
			total += 1 + cost(s.Then) + cost(s.Else)
		case *ir.Block:
			turns := 1
			if s.Loops && (s.Trips == 0 || s.Trips > maxUnrolled) {
				turns = maxUnrolled + 1
			} else if s.Loops {
				turns = s.Trips
			}
			total += min(turns*cost(s.Body), 1<<20)
		}
	}
	return total
}

func valueCost(x *ir.Value) int {
	switch {
	case x.Op == ir.Load && x.Place.Root.Role != ir.Local && len(x.Place.Indexes()) > 0:
		return 16
	case x.Op == ir.Load, x.Op == ir.Len, x.Op == ir.Bitcast:
		return 0
	case x.MayPanic() && x.Op != ir.Shl && x.Op != ir.Shr:
		return 24
	case x.Op == ir.Div, x.Op == ir.Rem, x.Op == ir.Sqrt, x.Op == ir.MulHigh, x.Op == ir.OnesCount, x.Op == ir.BitLen:
		return 10
	}
	return 1
}

// longArray is the most elements that a computed index always chooses among in registers.
const longArray = 32

// Obstacle returns an array that would make the kernel slower in vectors than
// row by row, if there is one. An array that is written lives in registers, so
// each computed index into it must consider every element.
func Obstacle(k *ir.Kernel) (array *ir.Shape, found bool) {
	for s := range ir.Walk(k.Body) {
		store, ok := s.(*ir.Store)
		if !ok {
			continue
		}
		choices := 1
		for _, step := range store.Place.Path {
			if step.Index != nil {
				array, choices = step.From, choices*step.From.Len
			}
		}
		// An element costs about four instructions, and a vector of eight rows pays for them.
		if choices > longArray && 4*choices > 8*min(straightCost(k.Body), maxRepaid) {
			return array, true
		}
	}
	return nil, false
}

// maxRepaid bounds the work that is counted against a long array, and so the size of a routine.
const maxRepaid = 128

// straightCost is cost as if each loop made one turn.
func straightCost(list []ir.Stmt) (total int) {
	for s := range ir.Walk(list) {
		if x, ok := s.(*ir.Value); ok && x.Op != ir.Load {
			total += valueCost(x)
		}
	}
	return total
}
