package shadow

import (
	"bytes"
	"encoding/binary"
	"unsafe"
)

// differingValues returns a bit for each value of that size which differs between a and b. They hold from 1 to 64.
//
// A small value is compared without a branch, by its first word and its last. Those may overlap, and lie within the value.
func differingValues(a, b []byte, size int) (mask uint64) {
	b = b[:len(a)]
	p, q := unsafe.Pointer(unsafe.SliceData(a)), unsafe.Pointer(unsafe.SliceData(b))
	at := len(a) - size // of the last value, whose bit is shifted furthest
	switch {
	case size == 1:
		for ; at >= 0; at-- {
			mask = shiftIn(mask, uint64(a[at]^b[at]))
		}
	case size < 4:
		for ; at >= 0; at -= size {
			mask = shiftIn(mask, xor16(p, q, at)|xor16(p, q, at+size-2))
		}
	case size < 8:
		for ; at >= 0; at -= size {
			mask = shiftIn(mask, xor32(p, q, at)|xor32(p, q, at+size-4))
		}
	case size == 8:
		for ; at >= 0; at -= size {
			mask = shiftIn(mask, xor64(p, q, at))
		}
	case size <= 16:
		for ; at >= 0; at -= size {
			mask = shiftIn(mask, xor64(p, q, at)|xor64(p, q, at+size-8))
		}
	default:
		for ; at >= 0; at -= size {
			mask <<= 1
			if !bytes.Equal(a[at:at+size], b[at:at+size]) {
				mask |= 1
			}
		}
	}
	return mask
}

// shiftIn shifts a mask up, and sets its lowest bit unless x is zero.
func shiftIn(mask, x uint64) uint64 { return 2*mask + (x|-x)>>63 }

func xor16(p, q unsafe.Pointer, at int) uint64 {
	a, b := (*[2]byte)(unsafe.Add(p, at)), (*[2]byte)(unsafe.Add(q, at))
	return uint64(binary.LittleEndian.Uint16(a[:]) ^ binary.LittleEndian.Uint16(b[:]))
}

func xor32(p, q unsafe.Pointer, at int) uint64 {
	a, b := (*[4]byte)(unsafe.Add(p, at)), (*[4]byte)(unsafe.Add(q, at))
	return uint64(binary.LittleEndian.Uint32(a[:]) ^ binary.LittleEndian.Uint32(b[:]))
}

func xor64(p, q unsafe.Pointer, at int) uint64 {
	a, b := (*[8]byte)(unsafe.Add(p, at)), (*[8]byte)(unsafe.Add(q, at))
	return binary.LittleEndian.Uint64(a[:]) ^ binary.LittleEndian.Uint64(b[:])
}
