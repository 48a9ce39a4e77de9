package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

// writeGo writes the Go files that go with the routines of each architecture.
func writeGo(dir string, routines map[string][]routine) error {
	type entry struct {
		Name    string
		Strides [2][]int
	}
	var entries []entry
	for _, r := range routines["arm64"] {
		if r.LaneSize == 4 {
			entries = append(entries, entry{Name: r.Kernel})
		}
		entries[len(entries)-1].Strides[r.LaneSize/8] = r.Strides
	}
	return errors.Join(
		render(filepath.Join(dir, "run_unsafe_amd64.go"), "run", routines["amd64"]),
		render(filepath.Join(dir, "run_unsafe_arm64.go"), "run", routines["arm64"]),
		render(filepath.Join(dir, "strides_gen.go"), "strides", entries),
		render(filepath.Join(dir, "..", "..", "internal", "isa", "kernels_gen.go"), "kernels", entries),
	)
}

func render[T any](path, name string, data T) error {
	text := bytes.NewBufferString(header)
	if err := templates.ExecuteTemplate(text, name, data); err != nil {
		return err
	}
	source, err := format.Source(text.Bytes())
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return os.WriteFile(path, source, 0o644)
}

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"join": strings.Join,
	"args": func(params []string) string { return strings.Join([]string{"a", "b", "c", "d"}[:len(params)], ", ") },
}).Parse(`
{{define "run"}}` + constraint + `
package asm

import (
	"sync/atomic"
	"unsafe"

	"github.com/swath-ecs/swath/internal/isa"
)

// Run applies routine r to as many of the first n items as make whole groups
// on the current level, and returns how many that was. The pointers are the
// routine's arguments, in order, and must be good for n items. A routine
// stops short of a group in which its plain Go would panic.
func Run(r isa.Routine, n int, a, b, c, d unsafe.Pointer) int {
	if n > maxItems {
		return runLong(r, n, a, b, c, d)
	}
	switch int(atomic.LoadInt32(&isa.Level))*perLevel + int(r.Kernel)*2 + int(r.LaneSize/8) {
	{{- range .}}
	case isa.{{.Level}}*perLevel + int(isa.{{.Kernel}})*2{{if eq .LaneSize 8}} + 1{{end}}:
		if n &^= {{.Group}} - 1; n > 0 {
			{{if .Stops}}return {{end}}{{.Name}}({{args .Params}}, n)
		}
	{{- end}}
	default:
		return 0
	}
	return n
}
{{range .}}
//go:noescape
func {{.Name}}({{join .Params ", "}} unsafe.Pointer, n int){{if .Stops}} int{{end}}
{{end}}{{end}}

{{define "strides"}}//go:build (amd64 || arm64) && !purego && !race

package asm

import "github.com/swath-ecs/swath/internal/isa"

// strides gives the bytes per item of each argument of each kernel, for
// float32 and then float64 lanes.
var strides = [...][2][4]uint8{
{{- range .}}
	isa.{{.Name}}: { {{range .Strides}}{ {{range .}}{{.}}, {{end}} }, {{end}} },
{{- end}}
}
{{end}}

{{define "kernels"}}package isa

// The kernels. A final digit is the size of a row or the period of a vector.
const (
{{- range $i, $k := .}}
	{{.Name}}{{if eq $i 0}} Kernel = iota{{end}}
{{- end}}
)
{{end}}
`))
