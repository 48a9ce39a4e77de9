// This program compares compiled kernels with their references on every level.
// The test adds the kernels, and a function checkAll that calls check on each.
package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"syscall"
	"unsafe"

	"github.com/swath-ecs/swath/kernels"
)

const (
	maxRows    = 100
	arenaBytes = 1 << 20
)

var (
	random                    = rand.New(rand.NewPCG(1, 2))
	arenas                    [][]byte
	failures, compared, stops int
	pointee                   int
)

func main() {
	checkAll()
	fmt.Printf("levels %v: %d rows compared, %d panics, %d differences\n", kernels.Levels(), compared, stops, failures)
	if failures > 0 || compared == 0 {
		os.Exit(1)
	}
}

// guarded copies a slice to where it begins or ends at a page that cannot be touched.
func guarded(arena int, s reflect.Value, atEnd bool) reflect.Value {
	for page := os.Getpagesize(); len(arenas) <= arena; {
		memory, err := syscall.Mmap(-1, 0, arenaBytes+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
		if err == nil {
			err = syscall.Mprotect(memory[page:page+arenaBytes], syscall.PROT_READ|syscall.PROT_WRITE)
		}
		if err != nil {
			panic(err)
		}
		arenas = append(arenas, memory[page:])
	}
	at := 0
	if atEnd {
		at = arenaBytes - len(bytesOf(s))
	}
	copy(arenas[arena][at:], bytesOf(s))
	return reflect.SliceAt(s.Type().Elem(), unsafe.Pointer(&arenas[arena][at]), s.Len())
}

func bytesOf(s reflect.Value) []byte {
	return unsafe.Slice((*byte)(s.UnsafePointer()), s.Len()*int(s.Type().Elem().Size()))
}

var specialFloats = []float64{
	0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 0.5, -0.5, 2.5, 1e-42, 5e-324, math.MaxFloat32, -math.MaxFloat64,
	127, 128, -129, 255.5, 65536, 1 << 31, -1 << 31, 1<<31 - 0.5, 1 << 32, 1 << 52, 1 << 63, -1 << 63, 1 << 64, 1<<63 - 1024,
}

func fill(v reflect.Value) {
	size := 8 * int(v.Type().Size())
	bits := uint64(random.IntN(8))
	switch random.IntN(6) {
	case 0:
		bits = random.Uint64()
	case 1:
		bits = uint64(int64(random.Uint64()) >> random.IntN(64))
	case 2:
		bits = []uint64{0, 1 << max(size-1, 0), 1 << random.IntN(64)}[random.IntN(3)] - uint64(random.IntN(2))
	}
	switch {
	case v.CanInt():
		v.SetInt(int64(bits))
	case v.CanUint():
		v.SetUint(bits)
	case v.CanFloat():
		v.SetFloat([]float64{
			specialFloats[random.IntN(len(specialFloats))], float64(int64(bits)), random.NormFloat64(), 100 * random.NormFloat64(),
		}[random.IntN(4)])
	case v.Kind() == reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case v.Kind() == reflect.String:
		v.SetString("a static string"[random.IntN(9):])
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.ValueOf(&pointee))
	default:
		for i := range parts(v) {
			fill(part(v, i))
		}
	}
}

func global[T any](p *T) T {
	fill(reflect.ValueOf(p).Elem())
	return *p
}

func parts(v reflect.Value) int {
	if v.Kind() == reflect.Struct {
		return v.NumField()
	}
	return v.Len()
}

func part(v reflect.Value, i int) reflect.Value {
	if v.Kind() == reflect.Struct {
		return v.Field(i)
	}
	return v.Index(i)
}

// same compares bits, but takes all NaNs for one.
func same(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Float32, reflect.Float64:
		return math.Float64bits(a.Float()) == math.Float64bits(b.Float()) || math.IsNaN(a.Float()) && math.IsNaN(b.Float())
	case reflect.Struct, reflect.Array:
		for i := range parts(a) {
			if !same(part(a, i), part(b, i)) {
				return false
			}
		}
		return true
	}
	return a.Equal(b)
}

func panics(f reflect.Value, args []reflect.Value) (did bool) {
	defer func() { did = recover() != nil }()
	f.Call(args)
	return false
}

// A trial is the arguments for maxRows rows, before and after the reference has run.
type trial struct {
	name                            string
	reference, rows, masked, vector reflect.Value
	before, after                   []reflect.Value
	good                            int // the rows before the first that panics
}

func (t *trial) isRow(i int) bool { return t.reference.Type().In(i).Kind() == reflect.Pointer }

func check(name string, reference, rows, masked, vector any) {
	for round := range 4 {
		t := &trial{name: name, reference: reflect.ValueOf(reference), rows: reflect.ValueOf(rows), masked: reflect.ValueOf(masked), vector: reflect.ValueOf(vector)}
		t.prepare(round == 3)
		for _, level := range kernels.Levels() {
			if err := kernels.Use(level); err != nil {
				panic(err)
			}
			for n := 0; n <= maxRows; n++ {
				if problem := cmp.Or(t.run(n, round%2 == 0), t.runMasked(n, round%2 == 0)); problem != "" {
					fmt.Printf("%s on %v, %d rows: %s\n", name, level, n, problem)
					failures++
					return
				}
			}
		}
	}
}

// prepare draws rows until they do not panic, unless the round is to meet a panic late on.
func (t *trial) prepare(wantPanic bool) {
	for i := range t.rows.Type().NumIn() {
		arg := reflect.New(t.rows.Type().In(i)).Elem()
		if t.isRow(i) {
			arg = reflect.MakeSlice(arg.Type(), maxRows, maxRows)
		} else if arg.Kind() == reflect.Slice {
			n := []int{0, 1, 3, 9, 9, 30}[random.IntN(6)]
			arg = reflect.MakeSlice(arg.Type(), n, n)
		}
		fill(arg)
		t.before, t.after = append(t.before, arg), append(t.after, arg)
		if t.isRow(i) {
			t.after[i] = reflect.MakeSlice(arg.Type(), maxRows, maxRows)
		}
	}
	for tries := 0; t.good < maxRows; tries++ {
		if t.runReference(t.good, tries > 200 && t.good > 0) {
			t.good, tries = t.good+1, 0
		} else if wantPanic && t.good > 40 || tries > 201 {
			break
		}
	}
	for i := range t.after {
		if t.isRow(i) && t.good < maxRows {
			reflect.Copy(t.after[i].Slice(t.good, maxRows), t.before[i].Slice(t.good, maxRows))
		}
	}
}

func (t *trial) runReference(row int, likeFirst bool) bool {
	args := append([]reflect.Value(nil), t.before...)
	for i := range args {
		if t.isRow(i) {
			if fill(t.before[i].Index(row)); likeFirst {
				t.before[i].Index(row).Set(t.before[i].Index(0))
			}
			t.after[i].Index(row).Set(t.before[i].Index(row))
			args[i] = t.after[i].Index(row).Addr()
		}
	}
	return !panics(t.reference, args)
}

func (t *trial) arguments(n int, atEnd bool) []reflect.Value {
	args := append([]reflect.Value(nil), t.before...)
	for i, arg := range args {
		if t.isRow(i) {
			arg = arg.Slice(0, n)
		}
		if arg.Kind() == reflect.Slice {
			args[i] = guarded(i, arg, atEnd)
		}
	}
	return args
}

func (t *trial) run(n int, atEnd bool) (problem string) {
	args := t.arguments(n, atEnd)
	if got, want := panics(t.rows, args), n > t.good; got != want {
		return fmt.Sprintf("panicked: %v; want %v", got, want)
	} else if got {
		stops++
	}
	compared += min(n, t.good)
	for i, arg := range args {
		if !t.isRow(i) || bytes.Equal(bytesOf(arg), bytesOf(t.after[i].Slice(0, n))) {
			continue
		}
		for row := range n {
			// Go does not say how much of a statement is done before it panics.
			if got, want := arg.Index(row), t.after[i].Index(row); row != t.good && !same(got, want) {
				return fmt.Sprintf("parameter %d, row %d:\n\twas  %v\n\tgot  %v\n\twant %v", i, row, t.before[i].Index(row), got, want)
			}
		}
	}
	if lanes := map[kernels.Level]int{kernels.AVX2: 8, kernels.AVX512: 16, kernels.NEON: 4}[kernels.Current()]; n == t.good && lanes > 0 {
		// The twin would cover for assembly that gives up without cause.
		args = t.arguments(n, atEnd)
		for i, arg := range args {
			if arg.Kind() != reflect.Slice {
				args[i] = arg.Addr()
			}
		}
		if done := int(t.vector.Call(args)[0].Int()); done != n/lanes*lanes {
			return fmt.Sprintf("the assembly did %d rows", done)
		}
	}
	return ""
}

// runMasked leaves out random rows, and all that may panic.
func (t *trial) runMasked(n int, atEnd bool) (problem string) {
	if n == 0 {
		return ""
	}
	mask, words, odds := make([]bool, n), make([]uint64, (n+63)/64), 1+random.IntN(9)
	for row := range min(n, t.good) {
		if mask[row] = random.IntN(10) < odds; mask[row] {
			words[row/64] |= 1 << (row % 64)
		}
	}
	args := t.arguments(n, atEnd)
	if panics(t.masked, append(args, guarded(len(args), reflect.ValueOf(words), atEnd))) {
		return "a row outside the mask panicked"
	}
	for i, arg := range args {
		for row := 0; t.isRow(i) && row < n; row++ {
			if mask[row] && !same(arg.Index(row), t.after[i].Index(row)) ||
				!mask[row] && !bytes.Equal(bytesOf(arg.Slice(row, row+1)), bytesOf(t.before[i].Slice(row, row+1))) {
				return fmt.Sprintf("parameter %d, row %d, under the mask %v:\n\twas %v\n\tgot %v", i, row, mask[row], t.before[i].Index(row), arg.Index(row))
			}
		}
	}
	return ""
}
