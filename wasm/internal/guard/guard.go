// Package guard prepares an untrusted WebAssembly binary for wazero.
//
// [Unwrap] takes the core module out of a component. [Rewrite] then closes
// the gaps in wazero's own limits: it refuses modules that would be costly to
// decode or compile, caps memory and tables, and makes guest code call the
// host at short intervals, so that a deadline can stop it and the garbage
// collector can stop the world. It can also make NaNs the same on every machine.
//
// Rewrite checks structure and indices, not operand types, which it leaves to
// wazero: an invalid module stays invalid. An error names the section or
// function, and the offset at which reading stopped, just past the fault. Both
// functions are safe for concurrent use and leave their input unchanged.
package guard

import "errors"

// Every rewritten module imports two functions from Module. To stop the
// guest, either may panic.
const (
	Module = "swath:guard"

	// Poll, of type () -> (), is called by metered code after about a million
	// simple instructions, counted across calls. Time spent in other imports
	// is not measured, and one bulk instruction is never interrupted. Metered or
	// not, code also calls it after every memory.grow and table.grow.
	Poll = "poll"

	// Exhausted, of type (i32) -> (), is called with 0 when memory.grow fails
	// and with 1 when table.grow does. If it returns, the guest sees -1.
	Exhausted = "exhausted"
)

var (
	// ErrLimit is wrapped by errors about a module that is too large.
	ErrLimit = errors.New("over a limit")
	// ErrUnsupported is wrapped by errors about a feature that cannot run here.
	ErrUnsupported = errors.New("unsupported")
)

// Options are the settings of [Rewrite].
type Options struct {
	// Meter makes guest code call [Poll].
	Meter bool
	// MatchNaNs gives every NaN that arithmetic makes the bits that it has in
	// wazero's code for amd64.
	MatchNaNs bool
	// MaxPages caps memory, in pages of 64 KiB. Zero means the format's 4 GiB.
	MaxPages uint32
	// Rename maps the name of each of the guest's imports. Nil keeps them.
	Rename func(module, name string) (string, string)
}
