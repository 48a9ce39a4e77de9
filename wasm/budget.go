package wasm

import (
	"fmt"
	"time"

	"github.com/swath-ecs/swath/internal/modlimit"
)

// The host's work is counted in bytes moved, of which workSlice take about 100 µs.
const (
	callWork  = 256
	workSlice = 1 << 19
)

// charge keeps a mod from outstaying its time in the host's code, which the
// guard cannot see.
func (in *instance) charge(work int) {
	if work >= workSlice-in.work {
		in.poll()
	} else {
		in.work += work
	}
}

// poll ends a call that is out of time. The clock starts at the first poll, so
// a short call never reads it.
func (in *instance) poll() {
	in.work = 0
	if in.limits.Trusted {
		return
	}
	if now := time.Now(); in.deadline.IsZero() {
		in.deadline = now.Add(in.limits.MaxTime)
	} else if now.After(in.deadline) {
		in.abort(fmt.Errorf("%w: it ran for more than MaxTime, %v", ErrTimeout, in.limits.MaxTime))
	}
}

func (in *instance) exhausted(table bool) {
	if table {
		in.abort(fmt.Errorf("%w: a table cannot grow any further", ErrLimit))
	}
	in.abort(fmt.Errorf("%w: it needs more memory than %w, %d bytes, or than it declares", ErrLimit, modlimit.ErrMemory, in.limits.MaxMemory))
}

// spend counts bytes of output, before anything is allocated for them.
func (in *instance) spend(n int64) {
	if in.out.spent += n; in.out.spent > in.limits.MaxOutput {
		in.overspent()
	}
	in.charge(int(n))
}

func (in *instance) overspent() {
	in.abort(fmt.Errorf("%w: it wrote more than %w, %d bytes", ErrLimit, modlimit.ErrOutput, in.limits.MaxOutput))
}
