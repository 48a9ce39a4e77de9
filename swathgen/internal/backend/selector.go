package backend

import "github.com/swath-ecs/swath/swathgen/internal/vec"

// A selector chooses one architecture's instructions, for each group of operations.
type selector interface {
	fetch(vec.Instr) reg
	laneWise(vec.Instr) reg
	shuffle(vec.Instr) reg
	access(vec.Instr) reg
	control(vec.Instr) reg
}

// selectFor hands an instruction to the method for its group.
func selectFor(s selector, in vec.Instr) reg {
	switch {
	case in.Op <= vec.Gather:
		return s.fetch(in)
	case in.Op <= vec.ToInt:
		return s.laneWise(in)
	case in.Op <= vec.Permute:
		return s.shuffle(in)
	case in.Op <= vec.Splat, vec.Store <= in.Op && in.Op <= vec.PrefetchFar:
		return s.access(in)
	}
	return s.control(in)
}
