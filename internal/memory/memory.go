// Package memory tells how much memory this process could ever have.
package memory

import (
	"math"
	"runtime"
	"runtime/metrics"
)

// Ceiling returns an upper bound on the heap in bytes: the least of the
// machine's memory with its swap, the limits of the process and of its control
// groups, and the address space, as far as the system makes them known. What is
// free at the moment does not count.
func Ceiling() int64 {
	// Zero would read as no limit.
	return int64(max(min(installed(), mappable(), math.MaxUint, math.MaxInt64), 1))
}

// Room returns how many more bytes can be allocated, used or not, within the
// limits of the process. It collects the garbage before it answers with less
// than need.
func Room(need float64) float64 {
	room := func() float64 {
		return max(float64(mappable())-float64(heapBytes("objects")), 0)
	}
	if r := room(); r >= need {
		return r
	}
	runtime.GC()
	return room()
}

// heapBytes adds up classes of the runtime's heap.
func heapBytes(classes ...string) (sum uint64) {
	for _, class := range classes {
		sample := []metrics.Sample{{Name: "/memory/classes/heap/" + class + ":bytes"}}
		metrics.Read(sample)
		sum += sample[0].Value.Uint64()
	}
	return sum
}

// Usable returns how many bytes of large arrays can be allocated without ending the process.
// Unlike [Room] it leaves out the free parts of the heap, since no one of them need be large enough.
func Usable() float64 {
	// Any heap has a hole of this size, or can grow by it.
	const small = 1 << 20
	unmapped := float64(mappable()) - float64(heapBytes("objects", "unused", "free", "released"))
	return min(max(unmapped, small), float64(Ceiling()), math.MaxInt)
}
