package wasm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// An instance is a mod's code with a memory of its own. After a trap it is in
// no state that can be trusted, and is replaced.
type instance struct {
	limits             Limits
	module             api.Module
	memory             api.Memory
	bytes              []byte       // all of the memory, or nil if it may have moved
	run, post, realloc api.Function // post and realloc may be nil
	handles            uint32       // issued so far
	allocatesEmpty     bool         // realloc is called for empty lists too

	// The call in progress.
	system    *system
	out       *outbox
	handle    uint32      // zero while there is none to use
	function  *bundleFunc // the one last entered
	fault     error       // why the host ended the call
	blameless bool        // it was no fault of the mod
	deadline  time.Time
	work      int    // that the host has done since it last read the clock
	denied    growth // the last that failed
	nested    int    // calls on the engine's stack; see unwinder

	stack, reallocStack [4]uint64
	scratch, found      []byte
	selected            selection
}

// An instance is the context of its calls, which is how imports find it.

func (*instance) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*instance) Done() <-chan struct{}       { return nil }
func (*instance) Err() error                  { return nil }
func (*instance) Value(any) any               { return nil }

// A crash is a failure that costs the instance.
type crash struct {
	error
	stack     string
	blameless bool
}

// instantiate starts the mod. What it prints meanwhile goes to out.
func (m *Mod) instantiate(out *outbox) (*instance, *crash) {
	in := &instance{limits: m.limits, out: out}
	// By default wazero gives no files, sockets, arguments or environment, and
	// the same random bytes in every run.
	output, clock := printer{in, len(m.manifest.ID + ": ")}, new(fakeClock)
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions().WithStdout(output).WithStderr(output).
		WithNanotime(clock.read, 1).WithWalltime(clock.readWall, 1).WithNanosleep(clock.sleep)
	var err error
	if in.module, err = m.runtime.InstantiateModule(in, m.code, config); err == nil {
		in.memory = in.module.Memory()
		in.run, in.post, in.realloc = runExport.in(in.module), postExport.in(in.module), reallocExport.in(in.module)
		// The canonical ABI allocates even empty lists. Package guest has no use for
		// that, and its first release would hold on to a buffer for each.
		in.allocatesEmpty = in.realloc != nil && !m.goSDK
		if initialize := initExport.in(in.module); initialize != nil {
			err = initialize.CallWithStack(in, nil)
		}
	}
	if err != nil {
		c := in.crashed(err)
		c.error = fmt.Errorf("initialising: %w", c.error)
		// A mod has no other way to say why.
		if said, _, _ := bytes.Cut(out.printed, []byte("\n")); len(said) > 0 {
			c.error = fmt.Errorf("%w, after printing: %s", c.error, excerpt(said))
		}
		return nil, c
	}
	return in, nil
}

func (in *instance) close() {
	if in != nil && in.module != nil {
		_ = in.module.Close(context.Background()) // it has no files that could fail to close
	}
}

// crashed closes the instance and explains an error of wazero's.
func (in *instance) crashed(err error) *crash {
	in.close()
	// wazero gives the stack only as text.
	cause, stack, _ := strings.Cut(err.Error(), "\nwasm stack trace:\n")
	c := &crash{error: in.fault, blameless: in.blameless}
	if c.error == nil {
		c.error = fmt.Errorf("%w: %s", ErrTrap, excerpt(strings.TrimPrefix(cause, "wasm error: ")))
	}
	if !c.blameless {
		c.error = in.blameGrowth(c.error)
	}
	for line := range strings.Lines(stack) {
		c.stack += excerpt(strings.TrimSpace(line)) + "\n"
	}
	return c
}

// call runs a system, whose writes gather in its outbox. It returns the mod's
// crash or its error result.
func (in *instance) call(s *system) (*crash, error) {
	in.handles = in.handles%math.MaxInt32 + 1
	in.system, in.out, in.handle, in.deadline = s, &s.out, in.handles, time.Time{}
	in.denied = noGrowth
	in.stack[0], in.stack[1] = uint64(s.id), uint64(in.handle)
	if err := in.run.CallWithStack(in, in.stack[:]); err != nil {
		return in.crashed(err), nil
	}
	result := uint32(in.stack[0])
	var returned, err error
	if in.handle != 0 || !in.holds(result, resultBytes, 4) || in.bytes[result] != 0 {
		if returned, err = in.readResult(result); err != nil {
			in.fault = &BundleError{"run-system", err}
			return in.crashed(err), nil
		}
	}
	if in.post != nil {
		in.stack[0] = uint64(result)
		if err := in.post.CallWithStack(in, in.stack[:]); err != nil {
			return in.crashed(err), nil
		}
	}
	if returned != nil && in.denied != noGrowth {
		in.fault = returned
		return in.crashed(returned), nil
	}
	return nil, returned
}

const resultBytes = 12

// readResult decodes a result<_, string>.
func (in *instance) readResult(address uint32) (returned, err error) {
	if in.handle != 0 {
		return nil, errors.New("it returned without dropping its handle")
	}
	result, err := in.view(address, resultBytes, 4)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the result: %w", err)
	case result[0] == 0:
		return nil, nil
	case result[0] != 1:
		return nil, fmt.Errorf("the result's tag is %d, neither ok nor error", result[0])
	}
	text, err := in.view(le.Uint32(result[4:]), uint64(le.Uint32(result[8:])), 1)
	if err != nil {
		return nil, fmt.Errorf("the error's text: %w", err)
	}
	return fmt.Errorf("%w: %s", ErrReturned, excerpt(text)), nil
}

// abort ends the call in progress, from inside an import.
func (in *instance) abort(err error) {
	in.fault = cmp.Or(in.fault, err)
	panic(err)
}

// spoil is abort for a fault of the host's, which does not count against the mod.
func (in *instance) spoil(err error) {
	in.blameless = true
	in.abort(err)
}

// breach is abort for a mod that breaks the contract.
func (in *instance) breach(err error) { in.abort(&BundleError{in.function.short(), err}) }

func (in *instance) refuse(handle uint32) {
	in.breach(fmt.Errorf("handle %d is dead: one serves in run-system, until it is dropped, and not in cabi_realloc", handle))
}

func (in *instance) drop([]uint64) { in.handle = 0 }
