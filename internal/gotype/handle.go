package gotype

import (
	"slices"
	"strings"
)

// The packages whose structs belong to the process or to a world's workings. They
// change by rules of their own, and perhaps on other goroutines.
var (
	processPackages = []string{
		"context", "database", "internal", "io", "log", "net", "os", "reflect", "regexp", "runtime", "sync", "syscall",
		"testing", "time", "unique", "weak",
	}
	swathPackages = []string{"internal", "plugin", "render", "scene", "scheduler", "snapshot", "spatial", "store", "wasm"}
)

// IsHandle reports whether t is a pointer that stands for something, such as a
// file, a time zone or an index, rather than for the data behind it.
func (t *Type) IsHandle() bool { return t.Kind == Pointer && t.Elem.foreign }

func isForeign(pkgPath string) bool {
	packages := processPackages
	if rest, ok := strings.CutPrefix(pkgPath, "github.com/swath-ecs/swath/"); ok {
		pkgPath, packages = rest, swathPackages
	}
	root, _, _ := strings.Cut(pkgPath, "/")
	return slices.Contains(packages, root) && !strings.HasSuffix(pkgPath, "_test")
}
