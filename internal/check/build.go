package check

import (
	"runtime/debug"
	"slices"
	"testing"
)

// Instrumented reports whether the build has flags, such as -race, that make
// code slower and may move values to the heap.
func Instrumented() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-race" || s.Key == "-gcflags" && s.Value != "all=-dwarf=false"
	})
}

// Million returns the size for a test of scale, which is less where a million
// would take too long.
func Million() int {
	if testing.Short() || Instrumented() {
		return 20_000
	}
	return 1_000_000
}
