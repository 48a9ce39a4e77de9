package ordered

import (
	"math/bits"
	"unsafe"
)

// Bytes returns the memory that the pairs use, and that is reserved for them.
func (s *Set[K]) Bytes() (used, reserved int64) {
	size := int64(unsafe.Sizeof(pair[K]{}))
	return int64(s.len) * size, int64(len(s.chunks)+len(s.spare)) * chunkSize * size
}

// Bytes is [Set.Bytes]. A Go map does not tell its size, so its share is an
// estimate: a power of two of entries, at most seven eighths full, with a byte more for each.
func (m *Map[K]) Bytes() (used, reserved int64) {
	used, reserved = m.shared.Bytes()
	if n := len(m.buckets); n > 0 {
		size := int64(unsafe.Sizeof(struct {
			key K
			bucket
		}{}))
		used, reserved = used+int64(n)*size, reserved+(size+1)<<bits.Len(uint(n+n/7))
	}
	return used, reserved
}
