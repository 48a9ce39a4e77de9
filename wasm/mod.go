package wasm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/swath-ecs/swath/wasm/internal/guard"
)

// A Mod is a checked and compiled mod with its manifest and limits. It holds no
// state and needs no closing.
type Mod struct {
	manifest Manifest
	limits   Limits
	runtime  wazero.Runtime
	code     wazero.CompiledModule
	goSDK    bool // it is built with package guest
}

// goSDKPrefix starts the names of package guest's functions, which even a stripped binary has.
const goSDKPrefix = "github.com/swath-ecs/swath/wasm/guest."

// OpenFile is [Compile] for the binary at path and the manifest beside it, which
// has the extension ".json".
func OpenFile(path string, limits Limits) (*Mod, error) {
	limits, err := limits.withDefaults()
	if err != nil {
		return nil, err
	}
	manifestPath := strings.TrimSuffix(path, filepath.Ext(path)) + ".json"
	if strings.EqualFold(manifestPath, path) {
		return nil, fmt.Errorf("wasm: %s is a manifest; name the binary beside it", path)
	}
	binary, err := readUpTo(path, limits.MaxBytes)
	if err != nil {
		return nil, fmt.Errorf("wasm: %w", err)
	}
	manifest, err := readUpTo(manifestPath, maxManifestBytes)
	if err != nil {
		return nil, fmt.Errorf("wasm: %s needs a manifest beside it: %w", path, err)
	}
	return compile(manifestPath, manifest, path, binary, limits)
}

// readUpTo reads one byte more than the limit at most, which is enough to refuse the file.
func readUpTo(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, max(limit, limit+1)))
}

// Compile checks a mod and compiles it to machine code, without running any of
// it. The manifest is JSON. The binary is a core module, or a component that
// wraps one. Compile keeps neither.
func Compile(manifest, binary []byte, limits Limits) (*Mod, error) {
	limits, err := limits.withDefaults()
	if err != nil {
		return nil, err
	}
	return compile("manifest", manifest, "binary", binary, limits)
}

func compile(manifestName string, manifest []byte, binaryName string, binary []byte, limits Limits) (m *Mod, err error) {
	m = &Mod{limits: limits}
	if m.manifest, err = parseManifest(manifestName, manifest); err != nil {
		return nil, err
	}
	if err := checkIDs(m.typeNames()); err != nil {
		return nil, fmt.Errorf("wasm: %s: %w", manifestName, err)
	}
	if err := m.compile(binary); err != nil {
		return nil, fmt.Errorf("wasm: %s: %w", binaryName, err)
	}
	return m, nil
}

// Manifest returns a copy of the mod's manifest.
func (m *Mod) Manifest() Manifest { return m.manifest.clone() }

func (m *Mod) typeNames() (names []string) {
	for _, s := range m.manifest.Systems {
		names = append(names, s.types()...)
	}
	return names
}

func (m *Mod) compile(binary []byte) (err error) {
	if int64(len(binary)) > m.limits.MaxBytes {
		return fmt.Errorf("%w: it has more than MaxBytes, %d bytes", ErrLimit, m.limits.MaxBytes)
	}
	if binary, err = guard.Unwrap(binary, runExport.isNamed); err != nil {
		return err
	}
	m.goSDK = bytes.Contains(binary, []byte(goSDKPrefix))
	binary, err = guard.Rewrite(binary, guard.Options{
		Meter: !m.limits.Trusted, MatchNaNs: !nativeNaNs(),
		MaxPages: uint32(m.limits.MaxMemory / pageBytes), Rename: firstSpelling,
	})
	if err != nil {
		return err
	}
	// wazero's compiler panics at some of what its validator lets through.
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("cannot be compiled: %s", excerpt(fmt.Sprint(p)))
		}
	}()
	// Finalizers free the machine code of a runtime that nothing refers to.
	ctx := context.Background()
	m.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2))
	if err := defineImports(ctx, m.runtime); err != nil {
		return err
	}
	if m.code, err = m.runtime.CompileModule(compileContext(ctx), binary); err != nil {
		return fmt.Errorf("invalid WebAssembly: %s", excerpt(err.Error()))
	}
	if err := m.checkImports(); err != nil {
		return err
	}
	return m.checkExports()
}

func (m *Mod) checkImports() error {
	for _, f := range m.code.ImportedFunctions() {
		module, name, _ := f.Import()
		host := m.runtime.Module(module)
		if host == nil {
			return fmt.Errorf("%w: it imports %s from %s, but a mod can import only from %s, %s and %s",
				ErrUnsupported, excerpt(name), excerpt(module), bundleModule, columnsModule, wasiModule)
		}
		want := host.ExportedFunctionDefinitions()[name]
		if want == nil {
			return fmt.Errorf("%w: it imports %s, which %s does not have", ErrUnsupported, excerpt(name), module)
		}
		if err := checkSignature(name, f, want.ParamTypes(), want.ResultTypes()); err != nil {
			return err
		}
	}
	return nil
}

func (m *Mod) checkExports() error {
	exports := m.code.ExportedFunctions()
	has := func(e export) bool { return exports[e.first] != nil || exports[e.second] != nil }
	for _, e := range []export{runExport, postExport, reallocExport, initExport} {
		for _, name := range []string{e.first, e.second} {
			if f := exports[name]; f != nil {
				if err := checkSignature(name, f, e.params.types(), e.results.types()); err != nil {
					return err
				}
			}
		}
	}
	switch {
	case len(m.manifest.Systems) == 0:
		return nil
	case !has(runExport):
		return fmt.Errorf("its manifest declares systems, but it does not export %s", runExport.first)
	case len(m.code.ExportedMemories()) == 0:
		return errors.New("it exports no memory")
	case exports["_start"] != nil && !has(initExport):
		return errors.New("it is a command, which ends when its main function does; " +
			"build it as a reactor, in Go with -buildmode=c-shared")
	}
	return nil
}

func checkSignature(name string, f api.FunctionDefinition, params, results []api.ValueType) error {
	if slices.Equal(f.ParamTypes(), params) && slices.Equal(f.ResultTypes(), results) {
		return nil
	}
	return fmt.Errorf("%s has the type %s → %s, but should have %s → %s",
		name, typeList(f.ParamTypes()), typeList(f.ResultTypes()), typeList(params), typeList(results))
}

func typeList(types []api.ValueType) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = api.ValueTypeName(t)
	}
	return "(" + strings.Join(names, ", ") + ")"
}
