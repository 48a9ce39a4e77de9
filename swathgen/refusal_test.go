package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const refusalPrelude = `package user

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"sync/atomic"
	"unsafe"

	"example.com/user/other"
)

var _, _, _, _, _, _, _ = fmt.Sprint, math.Abs, bits.Len, rand.N[int], atomic.AddInt32, unsafe.Sizeof(0), other.Secret

type row struct {
	N     int32
	X     float64
	Name  string
	Next  *row
	List  []int32
	Seen  map[int32]bool
	Any   any
	Do    func()
	Queue chan int32
	Z     complex128
	Big   [2000]int32
}

func (r *row) tick() { r.N++ }

type pair struct {
	N    int32
	Name string
}

var counter int32

func endless(n int32) int32       { return endless(n - 1) }
func size[T any](x T) uintptr     { return unsafe.Sizeof(x) }
func inAssembly()
`

// In each case, ¶ marks where the error is. One that is not a declaration is
// the body of a kernel with the parameters r, p and table.
var refusals = [][2]string{
	{`r.N = int32(len(¶r.Name))`, "a kernel cannot use a string; keep what it needs to know in a number"},
	{`if ¶r.Seen[1] { r.N++ }`, "a kernel cannot use a map; pass a slice, and index it"},
	{`¶r.Queue <- 1`, "a kernel cannot use a channel; write to a component, or emit an event"},
	{`r.N = ¶<-r.Queue`, "a kernel cannot use a channel"},
	{`¶select {}`, "a kernel cannot use a channel"},
	{`var ¶x any = r.N; _ = x`, "a kernel cannot use an interface value; use a concrete type, or a type parameter"},
	{`r.N = ¶r.Any.(int32)`, "a kernel cannot use a type assertion; use a concrete type"},
	{`¶switch r.Any.(type) {}`, "a kernel cannot use a type switch; switch on an integer field"},
	{`¶r.Do()`, "a function that is chosen as the program runs; call each candidate by name, in a switch"},
	{`r.N = ¶r.Next.N`, "a pointer that is stored in a field, or chosen as the program runs; use the value itself"},
	{`¶q := &r.N; if r.X > 0 { q = &p.N }; *q = 1`, "a pointer that is stored in a field, or chosen as the program runs"},
	{`if r == ¶nil { return }`, "a kernel cannot use nil; a row's pointer is never nil"},
	{`r.N = ¶r.List[0]`, "a slice that may differ between rows, or that another package hides; use an array"},
	{`r.N = ¶table[1:][0]`, "a part of a slice or array; index the whole of it"},
	{`r.N = ¶[]int32{1: 2}[r.N]`, "a slice literal with keys; write an array"},
	{`r.N = ¶[2]int32(table)[0]`, "a conversion of a slice; read its elements one by one"},
	{`¶table[0] = 1`, "an assignment to an element of the slice table; all rows share it, so write through a pointer parameter"},
	{`¶counter++`, "an assignment to the package's variable counter; rows run at once"},
	{`¶*p = pair{}`, "an assignment to a whole pair, which holds strings or pointers; assign its other fields one by one"},
	{`if *p ¶== *p { r.N++ }`, "a comparison of pair, which holds strings or pointers; compare its other fields"},
	{`¶r.Z *= 2`, "a complex number; use a struct of two floats"},
	{`x := ¶r.Big; r.N = x[0]`, "a copy of [2000]int32, which holds over 1024 numbers; reach it through a pointer"},
	{`r.N = int32(¶unsafe.Sizeof(r.Name))`, "the size of string, which differs between machines; use sized types"},
	{`var ¶x [1 << 20]int32; r.N = x[0]`, "which has over 1048576 bytes; pass large data as a slice"},
	{`_ = ¶append(table, 1)`, "append, which allocates; declare a variable or an array"},
	{`_ = ¶make([]int32, 1)`, "make, which allocates"},
	{`_ = ¶new(int32)`, "new, which allocates"},
	{`¶copy(r.Big[:], table)`, "a kernel cannot use copy; assign the array, or write a loop"},
	{`r.N = int32(¶cap(table))`, "a kernel cannot use cap; the built-in functions that it has are len, min, max and panic"},
	{`¶println(r.N)`, "a kernel cannot use println; call the function itself on one row to watch it"},
	{`¶fmt.Println(r.N)`, "a kernel cannot use fmt.Println; call the function itself on one row to watch it"},
	{`panic(¶r.N)`, "a panic with a computed value; panic with a constant string"},
	{`¶defer r.tick()`, "a kernel cannot use defer; make the call before each return"},
	{`¶go r.tick()`, "a kernel cannot use a go statement; the scheduler already spreads rows over goroutines"},
	{`again: r.N++; ¶goto again`, "a kernel cannot use goto; use a loop with break or continue"},
	{`for n := range func(yield func(int32) bool) { ¶yield(1) } { r.N += n }`, "an iterator that may go on after its loop has ended; write each call as: if !yield(...) { return }"},
	{`¶(*row).tick(r)`, "a method expression; call the method on a value"},
	{`r.X = ¶math.Sin(r.X)`, "math.Sin, whose bits may differ between machines; call fmath.Sin of github.com/swath-ecs/swath/kernels/fmath"},
	{`r.X = ¶math.Atan(r.X)`, "math.Atan, whose bits may differ between machines; write it out with math.Sqrt and package"},
	{`r.X = ¶rand.Float64()`, "rand.Float64, whose numbers depend on the order of rows; take a *scheduler.Dice parameter"},
	{`¶atomic.AddInt32(&counter, 1)`, "atomic.AddInt32; write to the row, and add up through scheduler.Total"},
	{`r.N = bits.¶UintSize`, "the size of int, which differs between machines; use int32 or int64"},
	{`r.N = ¶other.Secret()`, "the variable other.hidden, which its package hides; pass its value as a parameter\n\tin other.Secret, at "},
	{`r.N = ¶onLinux()`, "onLinux, which is behind a build constraint; move it to a file that every build includes"},
	{`r.N = ¶linuxOnly`, "linuxOnly, which depends on a build constraint; pass it as a parameter"},
	{`¶inAssembly()`, "inAssembly, which has no body in Go; write it in Go"},
	{`r.N = *(*int32)(¶unsafe.Pointer(&r.X))`, "a value of type unsafe.Pointer; keep to numbers, booleans, structs and arrays"},
	{`r.N = ¶missing`, "undefined: missing"},
	{`r.N = endless(r.N)`, "recursion, as endless calls itself; write a loop\n\tendless is called at "},
	{`r.N = int32(size(int(r.N)))`, "the size of int, which differs between machines; use sized types"},
	{`a := func() { r.N++; r.N++; r.N++; r.N++; r.N++; r.N++ }; b := func() { a(); a(); a(); a(); a(); a(); a(); a() }; ` +
		`c := func() { b(); b(); b(); b(); b(); b(); b(); b() }; d := func() { c(); c(); c(); c(); c(); c(); c(); c() }; ` +
		`e := func() { d(); d(); d(); d(); d(); d(); d(); d() }; e(); e()`, "over 50000 expressions once its calls are inlined; split it"},
	{`func (r *row) ¶method(p *pair) {}`, "kernel method is a method; mark a function that calls it"},
	{`func ¶generic[T any](p *T) {}`, "kernel generic is generic; mark a function that calls it with the types that you need"},
	{`func ¶result(p *pair) int { return 0 }`, "kernel result returns a result; write it through a pointer parameter"},
	{`func ¶variadic(p *pair, x ...int) {}`, "kernel variadic is variadic; take a slice"},
	{`func ¶rowless(p pair) {}`, "kernel rowless has no rows; give it a pointer parameter for each column"},
	{`func ¶_(p *pair) {}`, "kernel _ has no name; give it one"},
	{`func named(p *pair, ¶name string) {}`, "a kernel cannot use a string"},
}

func TestEachRefusalNamesThePlaceTheConstructAndTheWayOut(t *testing.T) {
	source, positions := refusalPrelude, make([]string, len(refusals))
	for i, refusal := range refusals {
		line := refusal[0]
		if !strings.HasPrefix(line, "func ") {
			line = fmt.Sprintf("func kernel%d(r *row, p *pair, table []int32) { %s }", i, line)
		}
		source += "\n//swath:kernel\n"
		if column := strings.Index(line, "¶"); column >= 0 {
			positions[i] = fmt.Sprintf("user.go:%d:%d: ", strings.Count(source, "\n")+1, column+1)
		}
		source += strings.Replace(line, "¶", "", 1) + "\n"
	}
	m := newModule(t, map[string]string{
		"user.go":        source + "\n//swath:kernel\nfunc good(p *pair) { p.N++ }\n",
		"user_linux.go":  "package user\n\nconst linuxOnly = 1\n\nfunc onLinux() int32 { return 1 }\n",
		"other/other.go": "package other\n\nvar hidden int32\n\nfunc Secret() int32 { return hidden }\n",
	})
	out, err := m.try(tool)
	if err == nil {
		t.Fatal("swathgen succeeded")
	}
	messages := strings.Split(strings.TrimSpace(strings.ReplaceAll(out, "\n\t", "\t")), "\n")
	if len(messages) != len(refusals) {
		t.Fatalf("%d messages for %d kernels:\n%s", len(messages), len(refusals), out)
	}
	for i, refusal := range refusals {
		if !strings.Contains(messages[i], positions[i]) || !strings.Contains(messages[i], strings.ReplaceAll(refusal[1], "\n\t", "\t")) {
			t.Errorf("%s\ngot  %s\nwant %s%s", refusal[0], messages[i], positions[i], refusal[1])
		}
	}
	m.hasNoOutput()
}

func (m module) hasNoOutput() {
	m.Helper()
	entries, err := os.ReadDir(m.dir)
	if err != nil {
		m.Fatal(err)
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "swath_") {
			m.Errorf("%s exists", filepath.Join(m.dir, entry.Name()))
		}
	}
}

func TestPackagesThatCannotBeCompiled(t *testing.T) {
	const kernel = "//swath:kernel\nfunc walk(x *int32) { *x = min(*x, 5) }\n"
	for _, c := range []struct{ file, text, want string }{
		{"a.go", "//swath:kernel\n\nfunc walk(x *int32) {}\n", "a.go:2:1: //swath:kernel marks no function; put it on the line above one"},
		{"a.go", "// swath:kernel\nfunc walk(x *int32) {}\n", `a.go:2:1: unknown directive "// swath:kernel"; write //swath:kernel`},
		{"a.go", kernel + "func broken( {", "a.go:4:14: expected"},
		{"a.go", kernel + "func walkRows() {}", "a.go:4:6: walkRows is the name that kernel walk compiles to; rename one of them"},
		{"a.go", "import \"example.com/user/other\"\n//swath:kernel\nfunc walk(x *int32) { *x = other.Cap(*x) }\nvar min = 1", "a.go:5:5: min hides Go's own min"},
		{"a_test.go", kernel, "a_test.go:3:6: kernel walk is in a test or behind a build constraint"},
		{"a_windows.go", kernel, "a_windows.go:3:6: kernel walk is in a test or behind a build constraint"},
		{"a.go", "import \"C\"\n" + kernel, "a.go:2:8: Go allows no assembly in a package that uses cgo"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			m := newModule(t, map[string]string{
				"doc.go": "package user\n", c.file: "package user\n" + c.text,
				"other/other.go": "package other\nfunc Cap(x int32) int32 { return min(x, 5) }\n",
			})
			m.fails([]string{tool}, c.want)
			m.hasNoOutput()
		})
	}
}
