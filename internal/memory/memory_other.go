//go:build !linux

package memory

import "math"

// Other systems grow their swap on demand, so what is installed bounds nothing.
func installed() uint64 { return math.MaxUint64 }

func mappable() uint64 { return math.MaxUint64 }
