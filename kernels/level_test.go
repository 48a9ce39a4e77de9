package kernels_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/kernels"
)

var allLevels = []kernels.Level{kernels.Scalar, kernels.AVX2, kernels.AVX512, kernels.NEON}

// reportVariable makes the test binary print its level instead of testing.
const reportVariable = "KERNELS_TEST_REPORT"

func TestMain(m *testing.M) {
	if os.Getenv(reportVariable) != "" {
		fmt.Println(kernels.Current(), kernels.EnvError())
		return
	}
	m.Run()
}

func TestParseLevel(t *testing.T) {
	for i, name := range []string{"scalar", "avx2", "avx512", "neon"} {
		if l, err := kernels.ParseLevel(name); l != allLevels[i] || l.String() != name || err != nil {
			t.Errorf("ParseLevel(%q) = %v, %v", name, l, err)
		}
	}
	if l, err := kernels.ParseLevel("auto"); l != kernels.Best() || err != nil {
		t.Errorf("auto gives %v, %v", l, err)
	}
	if _, err := kernels.ParseLevel("sse"); err == nil || !strings.Contains(err.Error(), "auto, scalar, avx2, avx512, neon") {
		t.Errorf("sse gives error %v", err)
	}
}

func TestUseAcceptsExactlyLevels(t *testing.T) {
	levels := kernels.Levels()
	if levels[0] != kernels.Scalar || levels[len(levels)-1] != kernels.Best() {
		t.Errorf("levels are %v and the best is %v", levels, kernels.Best())
	}
	for _, l := range append([]kernels.Level{-1, 99}, allLevels...) {
		use(t, kernels.Scalar)
		err, want := kernels.Use(l), kernels.Scalar
		if err == nil {
			want = l
		}
		if (err == nil) != slices.Contains(levels, l) || kernels.Current() != want {
			t.Errorf("Use(%v) = %v and leaves %v; levels are %v", l, err, kernels.Current(), levels)
		}
	}
}

func TestCPUListsTheFeaturesInUse(t *testing.T) {
	info := kernels.CPU()
	if info.Cores < 1 || min(info.L1Data, info.L2, info.L3) < 0 {
		t.Errorf("got %+v", info)
	}
	for _, l := range kernels.Levels()[1:] {
		if !strings.Contains(strings.Join(info.Features, " "), l.String()) {
			t.Errorf("%v runs, but the features are %v", l, info.Features)
		}
	}
}

func TestEnvironment(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Skip(err)
	}
	report := func(level, debug string) (string, error) {
		cmd := exec.Command(self)
		cmd.Env = append(os.Environ(), reportVariable+"=1", "SWATH_KERNELS="+level, "GODEBUG="+debug, "GORACE=atexit_sleep_ms=0")
		out, err := cmd.Output()
		return string(out), err
	}
	if _, err := report("", ""); err != nil {
		t.Skip("the test binary cannot start itself, as happens under an emulator:", err)
	}
	if strings.Contains(os.Getenv("GODEBUG"), "cpu.") {
		t.Skip("GODEBUG hides the levels that a child process will find")
	}

	type scenario struct{ level, debug, want string }
	best, absent := kernels.Best().String(), "neon"
	if best == "neon" {
		absent = "avx2"
	}
	scenarios := []scenario{
		{"", "", best + " <nil>"},
		{"auto", "", best + " <nil>"},
		{"scalar", "", "scalar <nil>"},
		{"fast", "", best + ` SWATH_KERNELS: kernels: unknown level "fast"`},
		{absent, "", best + " SWATH_KERNELS: kernels: level " + absent + " is unavailable"},
	}
	if slices.Contains(kernels.Levels(), kernels.AVX2) {
		scenarios = append(scenarios,
			scenario{"", "cpu.avx2=off", "scalar <nil>"},
			scenario{"", "cpu.avx512f=off", "avx2 <nil>"},
			scenario{"avx2", "cpu.avx2=off", "scalar SWATH_KERNELS: kernels: level avx2 is unavailable: avx2 is switched off"})
	}
	for _, s := range scenarios {
		if got, err := report(s.level, s.debug); err != nil || !strings.HasPrefix(got, s.want) {
			t.Errorf("SWATH_KERNELS=%s GODEBUG=%s: got %q, %v, want %q", s.level, s.debug, got, err, s.want)
		}
	}
}
