package main_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const walker = `package main

import "example.com/user/other"

type speed float32

type vec struct{ X, Y float32 }

type body struct {
	Pos   vec
	Speed speed
	Awake bool
	Name  string
	Timer other.Timer
}

type settings struct{ Slopes []slope }

type slope struct{ Rise float32 }

var gravity float32 = 2

//swath:kernel
func walk(b *body, s settings, dt float32) {
	b.Pos.X += float32(b.Speed)*dt + s.Slopes[0].Rise
	b.Pos.Y -= gravity
	b.Timer.Tick()
}

func main() {
	bodies := make([]body, 40)
	bodies[3].Speed = 4
	walkRows(bodies, settings{[]slope{{1}}}, 0.5)
	println(int(bodies[3].Pos.X), int(bodies[3].Pos.Y), bodies[3].Timer.Ticks())
}
`

const timer = `package other

type Timer struct{ limit, ticks int32 }

func (t *Timer) Tick()        { t.ticks++ }
func (t *Timer) Ticks() int32 { return t.ticks }
`

func newWalker(t *testing.T) module {
	t.Parallel()
	m := newModule(t, map[string]string{"main.go": walker, "other/other.go": timer})
	m.run(tool)
	return m
}

func (m module) prints(want string, args ...string) {
	m.Helper()
	if got := strings.TrimSpace(m.run(args...)); got != want {
		m.Errorf("%v printed %q; want %q", args, got, want)
	}
}

func (m module) edit(name, from, to string) (undo func()) {
	m.Helper()
	old := m.read(name)
	if !strings.Contains(old, from) {
		m.Fatalf("%s lacks %q", name, from)
	}
	m.write(name, strings.Replace(old, from, to, 1))
	return func() { m.write(name, old) }
}

func TestOutputRunsAndPassesVet(t *testing.T) {
	m := newWalker(t)
	m.prints("3 -2 1", "go", "run", ".")
	m.run("go", "vet")
	m.prints("", "gofmt", "-l", ".")
	if *builds {
		m.prints("3 -2 1", "go", "run", "-gcflags=-N -l", ".")
		m.prints("3 -2 1", "GOARCH=386", "go", "run", ".")
		m.run("GOARCH=arm64", "go", "vet")
	}
}

func TestAChangedLayoutFailsTheBuild(t *testing.T) {
	m := newWalker(t)
	for _, change := range [][3]string{
		{"main.go", "X, Y float32", "Y, X float32"},
		{"main.go", "type speed float32", "type speed int32"},
		{"main.go", "Awake bool", "Awake, InThePadding bool"},
		{"main.go", "Name  string", "Name  [2]int"},
		{"main.go", "Rise float32", "Run, Rise float32"},
		{"main.go", "Slopes []slope }", "Slopes []slope; More int }"},
		{"main.go", "func walk(b *body, s settings, dt float32)", "func walk(b *body, dt float32, s settings)"},
		{"other/other.go", "limit, ticks int32", "start, limit, ticks int32"},
	} {
		undo := m.edit(change[0], change[1], change[2])
		m.fails([]string{"go", "build"}, "swath_kernels.go")
		undo()
	}
	// No build can see the order of hidden fields.
	m.edit("other/other.go", "limit, ticks", "ticks, limit")
	m.fails([]string{"go", "run", "."}, "the layout of main.body has changed since swathgen ran; run go generate")

	m.edit("main.go", "X, Y float32", "Z float64; Y, X float32")
	m.run(tool)
	m.prints("3 -2 1", "go", "run", ".")
}

func TestCheckFailsOnAnyDriftAndWritesNothing(t *testing.T) {
	isLong(t)
	m := newWalker(t)
	check := []string{tool, "-check"}
	// Neither the platform nor git's line endings are drift.
	m.write("swath_kernels.go", strings.ReplaceAll(m.read("swath_kernels.go"), "\n", "\r\n"))
	m.run("GOOS=windows", "GOARCH=arm64", tool, "-check")
	for _, change := range [][3]string{
		{"main.go", "-= gravity", "+= gravity"},
		{"other/other.go", "t.ticks++", "t.ticks += 2"},
		{"swath_kernels_arm64.s", "RET", "NOP"},
		{"main.go", "//swath:kernel\n", ""},
	} {
		undo := m.edit(change[0], change[1], change[2])
		before := m.read("swath_kernels_arm64.s")
		m.fails(check, "swath_kernels_arm64.s is stale; run go generate")
		if m.read("swath_kernels_arm64.s") != before {
			t.Error("-check wrote a file")
		}
		undo()
	}
}

func TestOutputGoesWithTheLastKernelAndSurvivesAnError(t *testing.T) {
	isLong(t)
	m := newWalker(t)
	undo := m.edit("main.go", "b.Timer.Tick()", "defer b.Timer.Tick()")
	m.fails([]string{tool}, "defer")
	undo()
	m.run(tool, "-check")

	m.edit("main.go", "//swath:kernel\n", "")
	m.run(tool)
	m.hasNoOutput()
}

func TestAUsersOwnFileIsNotOverwritten(t *testing.T) {
	m := newModule(t, map[string]string{"swath_kernels.go": walker, "other/other.go": timer})
	m.fails([]string{tool}, "swath_kernels.go was not written by swathgen; rename or remove it")
	if m.read("swath_kernels.go") != walker {
		t.Error("the file has changed")
	}
}

func TestAPackagesNamesDoNotDisturbTheOutput(t *testing.T) {
	m := newModule(t, map[string]string{"main.go": `package main

import sched "github.com/swath-ecs/swath/scheduler"

type body struct{ x float64 }

var math, kernels, store, scheduler, unsafe, runtime, p0, p1, i, v3 float64 = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1

func sum() float64 { return math + kernels + store + scheduler + unsafe + runtime + p0 + p1 + i + v3 }

//swath:kernel
func walk(body *body, _ *int8, news *sched.Outbox[body], len, done, tile, setup, walkRows float64) {
	body.x = sum() + len + done + tile + setup + walkRows
}

func main() {
	bodies := make([]body, 17)
	walkRows(bodies, make([]int8, 17), make([]sched.Outbox[body], 17), 1, 1, 1, 1, 1)
	println(int(bodies[0].x), int(bodies[16].x))
}
`})
	m.run(tool)
	m.prints("15 15", "go", "run", ".")
}

func TestAPatternReachesEveryPackageWithKernels(t *testing.T) {
	const kernel = "\n//swath:kernel\nfunc Double(x *int32) { *x *= 2 }\n"
	m := newModule(t, map[string]string{"a/a.go": "package a" + kernel, "a/swath_kernels.go": "", "b/c/c.go": "package c" + kernel, "d/d.go": "package d"})
	m.fails([]string{tool, "-check", "./..."}, filepath.FromSlash("a/swath_kernels.go is stale"), filepath.FromSlash("c/swath_kernels.go is stale"))
	m.prints("", tool, "./...")
	m.run("go", "vet", "./...")
	m.run(tool, "-check", "a", "b/c")
}

func TestALongArrayThatIsWrittenByIndexGoesRowByRowWithANote(t *testing.T) {
	m := newModule(t, map[string]string{"main.go": `package main

type history struct {
	values [2000]float32
	next   int
}

//swath:kernel
func record(h *history, x float32) { h.values[h.next] = x; h.next++ }

func main() {
	rows := make([]history, 20)
	recordRows(rows, 1)
	recordRows(rows, 2)
	println(int(rows[0].values[1]), rows[19].next)
}
`})
	if out := m.run(tool); !strings.Contains(out, "main.go:9:6: note: kernel record writes [2000]float32 by a computed index") {
		t.Errorf("swathgen said %q", out)
	}
	m.prints("2 2", "go", "run", ".")
}

func TestAnyPassCanBeDumped(t *testing.T) {
	m := newModule(t, map[string]string{"a.go": "package a\n//swath:kernel\nfunc halve(x *float32) { *x *= 0.5 }\n"})
	for pass, want := range map[string]string{"lower": "mul.float32 v0 0.5", "hoist": "mul.", "allocate": "VMULPS"} {
		if out := m.run(tool, "-dump", pass); !strings.Contains(out, want) {
			t.Errorf("after %s:\n%s\nwant %q", pass, out, want)
		}
	}
	m.hasNoOutput()
	m.fails([]string{tool, "-dump", "all"}, `unknown pass "all"; the passes are lower, `)
}

// BenchmarkFiftyKernels times the whole command, on kernels that each draw a normal number.
func BenchmarkFiftyKernels(b *testing.B) {
	source := "package a\nimport \"github.com/swath-ecs/swath/scheduler\"\ntype body struct{ X, Y, VX, VY float32; Steps, State int32 }\n"
	for i := range 50 {
		source += fmt.Sprintf(`//swath:kernel
			func walk%d(b *body, dice *scheduler.Dice, dt float32) {
				if b.Steps++; b.Steps%%%d == 0 {
					b.State, b.VX = int32(dice.IntN(3)), b.VY+dice.NormFloat32()
				}
				b.X, b.Y = b.X+b.VX*dt, b.Y+b.VY*dt
			}
`, i, i+2)
	}
	m := newModule(b, map[string]string{"a.go": source})
	m.run(tool)
	for b.Loop() {
		m.run(tool)
	}
}
