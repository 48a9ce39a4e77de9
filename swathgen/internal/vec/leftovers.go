package vec

import "slices"

// ClearLeftovers zeroes the results of code that is jumped over. No active lane
// chooses them, but the processor would wait for whatever their registers last
// held, which chains each turn of a loop to the one before.
func ClearLeftovers(f *Func) {
	lives, labels := f.lives(), Label(0)
	for _, in := range f.Code {
		labels = max(labels, in.Label)
	}
	zeros := [...]Reg{Vector: Reg(len(f.Classes)), Mask: Reg(len(f.Classes) + 1)}
	f.Classes = append(f.Classes, Vector, Mask)
	code := []Instr{{Op: Const, Dst: zeros[Vector]}, {Op: Const, Dst: zeros[Mask]}}
	jumps := make(map[Label][]int) // where they are in code
	var defined []Reg              // in order
	firstAfter := make(map[int]int)
	for i, in := range f.Code {
		if in.Op == Here {
			for _, jump := range jumps[in.Label] {
				leftovers := slices.DeleteFunc(slices.Clone(defined[firstAfter[jump]:]), func(r Reg) bool { return lives[r].last < i })
				if len(leftovers) == 0 {
					continue
				}
				labels++
				code[jump].Label = labels
				code = append(code, Instr{Op: Jump, Label: in.Label}, Instr{Op: Here, Label: labels})
				for _, r := range leftovers {
					code = append(code, Instr{Op: Copy, Dst: r, A: zeros[f.Classes[r]]})
				}
			}
		}
		if in.Op == JumpIfNone {
			jumps[in.Label], firstAfter[len(code)] = append(jumps[in.Label], len(code)), len(defined)
		}
		if in.Dst != 0 && lives[in.Dst].first == i && f.Classes[in.Dst] != Word {
			defined = append(defined, in.Dst)
		}
		code = append(code, in)
	}
	f.Code = code
	RemoveDeadCode(f)
}
