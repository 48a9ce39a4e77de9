//go:build (amd64 || arm64) && !purego

package prefetch

// Ranges prefetches the cache lines of each range, and one of an empty range.
//
//go:noescape
func Ranges(ranges []Range)

// Lines prefetches the cache line of each address, which is a hint as a [Range] is.
//
//go:noescape
func Lines(addresses []uintptr)
