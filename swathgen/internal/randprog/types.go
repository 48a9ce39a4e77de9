package randprog

import (
	"fmt"
	"strings"
)

// A typ is a scalar, a struct, an array or a slice.
type typ struct {
	name   string
	base   *typ // of a scalar, which may have a name of its own
	bits   int
	fields []*typ // F0, F1 and so on; nil for one that kernels leave alone
	elem   *typ
	length int // -1 for a slice
}

func basic(name string, bits int) *typ {
	t := &typ{name: name, bits: bits}
	t.base = t
	return t
}

var (
	boolType, int32Type, intType = basic("bool", 8), basic("int32", 32), basic("int", 64)
	float32Type, float64Type     = basic("float32", 32), basic("float64", 64)

	integers = []*typ{
		basic("int8", 8), basic("int16", 16), int32Type, basic("int64", 64), intType,
		basic("uint8", 8), basic("uint16", 16), basic("uint32", 32), basic("uint64", 64), basic("uint", 64), basic("uintptr", 64),
	}
	scalars = append([]*typ{boolType, boolType, float32Type, float32Type, float64Type, int32Type}, integers...)
)

func (t *typ) isFloat() bool  { return strings.HasPrefix(t.name, "float") }
func (t *typ) isSigned() bool { return strings.HasPrefix(t.name, "int") }

func (p *program) scalar() *typ {
	if p.oneIn(8) {
		return pick(p, scalars)
	}
	return pick(p, p.palette)
}

func (p *program) integer() *typ {
	if t := p.scalar(); t != boolType && !t.isFloat() {
		return t
	}
	return pick(p, integers)
}

func (p *program) anyType() *typ {
	if p.oneIn(3) {
		return pick(p, p.composites)
	}
	return p.scalar()
}

func (p *program) rowType() *typ {
	switch p.IntN(6) {
	case 0:
		return p.scalar()
	case 1:
		return p.newStruct(3+p.IntN(5), func() *typ { return pick(p, []*typ{nil, p.scalar(), p.anyType()}) })
	}
	return pick(p, p.composites)
}

func (p *program) newComposite(depth int) *typ {
	part := func() *typ {
		switch {
		case depth > 0 && p.oneIn(8):
			return p.newComposite(0)
		case p.oneIn(10):
			named := &typ{name: p.name("N"), base: p.scalar()}
			fmt.Fprintf(&p.types, "type %s %s\n", named.name, named.base.name)
			return named
		}
		return p.scalar()
	}
	switch alike := part(); p.IntN(5) {
	case 0:
		length := 1 + p.IntN(5)
		if depth > 0 && alike.base != nil && p.oneIn(3) {
			length = 17 + p.IntN(4)
		}
		return &typ{name: fmt.Sprintf("[%d]%s", length, alike.name), elem: alike, length: length}
	case 1, 2:
		return p.newStruct(1+p.IntN(4+depth), func() *typ { return alike })
	}
	return p.newStruct(1+p.IntN(4+2*depth), part)
}

func (p *program) newStruct(fields int, field func() *typ) *typ {
	t, text := &typ{name: p.name("S")}, ""
	for i := range fields {
		if t.fields = append(t.fields, field()); t.fields[i] == nil {
			text += fmt.Sprintf("F%d %s; ", i, pick(p, []string{"string", "*int"}))
		} else {
			text += fmt.Sprintf("F%d %s; ", i, t.fields[i].name)
		}
	}
	fmt.Fprintf(&p.types, "type %s struct { %s}\n", t.name, text)
	return t
}

// place returns a random variable, or a part of one, that passes a test. It may find none.
func (p *program) place(depth int, test func(variable) bool) (v variable, found bool) {
	for range 30 {
		v = pick(p, p.variables)
		var indexed []*typ
		for v.typ != nil && v.typ.base == nil && (!test(v) || p.oneIn(4)) {
			if v.typ.elem != nil {
				indexed = append(indexed, v.typ)
				v.expr, v.typ = v.expr+"[%s]", v.typ.elem
			} else {
				i := p.IntN(len(v.typ.fields))
				v.expr, v.typ = fmt.Sprintf("%s.F%d", v.expr, i), v.typ.fields[i]
			}
		}
		if v.typ == nil || !test(v) {
			continue
		}
		// The indexes come last, so that none is written in vain.
		parts := strings.Split(v.expr, "%s")
		v.expr = parts[0]
		for i, container := range indexed {
			v.expr += p.index(strings.TrimSuffix(v.expr, "["), container, depth-1) + parts[i+1]
		}
		return v, true
	}
	return v, false
}

func (p *program) index(container string, t *typ, depth int) string {
	switch {
	case depth < 0 || t.length > 0 && p.oneIn(2):
		return fmt.Sprint(p.IntN(max(t.length, 1)))
	case p.oneIn(6):
		return p.expr(p.integer(), depth) // it may be out of range
	case t.length > 0:
		return fmt.Sprintf("%s%%%d", p.expr(pick(p, integers[5:]), depth), t.length)
	}
	return fmt.Sprintf("int(%s)%%len(%s)", p.expr(integers[5], depth), container)
}

// isPlain reports whether values of the type may be copied and compared.
func (t *typ) isPlain() bool {
	for _, field := range t.fields {
		if field == nil {
			return false
		}
	}
	return t.length >= 0
}
