package wasm

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/swath-ecs/swath/wasm/internal/guard"
)

// The modules that a mod may import from, in the first spelling.
const (
	bundleModule  = "manifold:ecs/resource-bundle@0.2.0"
	columnsModule = "swath:ecs/columns@0.1.0"
	wasiModule    = wasi_snapshot_preview1.ModuleName

	methodPrefix = "[method]resource-bundle-handle."
	dropName     = "[resource-drop]resource-bundle-handle"
)

// The exports, in both spellings.
var (
	runExport     = export{"manifold:ecs/plugin-systems@0.2.0#run-system", "cm32p2|manifold:ecs/plugin-systems@0.2|run-system", "ii", "i"}
	postExport    = export{"cabi_post_" + runExport.first, runExport.second + "_post", "i", ""}
	reallocExport = export{"cabi_realloc", "cm32p2_realloc", "iiii", "i"}
	initExport    = export{"_initialize", "cm32p2_initialize", "", ""}
)

type export struct {
	first, second   string
	params, results signature
}

func (e export) isNamed(name string) bool { return name == e.first || name == e.second }

// in returns the function, or nil if the module lacks it.
func (e export) in(m api.Module) api.Function {
	if f := m.ExportedFunction(e.first); f != nil {
		return f
	}
	return m.ExportedFunction(e.second)
}

// A signature has an i for each i32 and an I for each i64.
type signature string

func (s signature) types() []api.ValueType {
	types := make([]api.ValueType, len(s))
	for i := range s {
		types[i] = api.ValueTypeI32
		if s[i] == 'I' {
			types[i] = api.ValueTypeI64
		}
	}
	return types
}

// A bundleFunc is an import whose first parameter is the handle. It gets the others.
type bundleFunc struct {
	module, name string
	params       signature
	call         func(in *instance, args []uint64)
}

func (f *bundleFunc) short() string { return strings.TrimPrefix(f.name, methodPrefix) }

// Call makes it an api.GoFunction, the cheapest kind for wazero to call.
func (f *bundleFunc) Call(ctx context.Context, args []uint64) {
	in := ctx.(*instance)
	in.function = f
	if handle := uint32(args[0]); handle != in.handle || handle == 0 {
		in.refuse(handle)
	}
	in.charge(callWork)
	f.call(in, args[1:])
}

var bundleFuncs = []bundleFunc{
	{bundleModule, methodPrefix + "read-resource", "iIi", (*instance).readResource},
	{bundleModule, methodPrefix + "write-resource", "iIii", (*instance).writeResource},
	{bundleModule, methodPrefix + "query-entities", "iIi", (*instance).queryEntities},
	{bundleModule, methodPrefix + "read-entity-component", "iIIi", (*instance).readComponent},
	{bundleModule, methodPrefix + "write-entity-component", "iIIii", (*instance).writeComponent},
	{bundleModule, methodPrefix + "insert-entity-component", "iIIii", (*instance).insertComponent},
	{bundleModule, methodPrefix + "remove-entity-component", "iII", (*instance).removeComponent},
	{bundleModule, dropName, "i", (*instance).drop},
	{columnsModule, "entities", "iiii", (*instance).columnEntities},
	{columnsModule, "read-column", "iiiIi", (*instance).readColumn},
	{columnsModule, "write-column", "iiiIii", (*instance).writeColumn},
}

// duplicateSuffix is what wrapping as a component appends to a repeated import.
var duplicateSuffix = regexp.MustCompile(` \[v\d+\]$`)

// firstSpelling gives every import the one name under which the host has it.
func firstSpelling(module, name string) (string, string) {
	name = duplicateSuffix.ReplaceAllString(name, "")
	switch module {
	case "cm32p2|manifold:ecs/resource-bundle@0.2":
		if module = bundleModule; name == "resource-bundle-handle_drop" {
			name = dropName
		}
	case "cm32p2|swath:ecs/columns@0.1":
		module = columnsModule
	}
	return module, name
}

// defineImports gives a runtime all that a mod may import. The context of every
// call into a mod is its instance.
func defineImports(ctx context.Context, r wazero.Runtime) error {
	builders := make(map[string]wazero.HostModuleBuilder)
	function := func(module string) wazero.HostFunctionBuilder {
		if builders[module] == nil {
			builders[module] = r.NewHostModuleBuilder(module)
		}
		return builders[module].NewFunctionBuilder()
	}
	define := func(module, name string, params, results []api.ValueType, f api.GoModuleFunc) {
		function(module).WithGoModuleFunction(f, params, results).Export(name)
	}
	for _, f := range bundleFuncs {
		function(f.module).WithGoFunction(&f, f.params.types(), nil).Export(f.name)
	}
	define(guard.Module, guard.Poll, nil, nil, func(ctx context.Context, _ api.Module, _ []uint64) {
		in := ctx.(*instance)
		in.bytes = nil // the guard also polls whenever memory has grown, which may move it
		in.poll()
	})
	define(guard.Module, guard.Exhausted, signature("i").types(), nil, func(ctx context.Context, _ api.Module, args []uint64) {
		in := ctx.(*instance)
		in.denied = memoryGrowth
		if uint32(args[0]) == 1 {
			in.denied = tableGrowth
		}
	})

	// One call of WASI can work through all of a mod's memory, so each checks the time.
	plain := r.NewHostModuleBuilder(wasiModule)
	wasi_snapshot_preview1.NewFunctionExporter().ExportFunctions(plain)
	wasi, err := plain.Compile(ctx)
	if err != nil {
		return fmt.Errorf("compiling WASI: %w", err)
	}
	for name, def := range wasi.ExportedFunctions() {
		f := def.GoFunction().(api.GoModuleFunction)
		define(wasiModule, name, def.ParamTypes(), def.ResultTypes(), func(ctx context.Context, m api.Module, args []uint64) {
			ctx.(*instance).poll()
			f.Call(ctx, m, args)
		})
	}
	// The runtime tells compiled host modules apart by an address that may be reused.
	if err := wasi.Close(ctx); err != nil {
		return fmt.Errorf("compiling WASI: %w", err)
	}
	for module, b := range builders {
		if _, err := b.Instantiate(ctx); err != nil {
			return fmt.Errorf("defining %s: %w", module, err)
		}
	}
	return nil
}
