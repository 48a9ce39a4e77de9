package wasm

import (
	"cmp"
	"fmt"
	"time"
)

// Limits bound what a mod may cost. A field that is zero has its default.
type Limits struct {
	// MaxBytes bounds the size of the binary. The default is 64 MiB.
	MaxBytes int64

	// MaxMemory bounds the mod's linear memory, from 64 KiB to 2 GiB. The
	// default is 256 MiB. Growth past it gives the mod -1, and a call that
	// then fails is an [ErrLimit].
	MaxMemory int64

	// MaxOutput bounds the bytes that one call queues and prints. A value counts
	// with the memory that it decodes to, and a write as 24 bytes more.
	// The default is 64 MiB, and the most is 1 GiB.
	MaxOutput int64

	// MaxValue bounds what has no fixed size: the encoding of one value with
	// strings, slices, maps or pointers, and all the novel components of one
	// entity, with about 9 bytes more for each. The default is 4 KiB.
	MaxValue int64

	// MaxTime bounds one call, and the mod's initialisation. The default is five seconds.
	MaxTime time.Duration

	// MaxFailures is the number of times in a row that a system may trap or pass
	// a limit before it is suspended. The default is 3.
	MaxFailures int

	// Trusted leaves out the checks that enforce MaxTime. The mod runs at full
	// speed, but an endless loop in it hangs the whole program, garbage
	// collector included. The other limits still hold.
	Trusted bool
}

const (
	pageBytes     = 1 << 16
	memoryCeiling = 2 << 30
	outputCeiling = 1 << 30

	maxManifestBytes = 1 << 20
	maxSystems       = 64
	maxNames         = 256 // in any one list of a manifest
	maxNameBytes     = 255
	maxMessageBytes  = 1 << 10 // of a mod's text in an error
)

func (l Limits) withDefaults() (Limits, error) {
	switch {
	case min(l.MaxBytes, l.MaxMemory, l.MaxOutput, l.MaxValue, int64(l.MaxTime), int64(l.MaxFailures)) < 0:
		return l, fmt.Errorf("wasm: a limit is negative in %+v", l)
	case l.MaxMemory > memoryCeiling, l.MaxMemory > 0 && l.MaxMemory < pageBytes:
		return l, fmt.Errorf("wasm: MaxMemory is %d, but must be from %d to %d", l.MaxMemory, pageBytes, int64(memoryCeiling))
	case l.MaxOutput > outputCeiling:
		return l, fmt.Errorf("wasm: MaxOutput is %d, but the most is %d", l.MaxOutput, outputCeiling)
	}
	l.MaxBytes = cmp.Or(l.MaxBytes, 64<<20)
	l.MaxMemory = cmp.Or(l.MaxMemory, 256<<20)
	l.MaxOutput = cmp.Or(l.MaxOutput, 64<<20)
	l.MaxValue = cmp.Or(l.MaxValue, 4<<10)
	l.MaxTime = cmp.Or(l.MaxTime, 5*time.Second)
	l.MaxFailures = cmp.Or(l.MaxFailures, 3)
	return l, nil
}
