//go:build (amd64 || arm64) && !purego

package prefetch

// Ranges prefetches the cache lines of each range, and one of an empty range.
//
//go:noescape
func Ranges(ranges []Range)

// Lines prefetches the first and the last cache line of the values at some addresses, which are hints as a [Range] is.
//
//go:noescape
func Lines(addresses []uintptr, size uintptr)
