package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/emit"
	"github.com/swath-ecs/swath/swathgen/internal/front"
)

// folders expands each pattern to those of its packages that mention a kernel or have output.
func folders(args []string) (dirs []string, err error) {
	if len(args) == 0 {
		return []string{"."}, nil
	}
	for _, arg := range args {
		if !strings.Contains(arg, "...") {
			dirs = append(dirs, arg)
			continue
		}
		list := exec.Command("go", "list", "-e", "-f", "{{.Dir}}", arg)
		list.Stderr = os.Stderr
		out, err := list.Output()
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", arg, err)
		}
		for line := range strings.Lines(string(out)) {
			if dir := strings.TrimSpace(line); mentionsKernels(dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs, nil
}

func mentionsKernels(dir string) bool {
	names, _ := fs.Glob(os.DirFS(dir), "*.go")
	return slices.ContainsFunc(names, func(name string) bool {
		text, err := os.ReadFile(filepath.Join(dir, name))
		return err != nil || bytes.Contains(text, []byte("swath:")) || bytes.Contains(text, []byte(front.Header))
	})
}

// A change gives a file new text, or removes it if there is none.
type change struct{ path, text string }

// changesIn returns what it takes to bring a folder's output up to date.
func changesIn(dir string, files []emit.File) (changes []change, err error) {
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		// Git may have changed the line endings.
		old := strings.ReplaceAll(string(data), "\r\n", "\n")
		if old != "" && !strings.Contains(old, front.Header) {
			return nil, fmt.Errorf("%s was not written by swathgen; rename or remove it", path)
		}
		if old != file.Text {
			changes = append(changes, change{path, file.Text})
		}
	}
	return changes, nil
}

// apply writes all the new text aside first, so that a full disk changes nothing.
func apply(changes []change) error {
	aside := func(c change) string { return c.path + ".new" }
	for _, c := range changes {
		defer os.Remove(aside(c))
		if err := os.WriteFile(aside(c), []byte(c.text), 0o666); err != nil {
			return err
		}
	}
	var problems []error
	for _, c := range changes {
		if c.text == "" {
			problems = append(problems, os.Remove(c.path))
		} else {
			problems = append(problems, os.Rename(aside(c), c.path))
		}
	}
	return errors.Join(problems...)
}
