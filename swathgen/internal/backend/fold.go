package backend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// FoldLoads makes an instruction read memory itself, in place of a load that has no other use.
func (r *Routine) FoldLoads() {
	uses := make([]int, len(r.regs))
	for _, in := range r.code {
		for _, x := range in.operands {
			uses[x]++
		}
	}
	loads, folded := make(map[reg]instr), make(map[reg]bool)
	for i := range r.code {
		in := &r.code[i]
		if in.commutes && loads[in.operands[1]].address != "" && loads[in.operands[2]].address == "" {
			in.operands[1], in.operands[2] = in.operands[2], in.operands[1]
		}
		if load := loads[in.operands[in.memory]]; in.memory != 0 && load.address != "" {
			operand := fmt.Sprintf("{%d}", in.memory)
			in.text = strings.Replace(in.text, operand, strings.Replace(load.address, "{1}", operand, 1), 1)
			folded[load.operands[0]], in.operands[in.memory] = true, load.operands[1]
			in.memory, in.commutes, in.lane = 0, false, 0
		}
		switch dst := in.operands[0]; {
		case in.address != "" && uses[dst] == 2:
			loads[dst] = *in
		case dst == 0 || r.regs[dst].class == vec.Word:
			clear(loads) // memory or an address may change
		}
	}
	r.code = slices.DeleteFunc(r.code, func(in instr) bool { return folded[in.operands[0]] })
}
