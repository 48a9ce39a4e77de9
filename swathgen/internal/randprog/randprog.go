// Package randprog writes random programs in the language of kernels, for tests.
package randprog

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// Prelude has the imports and the functions that the programs of a file share.
const Prelude = `package main

import (
	"math"
	"math/bits"
)

var _, _ = math.Abs, bits.Len

type integer interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr
}

// saturate is the conversion that the manual promises.
func saturate[I integer, F float32 | float64](x F) I {
	least, greatest := I(0), ^I(0)
	if greatest < 0 {
		for least = 1; least > 0; {
			least <<= 1
		}
		greatest = ^least
	}
	switch {
	case x != x:
		return 0
	case float64(x) <= float64(least):
		return least
	case float64(x) >= float64(greatest):
		return greatest
	}
	return I(x)
}

// The bits of a NaN are not promised.
func number[F float32 | float64](x F) F {
	if x != x {
		return 1
	}
	return x
}

func choose[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func swap[T any](a, b *T) { *a, *b = *b, *a }

func twice(f func()) { f(); f() }
`

// Text between these marks differs between a kernel and its reference.
var forks = regexp.MustCompile("«([^¦]*)¦([^»]*)»")

func fork(kernel, reference string) string { return "«" + kernel + "¦" + reference + "»" }

// A program is being written. The names in it end in its seed.
type program struct {
	*rand.Rand
	seed         int
	types, funcs strings.Builder
	composites   []*typ
	helpers      []helper
	palette      []*typ // the scalars that it mostly uses
	names        int

	// These belong to the function being written.
	variables []variable
	labels    []label
	results   []*typ
	unseen    []variable // wide rows, each of which is kept for one block
}

type variable struct {
	expr     string
	typ      *typ
	writable bool
}

type label struct {
	name string
	used *bool
}

type helper struct {
	name            string
	params, results []*typ
	pointer         bool // the first parameter is one, and is written through
}

// Program returns the declarations of kernel<seed>, and of reference<seed>. The
// two differ only where Go leaves a choice to the machine: the reference rounds
// every product, and saturates floats as integers.
func Program(seed int) string {
	p := &program{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), seed: seed}
	for range 1 + p.IntN(5) {
		p.palette = append(p.palette, pick(p, scalars))
	}
	p.palette = append(p.palette, pick(p, []*typ{float32Type, float32Type, float64Type}))
	for range 1 + p.IntN(3) {
		p.composites = append(p.composites, p.newComposite(2))
	}
	for range p.IntN(4) {
		p.helper()
	}
	p.kernel()
	funcs := p.funcs.String()
	return p.types.String() + forks.ReplaceAllString(funcs, "$1") + forks.ReplaceAllString(funcs, "$2")
}

func pick[T any](p *program, from []T) T { return from[p.IntN(len(from))] }

func (p *program) oneIn(n int) bool { return p.IntN(n) == 0 }

func (p *program) name(prefix string) string {
	p.names++
	return fmt.Sprintf("%s%d_%d", prefix, p.names, p.seed)
}

func (p *program) helper() {
	h := helper{name: p.name("f") + fork("", "r"), pointer: p.oneIn(2)}
	p.variables, p.results = nil, nil
	var params, results []string
	for i := range 1 + p.IntN(3) {
		t, name := p.anyType(), p.name("a")
		if h.params = append(h.params, t); i == 0 && h.pointer {
			params, p.variables = append(params, name+" *"+t.name), append(p.variables, variable{"(*" + name + ")", t, true})
		} else {
			params, p.variables = append(params, name+" "+t.name), append(p.variables, variable{name, t, true})
		}
	}
	params, p.variables = append(params, "n int32"), append(p.variables, variable{"n", int32Type, true})
	h.params = append(h.params, int32Type)
	for range 1 + p.IntN(2) {
		h.results = append(h.results, p.anyType())
		results = append(results, h.results[len(h.results)-1].name)
	}
	p.results = h.results
	fmt.Fprintf(&p.funcs, "\nfunc %s(%s) (%s) {\n%s%s}\n", h.name, strings.Join(params, ", "), strings.Join(results, ", "), p.stmts(2, 3), p.returnStmt())
	p.helpers = append(p.helpers, h)
}

func (p *program) kernel() {
	p.variables, p.results = nil, nil
	var params []string
	add := func(prefix string, t *typ, expr string, writable bool) {
		name := p.name("p")
		params, p.variables = append(params, name+" "+prefix+t.name), append(p.variables, variable{fmt.Sprintf(expr, name), t, writable})
	}
	add("*", p.scalar(), "(*%s)", true)
	for i := range 1 + p.IntN(3) {
		add("*", p.rowType(), "(*%s)", i == 0 || !p.oneIn(4))
	}
	for range p.IntN(3) {
		add("*", p.newStruct(6+p.IntN(8), p.scalar), "(*%s)", true)
		last := len(p.variables) - 1
		p.variables, p.unseen = p.variables[:last], append(p.unseen, p.variables[last])
	}
	for range p.IntN(3) {
		add("", p.anyType(), "%s", p.oneIn(4))
	}
	for range p.IntN(3) {
		elem := p.anyType()
		add("", &typ{name: "[]" + elem.name, elem: elem, length: -1}, "%s", false)
	}
	if p.oneIn(4) {
		t, name := p.anyType(), p.name("g")
		fmt.Fprintf(&p.types, "var %s = global(new(%s))\n", name, t.name)
		p.variables = append(p.variables, variable{name, t, false})
	}
	body := p.stmts(3, 8)
	for len(p.unseen) > 0 {
		if len(p.unseen) > 1 || p.oneIn(2) {
			body += p.ifStmt(2)
		} else {
			body += p.afterReturn()
		}
	}
	fmt.Fprintf(&p.funcs, "\n%s\nfunc %s%d(%s) {\n%s}\n", fork("//swath:kernel", ""), fork("kernel", "reference"), p.seed, strings.Join(params, ", "), body)
}
