package vectorize

import "github.com/swath-ecs/swath/swathgen/internal/ir"

// Costs are in simple instructions.
const (
	worthSkipping  = 40
	worthUnrolling = 400 // at most, for all turns together
	maxUnrolled    = 16  // turns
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
