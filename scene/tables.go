package scene

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/jsonread"
)

// readTables adds the rows of the CSV files that a scene names.
func (d *decoder) readTables(list jsonread.Field) {
	d.each(list, func(offset int) {
		given := string(d.doc.At(offset).Text())
		// Either slash will do, so that a scene can move between systems.
		name := filepath.FromSlash(strings.ReplaceAll(given, `\`, "/"))
		path := filepath.Join(d.folder, name)
		switch {
		case d.folder == "":
			jsonread.Fail(offset, "only a scene that is loaded from a file can name tables")
		case !filepath.IsLocal(name):
			jsonread.Fail(offset, "a table must be inside the scene's folder, and %s is not", jsonread.Quote(given))
		case slices.Contains(d.Source.Tables, path):
			jsonread.Fail(offset, "the table %s is named twice", jsonread.Quote(given))
		}
		data, err := d.openTable(name, path)
		if err == nil {
			err = checkContent(path, data, CSV)
		}
		if err == nil {
			err = d.readTable(path, data)
		}
		if err != nil {
			jsonread.Fail(offset, "%w", err)
		}
		d.Source.Tables = append(d.Source.Tables, path)
	})
}

// openTable reads a file by way of an os.Root, which no link can lead out of.
func (d *decoder) openTable(name, path string) ([]byte, error) {
	root, err := os.OpenRoot(d.folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(name)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", path, inner.Err)
	}
	if err != nil || !info.Mode().IsRegular() {
		// Opening a pipe would wait for ever.
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	f, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return d.loader.readAll(path, f, info.Size())
}
