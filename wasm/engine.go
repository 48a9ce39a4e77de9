package wasm

import (
	"context"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// nativeNaNs reports whether wazero compiles for amd64 here. That code's NaNs are
// the ones that the guard gives a mod on other hosts. wazero does not say when it
// falls back on its interpreter, so this tries an instruction on which they differ.
var nativeNaNs = sync.OnceValue(func() bool {
	if runtime.GOARCH != "amd64" {
		return false
	}
	ctx := context.Background()
	r := wazero.NewRuntime(ctx)
	defer r.Close(ctx)
	probe, err := r.Instantiate(ctx, []byte(minProbe))
	if err != nil {
		return false
	}
	const positiveNaN, defaultNaN = 0x7fc00001, 0xffc00000
	got, err := probe.ExportedFunction("min").Call(ctx, positiveNaN)
	return err == nil && uint32(got[0]) == defaultNaN
})

// minProbe is a module that exports min, of type (i32) -> i32.
const minProbe = "\x00asm\x01\x00\x00\x00\x01\x06\x01\x60\x01\x7f\x01\x7f\x03\x02\x01\x00\x07\x07\x01\x03min\x00\x00" +
	"\x0a\x12\x01\x10\x00" +
	"\x20\x00\xfd\x11\x20\x00\xfd\x11" + // the argument in every lane, twice
	"\xfd\xe8\x01\xfd\x1b\x00\x0b" // the first lane of f32x4.min

// compileContext returns the context in which to compile a mod.
func compileContext(ctx context.Context) context.Context {
	if runtime.GOARCH != "wasm" {
		return ctx
	}
	return experimental.WithFunctionListenerFactory(ctx, unwinder{})
}

// An unwinder lets a mod recurse when the host is itself WebAssembly. There each
// call in the mod nests on the stack of the host's engine, which overflows, and
// ends the program, before wazero's limit is reached. Go empties that stack
// whenever a goroutine yields.
type unwinder struct{}

const maxNestedCalls = 64

func (u unwinder) NewFunctionListener(api.FunctionDefinition) experimental.FunctionListener { return u }

func (unwinder) Before(ctx context.Context, _ api.Module, _ api.FunctionDefinition, _ []uint64, _ experimental.StackIterator) {
	in := ctx.(*instance)
	if in.nested++; in.nested == maxNestedCalls {
		in.nested = 0
		runtime.Gosched()
	}
}

func (unwinder) After(ctx context.Context, _ api.Module, _ api.FunctionDefinition, _ []uint64) {
	in := ctx.(*instance)
	in.nested = max(in.nested-1, 0)
}

func (unwinder) Abort(context.Context, api.Module, api.FunctionDefinition, error) {}
