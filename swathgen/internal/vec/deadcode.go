package vec

import "slices"

// RemoveDeadCode removes the instructions on which no effect depends.
func RemoveDeadCode(f *Func) {
	writers := make([][]int, len(f.Classes))
	var work []int
	for i, in := range f.Code {
		if in.Op.hasEffect() {
			work = append(work, i)
		} else {
			writers[in.Dst] = append(writers[in.Dst], i)
		}
	}
	live := make([]bool, len(f.Classes))
	for len(work) > 0 {
		in := &f.Code[work[len(work)-1]]
		work = work[:len(work)-1]
		for r := range in.Operands() {
			if !live[*r] {
				live[*r] = true
				work = append(work, writers[*r]...)
			}
		}
	}
	f.Code = slices.DeleteFunc(f.Code, func(in Instr) bool { return !in.Op.hasEffect() && !live[in.Dst] })
}
