package vec

import "slices"

// Coalesce removes the copies to and from variables where the variable can
// hold the value all along.
func Coalesce(f *Func) {
	writes, _ := f.counts()
	lives := f.lives()
	for i := range f.Code {
		in := &f.Code[i]
		if in.Op == Copy && writes[in.Dst] == 1 && f.Classes[in.Dst] != Word && !f.writesWithin(in.A, lives[in.Dst]) {
			lives[in.A].last = max(lives[in.A].last, lives[in.Dst].last)
			f.rename(in.Dst, in.A, lives[in.Dst])
		}
	}
	for i := range f.Code {
		in := &f.Code[i]
		if in.Op != Copy || in.A == in.Dst || writes[in.A] != 1 || lives[in.A].last != i {
			continue
		}
		if life := lives[in.A]; f.Code[life.first].Op > Literal && f.leavesAlone(in.Dst, life) {
			f.rename(in.A, in.Dst, life)
		}
	}
	f.Code = slices.DeleteFunc(f.Code, func(in Instr) bool { return in.Op == Copy && in.A == in.Dst })
}

// lives returns the span over which each register holds something of use.
func (f *Func) lives() []span {
	lives := slices.Repeat([]span{{len(f.Code), 0}}, len(f.Classes))
	for i := range f.Code {
		in := &f.Code[i]
		lives[in.Dst] = span{min(lives[in.Dst].first, i), i}
		for r := range in.Operands() {
			lives[*r].last = i
		}
	}
	for _, loop := range f.loops() {
		for r, life := range lives {
			if life.first < loop.first && life.last >= loop.first {
				lives[r].last = max(life.last, loop.last)
			}
		}
	}
	return lives
}

// writesWithin reports whether r is written between a value's definition and a
// use of it.
func (f *Func) writesWithin(r Reg, life span) bool {
	for _, in := range f.Code[life.first+1 : max(life.last, life.first+1)] {
		if in.Dst == r && (in.Op != Copy || in.A != r) {
			return true
		}
	}
	return false
}

// leavesAlone reports whether the span is straight code whose inner
// instructions neither read nor write r.
func (f *Func) leavesAlone(r Reg, life span) bool {
	for i := life.first + 1; i < life.last; i++ {
		in := &f.Code[i]
		if in.Dst == r || in.Op.endsBlock() {
			return false
		}
		for operand := range in.Operands() {
			if *operand == r {
				return false
			}
		}
	}
	return true
}

func (f *Func) rename(from, to Reg, life span) {
	for i := life.first; i <= life.last; i++ {
		in := &f.Code[i]
		if in.Dst == from {
			in.Dst = to
		}
		for r := range in.Operands() {
			if *r == from {
				*r = to
			}
		}
	}
}
