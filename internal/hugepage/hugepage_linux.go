package hugepage

import (
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// advise spares sweeps and random access most of their TLB misses.
func advise(block []byte) {
	if len(block) < 2*hugePage || hugePagesOff() {
		return
	}
	// Refusal, by an old kernel or one with pages above the runtime's 8 KB,
	// costs speed alone. The second call is for memory that the runtime has used
	// before: it has zeroed that already, in small pages.
	_ = unix.Madvise(block, unix.MADV_HUGEPAGE)
	_ = unix.Madvise(block, unix.MADV_COLLAPSE)
}

// hugePagesOff reports whether the user has ruled huge pages out. The kernel
// does not see to that: the advice above overrides the runtime's, and
// MADV_COLLAPSE ignores the machine's setting.
var hugePagesOff = sync.OnceValue(func() bool {
	machine, _ := os.ReadFile("/sys/kernel/mm/transparent_hugepage/enabled")
	return strings.Contains(string(machine), "[never]") || disablesHugePages(os.Getenv("GODEBUG"))
})

// disablesHugePages reads GODEBUG as the runtime does: the last number counts.
func disablesHugePages(godebug string) (off bool) {
	for setting := range strings.SplitSeq(godebug, ",") {
		if value, ok := strings.CutPrefix(setting, "disablethp="); ok {
			if n, err := strconv.ParseInt(value, 10, 32); err == nil {
				off = n != 0
			}
		}
	}
	return off
}
