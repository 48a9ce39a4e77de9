package gotype

import (
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// The packages whose structs may belong to the process or to a world's workings. Those
// change by rules of their own, and perhaps on other goroutines.
var (
	processPackages = []string{
		"context", "database", "internal", "io", "log", "net", "os", "reflect", "regexp", "runtime", "sync", "syscall",
		"testing", "time", "unique", "weak",
	}
	swathPackages = []string{
		"delta", "graph", "inspect", "internal", "plugin", "record", "render", "scene", "scheduler", "snapshot", "spatial",
		"store", "sweep", "wasm",
	}
)

// IsHandle reports whether t is a pointer that stands for something, such as a
// file, a time zone or an index, rather than for the data behind it.
func (t *Type) IsHandle() bool { return t.handle }

// IsLive reports whether t is a handle to something that is not data throughout,
// such as a file or an index. Nothing looks behind it. Behind any other handle
// is data that never changes, which is read but not copied.
func (t *Type) IsLive() bool { return t.live }

// IsInterned reports whether t is the pointer in a unique.Handle.
func (t *Type) IsInterned() bool { return t.interned }

// classify decides whether the pointer t is a handle. Among those packages' structs,
// only an exported one that is plain data throughout is not, such as a time or a camera.
func (t *Type) classify() {
	t.handle = t.interned
	if target := t.Elem; target.Kind == Struct && isForeign(target.Go.PkgPath()) {
		first, _ := utf8.DecodeRuneInString(target.Go.Name())
		t.live = !isData(target, map[*Type]bool{})
		t.handle = t.interned || t.live || !unicode.IsUpper(first) || target.Go == reflect.TypeFor[time.Location]()
	}
}

func isData(t *Type, seen map[*Type]bool) bool {
	if t == nil || t.Size == 0 || seen[t] {
		return true
	}
	seen[t] = true
	return t.Kind < Interface && isData(t.Key, seen) && isData(t.Elem, seen) &&
		!slices.ContainsFunc(t.Fields, func(f Field) bool { return !isData(f.Type, seen) })
}

func isForeign(pkgPath string) bool {
	packages := processPackages
	if rest, ok := strings.CutPrefix(pkgPath, "github.com/swath-ecs/swath/"); ok {
		pkgPath, packages = rest, swathPackages
	}
	root, _, _ := strings.Cut(pkgPath, "/")
	return slices.Contains(packages, root) && !strings.HasSuffix(pkgPath, "_test")
}
