//go:build (amd64 || arm64) && !purego

package prefetch

// Ranges prefetches the cache lines of each range, and one of an empty range.
//
//go:noescape
func Ranges(ranges []Range)
