package scene

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/swath-ecs/swath/internal/safefile"
)

// Save writes the scene to a file in the format that the extension names,
// which must be ".json". See [Scene.WriteJSON] for what is written.
//
// The file is replaced whole or not at all. It keeps its permissions, and a
// symbolic link is followed.
func (s *Scene) Save(path string) error {
	if extension(path) != ".json" {
		return formatError(path)
	}
	err := safefile.Write(path, s.WriteJSON)
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.File = path
		return fault
	}
	return err
}

// CheckSave returns the error that saving any scene to path would meet, so that
// a long run need not end in it. It changes nothing.
func CheckSave(path string) error {
	if extension(path) != ".json" {
		return formatError(path)
	}
	return safefile.Check(path)
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func formatError(path string) error {
	return &Error{File: path, Err: fmt.Errorf("%w %q; a scene is a .json file", ErrFormat, filepath.Ext(path))}
}
