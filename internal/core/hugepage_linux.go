package core

import "golang.org/x/sys/unix"

const hugePage = 2 << 20

// adviseHugePages spares sweeps and random access most of their TLB misses.
func adviseHugePages(block []byte) {
	if len(block) < 2*hugePage {
		return
	}
	// Refusal, by an old kernel or one with pages above the runtime's 8 KB,
	// costs speed alone. The second call is for memory that the runtime has used
	// before: it has zeroed that already, in small pages.
	_ = unix.Madvise(block, unix.MADV_HUGEPAGE)
	_ = unix.Madvise(block, unix.MADV_COLLAPSE)
}
