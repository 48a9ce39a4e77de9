package memory

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"sync"
	"syscall"
)

// installed returns the memory and swap that the machine and the control groups allow.
var installed = sync.OnceValue(func() uint64 {
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) != nil {
		return math.MaxUint64
	}
	return withinGroups(os.DirFS("/"), inBytes(info.Totalram, info.Unit), inBytes(info.Totalswap, info.Unit))
})

func inBytes[N uint32 | uint64](n N, unit uint32) uint64 { return uint64(n) * uint64(unit) }

// The runtime reserves addresses for the heap in arenas, and maps them in chunks.
const (
	arena = 64 << 20
	chunk = 4 << 20
)

// threadStack is what a thread takes in a program that is linked with C.
const threadStack = 8 << 20

// mappable returns the size of the largest heap within "ulimit -v" and "ulimit -d".
func mappable() uint64 {
	space, data := softLimit(syscall.RLIMIT_AS), softLimit(syscall.RLIMIT_DATA)
	if min(space, data) == math.MaxUint64 {
		return math.MaxUint64
	}
	var allPages, dataPages, unused uint64
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &allPages, &unused, &unused, &unused, &unused, &dataPages) // or else they stay zero
	heap := heapBytes("objects", "unused", "free", "released")
	left := func(limit, pages, step uint64) uint64 {
		// Go has reserved about a gigabyte of addresses before main begins.
		mapped := pages * uint64(os.Getpagesize())
		most := heap + (limit-min(limit, mapped))/step*step
		// The heap's bookkeeping grows with it, and threads are yet to start.
		threads := uint64(runtime.GOMAXPROCS(0)+2)*threadStack + step
		return most - most/64 - min(threads, most/4)
	}
	// What the heap has not yet mapped of its last arena is left out, as a margin.
	return min(left(space, allPages, arena), left(data, dataPages, chunk))
}

func softLimit(resource int) uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur
}
