// Package memory tells how much memory this process could ever have.
package memory

import (
	"math"
	"sync"
)

// Ceiling returns an upper bound in bytes: the least of the machine's memory
// with its swap, the container's limit and the address space, as far as the
// system makes them known. What is free at the moment does not count.
var Ceiling = sync.OnceValue(func() int64 {
	return int64(min(installed(), math.MaxUint, math.MaxInt64))
})
