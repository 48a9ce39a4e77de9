// Package safefile replaces files so that a failure leaves the old one whole.
package safefile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives the file at path the bytes that fill writes. They go to a
// temporary file, which is synced and renamed over the old one. Owner and
// permissions are kept and symbolic links followed. If the old file cannot be
// replaced so, the finished bytes are copied into it. A pipe or device is
// written to directly.
//
// Write also removes the temporary files that killed writers left in the folder.
func Write(path string, fill func(io.Writer) error) error {
	return describe(path, write(path, fill))
}

// Check returns the error that Write would meet whatever it was to write, and
// leaves the file at path as it is.
func Check(path string) error {
	if isStream(path) {
		return describe(path, checkStream(path))
	}
	d, err := begin(path)
	if err != nil {
		return describe(path, err)
	}
	// A full disk may still have room for an empty file.
	_, err = d.temp.Write([]byte{0})
	// A folder that lets nothing be removed lets nothing be renamed.
	return describe(path, cmp.Or(err, d.discard()))
}

func write(path string, fill func(io.Writer) error) error {
	if isStream(path) {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(fill(f), f.Close())
	}
	d, err := begin(path)
	if err != nil {
		return err
	}
	defer func() { _ = d.discard() }() // after a rename there is nothing to remove
	if err := fill(d.temp); err != nil {
		return err
	}
	if err := d.temp.Sync(); err != nil {
		return err
	}
	return d.install()
}

func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

const maxLinks = 40

// resolve follows symbolic links, even to a file that does not exist yet.
func resolve(path string) (string, error) {
	for range maxLinks {
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		if !filepath.IsAbs(link) {
			// Join would cancel ".." against a directory that is itself a link.
			dir, _ := filepath.Split(path)
			link = dir + link
		}
		path = link
	}
	return "", errors.New("too many levels of symbolic links")
}

// describe makes err name the file that the caller knows, not the temporary one.
func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "write", Path: path, Err: cause(err)}
}

// cause strips the operation and the path from err.
func cause(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	if inner, ok := errors.AsType[*os.LinkError](err); ok {
		return inner.Err
	}
	return err
}
