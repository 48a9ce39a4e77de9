package wasm

import (
	"errors"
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

// A growth is a kind of grow instruction. One that fails gives the mod -1.
type growth uint8

const (
	noGrowth growth = iota
	memoryGrowth
	tableGrowth
)

// blameGrowth makes the failure of a call an ErrLimit if the mod was denied room in it.
func (in *instance) blameGrowth(failure error) error {
	if in.denied == noGrowth || errors.Is(failure, ErrLimit) {
		return failure
	}
	limit := fmt.Errorf("%w: a table cannot grow any further", ErrLimit)
	if in.denied == memoryGrowth {
		limit = fmt.Errorf("%w: it needs more memory than %w, %d bytes, or than it declares", ErrLimit, modlimit.ErrMemory, in.limits.MaxMemory)
	}
	if errors.Is(failure, ErrTrap) || errors.Is(failure, ErrReturned) {
		// These are only how a mod gives up, so they are no second cause.
		failure = errors.New(failure.Error())
	}
	return fmt.Errorf("%w; then: %w", limit, failure)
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
