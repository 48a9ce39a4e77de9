package backend

import (
	"encoding/binary"
	"fmt"
	"strings"
)

// A File is the assembly of some routines for one architecture.
type File struct {
	text    strings.Builder
	data    strings.Builder
	symbols map[string]string // of the constants, by contents
	pauses  bool
}

// Add prints a routine whose registers are allocated.
func (f *File) Add(r *Routine) {
	p := &printer{r, f, true}
	args := 8 * len(r.source.Params)
	if r.source.Returns {
		args += 8
	}
	if r.frame == 0 {
		fmt.Fprintf(&f.text, "\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", r.source.Name, args)
	} else {
		fmt.Fprintf(&f.text, "\nTEXT ·%s(SB), 0, $%d-%d\n", r.source.Name, (r.frame+15)&^15+frameSlack, args)
		f.lines("NO_LOCAL_POINTERS\n" + r.target.isa.enter(p))
	}
	for _, in := range r.code {
		f.lines(p.instr(in))
	}
}

// frameSlack lets a routine align the start of its frame to a cache line.
const frameSlack = 64

func (f *File) lines(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		if strings.HasSuffix(line, ":") {
			f.text.WriteString(line + "\n")
		} else if line != "" {
			f.text.WriteString("\t" + line + "\n")
		}
	}
}

// The frame of this function is too large for the assembler to drop the check
// of the stack, which is where the runtime stops a goroutine.
const pauseFunction = `
TEXT pause<>(SB), 0, $256-0
	NO_LOCAL_POINTERS
	RET
`

// String returns the file from its includes on.
func (f *File) String() string {
	text := "#include \"textflag.h\"\n#include \"funcdata.h\"\n" + f.text.String()
	if f.pauses {
		text += pauseFunction
	}
	if f.data.Len() > 0 {
		text += "\n" + f.data.String()
	}
	return text
}

// symbol returns the address of read-only data.
func (f *File) symbol(data string) string {
	if name, ok := f.symbols[data]; ok {
		return name
	}
	if f.symbols == nil {
		f.symbols = make(map[string]string)
	}
	name := fmt.Sprintf("c%d<>", len(f.symbols))
	for at := 0; at < len(data); at += 8 {
		fmt.Fprintf(&f.data, "DATA %s+%d(SB)/8, $%#016x\n", name, at, wordAt(data, at))
	}
	fmt.Fprintf(&f.data, "GLOBL %s(SB), RODATA|NOPTR, $%d\n", name, len(data))
	f.symbols[data] = name + "(SB)"
	return f.symbols[data]
}

func wordAt(data string, at int) uint64 { return binary.LittleEndian.Uint64([]byte(data[at:])) }

// A printer writes one routine's instructions.
type printer struct {
	*Routine
	file      *File
	allocated bool
}

// String lists the routine with its virtual registers.
func (r *Routine) String() string {
	var f File
	p := &printer{r, &f, false}
	for _, in := range r.code {
		f.lines(p.instr(in))
	}
	return fmt.Sprintf("routine %s\n%s", r.source.Name, f.text.String())
}

func (p *printer) instr(in instr) string {
	isa, dst := p.target.isa, in.operands[0]
	switch {
	case in.kind == label:
		return fmt.Sprintf("L%d:", in.label)
	case in.kind == plain:
		return p.expand(in)
	case !p.allocated:
		in.text = [...]string{move: "move {1}, {0}", constant: fmt.Sprintf("constant %x, {0}", p.regs[dst].data), undefined: "undefined {0}", pause: "pause"}[in.kind]
		return p.expand(in)
	case in.kind == constant:
		return isa.loadConstant(p, dst)
	case in.kind == move:
		return p.moveOrLoad(dst, in.operands[1])
	case in.kind == pause:
		return p.pause(in.saved)
	}
	return ""
}

func (p *printer) moveOrLoad(dst, src reg) string {
	to, from := p.regs[dst], p.regs[src]
	switch {
	case from.inMemory && from.data != "":
		to.data = from.data
		return p.target.isa.loadConstant(p, p.alias(to))
	case !to.inMemory && !from.inMemory && to.physical == from.physical:
		return ""
	}
	return p.target.isa.move(p, dst, src)
}

// alias names another view of a register.
func (p *printer) alias(view register) reg {
	p.regs = append(p.regs, view)
	return reg(len(p.regs) - 1)
}

func (p *printer) pause(saved []reg) string {
	p.file.pauses = true
	var before, after []string
	for _, x := range saved {
		home := p.regs[x]
		home.inMemory = true
		if home.data == "" {
			before = append(before, p.moveOrLoad(p.alias(home), x))
		}
		after = append(after, p.moveOrLoad(x, p.alias(home)))
	}
	return strings.Join(before, "\n") + "\n" + p.target.isa.callPause(p) + "\n" + strings.Join(after, "\n")
}

// expand fills in an instruction's operands.
func (p *printer) expand(in instr) string {
	var b strings.Builder
	text := in.text
	if x := p.regs[in.operands[in.memory]]; in.lane != 0 && x.inMemory && x.data != "" && repeatsEvery(x.data, in.lane) {
		text = strings.Replace(text, " ", ".BCST ", 1)
		text = strings.Replace(text, fmt.Sprintf("{%d}", in.memory), p.file.symbol(x.data[:8]), 1)
	}
	if in.encoding != 0 && p.allocated {
		fmt.Fprintf(&b, "WORD $%#08x // ", p.encode(in))
	}
	for {
		before, rest, found := strings.Cut(text, "{")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		x, view := in.operands[rest[0]-'0'], rest[1]
		if p.allocated {
			b.WriteString(p.target.isa.operand(p, x, view))
		} else {
			fmt.Fprintf(&b, "%%%d", x)
		}
		_, text, _ = strings.Cut(rest, "}")
	}
}

// Cost estimates the instructions that a routine runs, to compare two forms of it.
func (r *Routine) Cost() float64 {
	total := 0.0
	for i, frequency := range r.frequencies() {
		in := r.code[i]
		if in.kind == plain || in.kind == move && (r.regs[in.operands[0]].inMemory || r.regs[in.operands[1]].inMemory) {
			total += frequency
		}
	}
	return total
}
