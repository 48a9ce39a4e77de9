package memory

import (
	"math"
	"os"
	"strconv"
	"strings"
	"syscall"
)

func installed() uint64 {
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) != nil {
		return math.MaxUint64
	}
	ram := inBytes(info.Totalram, info.Unit)
	// A container sees its own control group at the root, in version 2 or 1.
	for _, path := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(path)
		if limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
			ram = min(ram, limit)
		}
	}
	return ram + inBytes(info.Totalswap, info.Unit)
}

func inBytes[N uint32 | uint64](n N, unit uint32) uint64 { return uint64(n) * uint64(unit) }
