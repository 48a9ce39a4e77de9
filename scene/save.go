package scene

import (
	"errors"
	"fmt"
	"io"

	"github.com/swath-ecs/swath/internal/safefile"
)

// Save writes the scene as it is now to dst. Floats read back exactly.
//
//   - A [Snapshot] holds the whole world, as package snapshot saves it, and the
//     scene's settings and systems. Loading it and running on gives the checksum
//     that running on would have given.
//   - [JSON] holds the settings, the systems and every entity's values, but no
//     handles, resources or frame number.
//   - [CSV] holds just the entities' values.
//
// What JSON or CSV cannot hold is an [*Error] that names the entity: a NaN or
// infinity, a disabled entity, a component that is neither transient nor known
// to the loader or, in CSV, an entity without components. Part of the scene may
// have been written by then.
func (s *Scene) Save(dst io.Writer, format Format) error {
	s, err := s.adopted()
	if err != nil {
		return err
	}
	switch format {
	case JSON:
		return s.writeJSON(dst)
	case CSV:
		return s.writeCSV(dst)
	case Snapshot:
		return s.writeSnapshot(dst)
	}
	return &Error{Err: fmt.Errorf("%w %q; expected scene.JSON, scene.CSV or scene.Snapshot", ErrFormat, format)}
}

// SaveFile is [Scene.Save] to a file, in the [Format] that its extension names.
//
// The file is replaced whole or not at all. It keeps its owner and permissions,
// and a symbolic link is followed. One that cannot be replaced, such as a mount
// point, is overwritten from a finished copy, which stays if that fails.
func (s *Scene) SaveFile(path string) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	err = safefile.Write(path, func(dst io.Writer) error { return s.Save(dst, format) })
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.File = path
		return fault
	}
	return err
}
