package scene

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/scene/internal/csvtext"
)

// A Format is a kind of file that holds a scene.
type Format string

// The formats.
const (
	JSON     Format = "json"
	CSV      Format = "csv"
	Snapshot Format = "swath"
)

// FormatOf returns the format that a scene saved to path has, by its extension
// in any case. Its error is [ErrFormat].
func FormatOf(path string) (Format, error) {
	f := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if f != JSON && f != CSV && f != Snapshot {
		return "", &Error{File: path, Err: fmt.Errorf("%w %q; expected .json, .csv or .swath", ErrFormat, filepath.Ext(path))}
	}
	return f, nil
}

func (f Format) noun() string {
	return map[Format]string{JSON: "JSON", CSV: "a CSV table", Snapshot: "a snapshot"}[f]
}

// sniffBytes is how much of a file's beginning is looked at for its format.
const sniffBytes = 16 << 10

// sniff returns the format that data begins like, or "" if none.
func sniff(data []byte) Format {
	data = data[:min(len(data), sniffBytes)]
	if isSnapshot(data) {
		return Snapshot
	}
	// Byte order marks and zero bytes are passed over, for UTF-16.
	text := slices.DeleteFunc(slices.Clone(data), func(c byte) bool { return c == 0 || c >= 0x80 })
	bare := bytes.Join(bytes.Fields(text), nil)
	for _, prefix := range []string{`{"`, "{}", "[{"} {
		if bytes.HasPrefix(bare, []byte(prefix)) {
			return JSON
		}
	}
	if bytes.ContainsAny(bare[:min(len(bare), 1)], "{[/`") {
		return ""
	}
	common := []string{"name", "x", "y", "vx", "vy", "mass", "lifetime"}
	known := func(name string) bool { return slices.Contains(common, name) }
	if _, fault := csvtext.Open(text, csvtext.Options{Known: known, MaxColumns: sniffBytes}); fault == nil {
		return CSV
	}
	return ""
}

// formatToRead goes by the extension or, if that names no format, by the content.
func formatToRead(name string, head []byte) (Format, error) {
	if f, err := FormatOf(name); err == nil {
		return f, checkContent(name, head, f)
	}
	if f := sniff(head); f != "" {
		return f, nil
	}
	if strings.EqualFold(filepath.Ext(name), ".tsv") {
		return CSV, nil
	}
	return JSON, nil
}

// checkContent fails if a file plainly has another format than the expected one.
func checkContent(name string, head []byte, expected Format) error {
	found := sniff(head)
	if found == "" || found == expected {
		return nil
	}
	if named, _ := FormatOf(name); named != expected {
		return &Error{name, 1, 1, "", fmt.Errorf("expected %s, found %s", expected.noun(), found.noun())}
	}
	return &Error{name, 1, 1, "", fmt.Errorf("the file is named %s but holds %s; rename it to .%s", filepath.Ext(name), found.noun(), found)}
}
