package vec

// Hoist moves out of each loop what is the same in every turn. A pure
// instruction cannot fault, so it may leave a branch as well.
func Hoist(f *Func) {
	changes := make([]int, len(f.Classes)) // the last loop that writes a register, from 1
	for n := range f.loops() {
		loop := f.loops()[n]
		body := f.Code[loop.first : loop.last+1]
		var hoisted, kept []Instr
		for _, in := range body {
			changes[in.Dst] = n + 1
		}
		for _, in := range body {
			invariant := in.Op.pure()
			for r := range in.Operands() {
				invariant = invariant && changes[*r] != n+1
			}
			if invariant {
				hoisted, changes[in.Dst] = append(hoisted, in), 0
			} else {
				kept = append(kept, in)
			}
		}
		copy(body, append(hoisted, kept...))
	}
}
