package shadow

import "unsafe"

// Spread adds keys to the set, and copies the value of each to the key's own place in dst.
// A later value of a key replaces an earlier one. It is for keys that are many for the set's limit.
func (s *Set) Spread(dst []byte, keys []uint32, values []byte, size int) {
	// A call to copy takes several times as long as an assignment.
	switch size {
	case 1:
		spread[[1]byte](s.bits, dst, keys, values)
	case 2:
		spread[[2]byte](s.bits, dst, keys, values)
	case 4:
		spread[[4]byte](s.bits, dst, keys, values)
	case 8:
		spread[[8]byte](s.bits, dst, keys, values)
	case 12:
		spread[[12]byte](s.bits, dst, keys, values)
	case 16:
		spread[[16]byte](s.bits, dst, keys, values)
	default:
		for i, key := range keys {
			s.bits.Set(key)
			copy(dst[int(key)*size:], values[i*size:][:size])
		}
	}
	s.findUsed()
}

func spread[T any](marks Bits, dst []byte, keys []uint32, values []byte) {
	to, from := arraysIn[T](dst), arraysIn[T](values)[:len(keys)]
	for i, key := range keys {
		value := from[i]
		marks.Set(key)
		to[key] = value
	}
}

// arraysIn returns memory as values of T. That is an array of bytes, which needs no alignment.
func arraysIn[T any](b []byte) []T {
	var value T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(value)))
}
