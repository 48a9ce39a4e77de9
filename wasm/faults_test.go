package wasm_test

import (
	"bytes"
	"errors"
	"log"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/modbuild"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/wasm"
)

func TestAFailedCallIsContained(t *testing.T) {
	const outside, far = 0xfffffff0, 1 << 63
	brief := wasm.Limits{MaxTime: 30 * time.Millisecond}
	for name, c := range map[string]struct {
		commands []command
		limits   wasm.Limits
		cause    error // nil for a bundle error
		want     string
	}{
		"trap":                  {[]command{{op: trap}}, wasm.Limits{}, wasm.ErrTrap, "unreachable"},
		"error result":          {[]command{{op: fail, data: bytes.Repeat([]byte("x"), 5000)}}, wasm.Limits{}, wasm.ErrReturned, "xx…"},
		"endless recursion":     {[]command{{op: recurse}}, wasm.Limits{MaxTime: time.Minute}, wasm.ErrTrap, "stack overflow"},
		"endless loop":          {[]command{{op: spin}}, brief, wasm.ErrTimeout, "MaxTime, 30ms"},
		"without a loop":        {[]command{{op: branchOut}}, brief, wasm.ErrTimeout, "MaxTime"},
		"in the host":           {[]command{{op: queryForever, name: "test.pos"}}, brief, wasm.ErrTimeout, "MaxTime"},
		"in WASI":               {[]command{{op: randomForever}}, brief, wasm.ErrTimeout, "MaxTime"},
		"memory":                {[]command{{op: grow, e: 16}, {op: trap}}, wasm.Limits{MaxMemory: 1 << 20}, wasm.ErrLimit, "MaxMemory, 1048576"},
		"trusted memory":        {[]command{{op: grow, e: 16}, {op: trap}}, wasm.Limits{MaxMemory: 1 << 20, Trusted: true}, wasm.ErrLimit, "MaxMemory"},
		"memory, then an error": {[]command{{op: grow, e: 16}, {op: fail, data: []byte("no room")}}, wasm.Limits{MaxMemory: 1 << 20}, wasm.ErrLimit, "no room"},
		"a long answer":         {[]command{{op: query, name: "test.pos"}}, wasm.Limits{MaxMemory: 1 << 18}, wasm.ErrLimit, "the answer to query-entities"},
		"writes":                {[]command{{op: flood, name: "test.marked"}}, wasm.Limits{MaxOutput: 1 << 16}, wasm.ErrLimit, "MaxOutput, 65536"},
		"novel writes":          {[]command{{op: flood, name: "acme.mana"}}, wasm.Limits{MaxOutput: 1 << 16}, wasm.ErrLimit, "MaxOutput"},
		"skipped writes":        {[]command{{op: flood, name: "test.vel"}}, brief, wasm.ErrTimeout, "MaxTime"},
		"printing":              {[]command{{op: chatter, data: []byte("spam")}}, wasm.Limits{MaxOutput: 1 << 12}, wasm.ErrLimit, "MaxOutput"},
		"a novel value":         {[]command{{op: insert, name: "acme.mana", data: make([]byte, 4097)}}, wasm.Limits{}, wasm.ErrLimit, "MaxValue, 4096"},
		"empty lines":           {[]command{{op: printText, data: bytes.Repeat([]byte("\n"), 500)}}, wasm.Limits{MaxOutput: 1 << 12}, wasm.ErrLimit, "MaxOutput"},
		"decoded memory": {[]command{{op: insert, name: "test.profile", data: encoded(profile{Scores: make([]uint16, 2000)})}},
			wasm.Limits{MaxOutput: 1 << 12}, wasm.ErrLimit, "MaxOutput"},
		"a long string": {[]command{{op: insert, name: "test.profile", data: encoded(profile{Name: "too long"})}},
			wasm.Limits{MaxValue: 8}, wasm.ErrLimit, "test.profile"},

		"bytes outside":      {[]command{{op: writeFrom, e: 12<<32 | outside, name: "test.pos"}}, wasm.Limits{}, nil, "12 bytes at 0xfffffff0 are outside"},
		"length that wraps":  {[]command{{op: writeFrom, e: outside<<32 | 32, name: "test.pos"}}, wasm.Limits{}, nil, "outside"},
		"answer outside":     {[]command{{op: readInto, e: outside, name: "test.score"}}, wasm.Limits{}, nil, "outside"},
		"none outside":       {[]command{{op: readInto, e: outside, name: "no.such"}}, wasm.Limits{}, nil, "outside"},
		"answer misaligned":  {[]command{{op: readInto, e: 1025, name: "test.score"}}, wasm.Limits{}, nil, "not a multiple of 4"},
		"result outside":     {[]command{{op: returnAt, e: outside}}, wasm.Limits{}, nil, "run-system: the result"},
		"text outside":       {[]command{{op: returnTextAt, e: far}}, wasm.Limits{}, nil, "the error's text"},
		"result of no kind":  {[]command{{op: returnTag, e: 2}}, wasm.Limits{}, nil, "tag is 2"},
		"allocation outside": {[]command{{op: allocateAt, e: outside}, {op: query, name: "test.pos"}}, wasm.Limits{}, nil, "outside"},
		"list misaligned":    {[]command{{op: allocateAt, e: 1028}, {op: query, name: "test.pos"}}, wasm.Limits{}, nil, "not a multiple of 8"},
		"allocator calls":    {[]command{{op: allocateAgain}, {op: query, name: "test.pos"}}, wasm.Limits{}, nil, "cabi_realloc"},
		"allocator traps":    {[]command{{op: allocateTrap}, {op: query, name: "test.pos"}}, wasm.Limits{}, wasm.ErrTrap, "unreachable"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.install("zed.bystander", 1, system{Name: "act", Writes: names("test.health")})
			r.limits = c.limits
			r.writer("test.score", "test.pos", "test.vel", "test.marked", "test.profile", "acme.mana")
			e := r.w.Spawn(r.health.Of(1))
			r.w.SpawnBatch(50_000, r.pos.Of(vec{}))
			writeScore := command{op: writeResource, name: "test.score", data: []byte{1}}

			r.frame(append([]command{writeScore, {system: 1, op: write, e: e, name: "test.health", data: []byte{4}}}, c.commands...)...)
			r.reported(c.cause, "mod acme.mod, system act", c.want)
			check.Equal(t, "the failed call's write", r.score.Get(), 7)
			has(t, r.health, e, 2)

			r.quiet(writeScore)
			check.Equal(t, "the next call's write", r.score.Get(), 1)
		})
	}
}

func TestATrappedInstanceIsReplaced(t *testing.T) {
	r := newRig(t)
	r.writer()
	r.quiet()
	check.Slice(t, "what was printed before the trap", r.frame(command{op: counters}, command{op: trap}), "010201")
	if stack := r.reports[0].Stack; !strings.Contains(stack, "run") {
		t.Errorf("the stack is %q", stack)
	}
	check.Slice(t, "initialisations, runs and posts", r.quiet(command{op: counters}), "010100")
}

func TestASystemThatKeepsFailingIsSuspended(t *testing.T) {
	r := newRig(t)
	r.limits.MaxFailures = 2
	m := r.install("acme.mod", 0, system{Name: "bad"}, system{Name: "good"})
	for range 3 {
		r.frame(command{op: trap})
		r.reported(wasm.ErrTrap)
		r.frame(command{op: fail})
		r.reported(wasm.ErrReturned)
	}
	r.frame(command{op: trap})
	r.frame(command{op: trap})
	r.reports = r.reports[1:]
	r.reported(wasm.ErrSuspended, "system bad", "2 failures in a row")

	hello := []command{{op: printText, data: []byte("bad")}, {system: 1, op: printText, data: []byte("good")}}
	check.Slice(t, "suspended", r.quiet(hello...), "good")
	check.Equal(t, "Call", errors.Is(r.host.Call("acme.mod", 0), wasm.ErrSuspended), true)
	check.OK(t, r.host.Reload(m))
	check.Slice(t, "reloaded", r.quiet(hello...), "bad", "good")
}

func TestAFailedStartInstallsNothing(t *testing.T) {
	r := newRig(t)
	r.limits.MaxTime = 20 * time.Millisecond
	for code, want := range map[string]string{
		"__builtin_trap()":                   "unreachable",
		"for (;;) *(volatile u32 *)&top = 0": "MaxTime",
		`fd_write(2, &(list){(u8 *)"why\nnot", 7}, 1, &handle), __builtin_trap()`: "unreachable, after printing: why",
		"drop(1)": "handle 1 is dead",
	} {
		m := r.compile(puppet(t, 0, "-DAT_START="+code), "acme.mod", system{Name: "act"})
		check.Error(t, r.engine.Install(r.host.Plugin(m)), "acme.mod", "initialising", want)
		check.Equal(t, "plugins", len(r.engine.Plugins()), 0)
	}
}

func TestATrustedModHasNoDeadline(t *testing.T) {
	for trusted, want := range map[bool]error{false: wasm.ErrTimeout, true: wasm.ErrLimit} {
		r := newRig(t)
		r.limits = wasm.Limits{MaxTime: time.Nanosecond, MaxOutput: 1 << 20, Trusted: trusted}
		r.writer("test.marked")
		r.frame(command{op: flood, name: "test.marked"})
		r.reported(want)
	}
}

func TestReportsGoToTheLogByDefault(t *testing.T) {
	var logged strings.Builder
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	r := newRig(t)
	r.host = wasm.NewHost(r.engine, wasm.Options{})
	check.OK(t, r.host.ExposeReadOnly(r.script))
	r.writer()
	r.frame(command{op: printText, data: []byte("unheard")}, command{op: trap})
	check.Error(t, errors.New(logged.String()), "mod acme.mod, system act: trapped")
}

func TestPrintedTextStaysText(t *testing.T) {
	r := newRig(t)
	r.writer()
	r.quiet(command{op: printText, data: []byte("one\r\n\x1b[31mtwo\rthree\xff")})
	check.Equal(t, "output", r.output.String(), "acme.mod: one\nacme.mod: \\x1b[31mtwo\\rthree\ufffd\n")
}

func TestAGuestHasNoFilesNetworkOrRealClock(t *testing.T) {
	if testing.Short() {
		t.Skip("compiling a Go guest takes seconds")
	}
	t.Setenv("HOME", "/home/someone")
	binary := modbuild.Go(t, "./testdata/sandbox")
	var m *wasm.Mod
	var runs []string
	for range 2 {
		r := newRig(t)
		if r.limits = (wasm.Limits{MaxTime: time.Second, MaxMemory: 32 << 20}); m == nil {
			m = r.compile(binary, "acme.mod", system{Name: "probe"}, system{Name: "spin"}, system{Name: "hoard"})
		}
		check.OK(t, r.engine.Install(r.host.Plugin(m)))
		check.OK(t, r.host.Call("acme.mod", 0))
		if runs = append(runs, r.output.String()); len(runs) == 1 {
			continue
		}
		go runtime.GC() // which needs the spinning guest to stop for it
		check.Error(t, r.host.Call("acme.mod", 1), "out of time")
		check.Error(t, r.host.Call("acme.mod", 2), "MaxMemory")
	}
	check.Error(t, errors.New(runs[0]), "files refused", "no socket", "0 variables", "year 2022", "slept")
	check.Equal(t, "the clock and the random numbers of a second run", runs[1], runs[0])
}

func TestOutputOfAFailedFrameIsDropped(t *testing.T) {
	r := newRig(t)
	r.writer("test.health", "test.score")
	e := r.w.Spawn()
	stop := r.health.OnAdd(func(store.Entity, int32) { panic("hook") })
	r.load(command{op: insert, e: e, name: "test.health", data: []byte{2}}, command{op: writeResource, name: "test.score", data: []byte{1}})
	check.Error(t, r.engine.Scheduler().Step(1), "acme.mod.act", "hook")
	stop()
	r.engine.Scheduler().AcceptPartialFrame()
	r.quiet(command{op: counters})
	check.Equal(t, "score", r.score.Get(), 7)
}

func TestABagIsBounded(t *testing.T) {
	r := newRig(t)
	r.limits = wasm.Limits{MaxValue: 100, MaxOutput: 1 << 12}
	r.writer("acme.a", "acme.b")
	e := r.w.Spawn()
	r.frame(command{op: insert, e: e, name: "acme.a", data: make([]byte, 50)}, command{op: insert, e: e, name: "acme.b", data: make([]byte, 33)})
	r.reported(wasm.ErrSkipped, "1 write of acme.b", "MaxValue")
	r.quiet(command{op: insert, e: e, name: "acme.b", data: make([]byte, 32)})

	check.Equal(t, "the host's own write", r.host.SetNovel(e, "host.notes", make([]byte, 3000)), true)
	shrink := command{op: write, e: e, name: "acme.a", data: []byte{1}}
	r.quiet(shrink)
	r.frame(shrink, command{op: remove, e: e, name: "acme.b"})
	r.reported(wasm.ErrLimit, "MaxOutput")
	check.Slice(t, "RemoveNovel", []bool{r.host.RemoveNovel(e, "host.notes"), r.host.RemoveNovel(e, "host.notes")}, true, false)
	check.Slice(t, "what is left", r.quiet(command{op: read, e: e, name: "acme.a"}), "01")
	check.Equal(t, "SetNovel of no entity", r.host.SetNovel(0, "host.notes", nil), false)
}

func TestAModIsNotBlamedForTheHostsValue(t *testing.T) {
	r := newRig(t)
	r.limits.MaxFailures = 1
	r.writer("test.profile")
	e := r.w.Spawn(r.profile.Of(profile{Name: "caf\xe9"}))
	for range 2 {
		r.frame(command{op: read, e: e, name: "test.profile"})
		r.reported(wasm.ErrUnsupported, "the host's value of test.profile", "UTF-8")
	}
}

func TestTheHostFollowsMemoryThatGrows(t *testing.T) {
	for _, trusted := range []bool{false, true} {
		r := newRig(t)
		r.limits.Trusted = trusted
		r.writer("test.score", "test.level")
		lines := r.quiet(command{op: readResource, name: "test.score"}, command{op: grow, e: 100}, command{op: readResource, name: "test.level"})
		check.Slice(t, "answers", lines, "07", "ac02")
	}
}

func TestDeniedGrowthIsForgottenAfterItsCall(t *testing.T) {
	r := newRig(t)
	r.limits.MaxMemory = 1 << 20
	r.writer()
	r.quiet(command{op: grow, e: 16})
	r.frame(command{op: trap})
	r.reported(wasm.ErrTrap)
}

func TestEmptyListsAreAllocatedToo(t *testing.T) {
	r := newRig(t)
	r.writer("test.pos", "test.marked")
	e := r.w.Spawn(r.marked.Of(struct{}{}))
	for _, c := range []command{{op: query, name: "test.pos"}, {op: read, e: e, name: "test.marked"}, {op: entities}} {
		r.quiet(c)
		r.frame(command{op: allocateTrap}, c)
		r.reported(wasm.ErrTrap, "unreachable")
	}
}
