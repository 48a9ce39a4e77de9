package scene

import (
	"errors"
	"io"

	"github.com/swath-ecs/swath/internal/safefile"
)

// Save writes the scene to a file in the [Format] that the extension names. See
// [Scene.WriteJSON], [Scene.WriteCSV] and [Scene.WriteSnapshot] for what each holds.
//
// The file is replaced whole or not at all. It keeps its permissions, and a
// symbolic link is followed.
func (s *Scene) Save(path string) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	writers := map[Format]func(io.Writer) error{JSON: s.WriteJSON, CSV: s.WriteCSV, Snapshot: s.WriteSnapshot}
	err = safefile.Write(path, writers[format])
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.File = path
		return fault
	}
	return err
}

// CheckSave returns the error that saving any scene to path would meet, so that
// a long run need not end in it. It changes nothing.
func CheckSave(path string) error {
	if _, err := FormatOf(path); err != nil {
		return err
	}
	return safefile.Check(path)
}
