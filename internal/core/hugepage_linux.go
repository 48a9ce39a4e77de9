package core

import "golang.org/x/sys/unix"

const hugePage = 2 << 20

// adviseHugePages spares sweeps and random access most of their TLB misses.
func adviseHugePages(block []byte) {
	// Only whole pages of the kernel's size can be advised, and the runtime
	// aligns large blocks to 8 KB. Refusal costs speed alone.
	if len(block) >= 2*hugePage {
		_ = unix.Madvise(block, unix.MADV_HUGEPAGE)
	}
}
