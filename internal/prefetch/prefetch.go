// Package prefetch asks the CPU to start loading memory.
package prefetch

// A Range is a stretch of addresses. It is only a hint: it keeps nothing alive,
// and one that is stale or unmapped does no harm.
type Range struct{ Start, End uintptr }
