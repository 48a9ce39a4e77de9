//go:build !(amd64 || arm64) || purego

package prefetch

// Ranges does nothing on this platform.
func Ranges([]Range) {}

// Lines does nothing on this platform.
func Lines([]uintptr, uintptr) {}
