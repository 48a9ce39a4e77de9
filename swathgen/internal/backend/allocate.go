package backend

import (
	"cmp"
	"math"
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// An interval is the life of a register. Instruction i reads at 2i and writes
// at 2i+1, so a result may take the register of an operand that ends there.
type interval struct {
	reg        reg
	start, end int
	weight     float64 // what its accesses would cost in memory
}

// Allocate gives each register a physical one by linear scan. Where they run
// out, it moves the least used to memory for their whole lives, and starts again.
func (r *Routine) Allocate() {
	for {
		intervals := r.intervals()
		spilled := r.scan(intervals)
		if len(spilled) == 0 {
			r.saveAcrossPauses(intervals)
			return
		}
		for _, x := range spilled {
			r.regs[x].inMemory = true
			r.giveSlot(x)
		}
		r.reachMemory()
	}
}

// giveSlot finds a place in the frame for a register that is not a constant.
func (r *Routine) giveSlot(x reg) {
	if r.regs[x].data != "" || r.regs[x].slot != 0 {
		return
	}
	size := 8
	if r.regs[x].class == vec.Vector {
		size = r.target.Bytes
	}
	r.regs[x].slot = (max(r.frame, scratchBytes) + size - 1) / size * size
	r.frame = r.regs[x].slot + size
}

// loops returns the first and last instruction of each loop, inner ones first.
func (r *Routine) loops() (loops [][2]int) {
	tops := make(map[vec.Label]int)
	for i, in := range r.code {
		if top, behind := tops[in.label]; in.kind == label {
			tops[in.label] = i
		} else if behind {
			loops = slices.DeleteFunc(loops, func(loop [2]int) bool { return loop[0] == top })
			loops = append(loops, [2]int{top, i})
		}
	}
	return loops
}

// frequencies guesses how often each instruction runs.
func (r *Routine) frequencies() []float64 {
	frequencies := slices.Repeat([]float64{1}, len(r.code))
	for _, loop := range r.loops() {
		for i := loop[0]; i <= loop[1]; i++ {
			frequencies[i] *= 10
		}
	}
	return frequencies
}

// intervals returns the lives of the registers that are not in memory, in order of their starts.
func (r *Routine) intervals() []interval {
	all, frequencies := make([]interval, len(r.regs)), r.frequencies()
	for i, in := range r.code {
		for n, x := range in.operands {
			life, at, cost := &all[x], 2*i, frequencies[i]
			if n == 0 {
				at, cost = at+1, 2*cost
			} else if n == in.memory || in.commutes && n <= 2 {
				cost /= 2
			}
			if life.reg == 0 {
				*life = interval{reg: x, start: at}
			}
			life.end, life.weight = max(life.end, at), life.weight+cost
		}
	}
	all = slices.DeleteFunc(all, func(life interval) bool { return life.reg == 0 || r.regs[life.reg].inMemory })
	for _, loop := range r.loops() {
		for i, life := range all {
			if life.start < 2*loop[0] && life.end > 2*loop[0] {
				all[i].end = max(life.end, 2*loop[1]+1)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b interval) int { return cmp.Compare(a.start, b.start) })
	return all
}

// scan assigns physical registers, and returns the registers that got none.
func (r *Routine) scan(intervals []interval) (spilled []reg) {
	var holders [3][32]interval
	for _, life := range intervals {
		x := &r.regs[life.reg]
		held, choices := &holders[x.class], r.target.registers[x.class]
		isFree := func(physical int) bool { return held[physical].end < life.start }
		if in := r.code[life.start/2]; in.kind == move && !r.regs[in.operands[1]].inMemory && isFree(r.regs[in.operands[1]].physical) &&
			held[r.regs[in.operands[1]].physical].reg == in.operands[1] {
			x.physical = r.regs[in.operands[1]].physical
		} else if i := slices.IndexFunc(choices, isFree); i >= 0 {
			x.physical = choices[i]
		} else {
			x.physical = slices.MinFunc(choices, func(a, b int) int { return cmp.Compare(r.density(held[a]), r.density(held[b])) })
			if r.density(life) < r.density(held[x.physical]) {
				spilled = append(spilled, life.reg)
				continue
			}
			spilled = append(spilled, held[x.physical].reg)
		}
		held[x.physical] = life
	}
	return spilled
}

// density is what a register earns for the time that it is held.
func (r *Routine) density(life interval) float64 {
	if r.regs[life.reg].temporary {
		return math.Inf(1)
	}
	return life.weight / float64(life.end-life.start+1)
}

// reachMemory rewrites the instructions whose operands have gone to memory.
func (r *Routine) reachMemory() {
	old := r.code
	r.code = make([]instr, 0, len(old))
	for _, in := range old {
		dst := in.operands[0]
		switch {
		case (in.kind == constant || in.kind == undefined) && r.regs[dst].inMemory:
		case in.kind == move && (!r.regs[dst].inMemory || !r.regs[in.operands[1]].inMemory):
			r.add(in)
		default:
			r.addThroughTemporaries(in)
		}
	}
}

func (r *Routine) addThroughTemporaries(in instr) {
	temporary := func(x reg, load bool) reg {
		t := r.newReg(r.regs[x].class)
		r.regs[t].temporary = true
		if load {
			r.move(t, x)
		}
		return t
	}
	operands := in.operands
	if in.commutes && !r.regs[operands[2]].inMemory && r.regs[operands[1]].inMemory {
		operands[1], operands[2] = operands[2], operands[1]
	}
	for n, x := range operands {
		if n > 0 && n != in.memory && r.regs[x].inMemory {
			operands[n] = temporary(x, true)
		}
	}
	dst := operands[0]
	if in.kind == move || !r.regs[dst].inMemory {
		r.add(in)
		return
	}
	operands[0] = temporary(dst, in.tied)
	r.add(in)
	r.move(dst, operands[0])
}

// saveAcrossPauses notes what each pause must keep, since a call keeps no register.
func (r *Routine) saveAcrossPauses(intervals []interval) {
	for i := range r.code {
		if r.code[i].kind != pause {
			continue
		}
		for _, life := range intervals {
			if life.start < 2*i && life.end > 2*i {
				r.giveSlot(life.reg)
				r.code[i].saved = append(r.code[i].saved, life.reg)
			}
		}
	}
}
