// Package safefile replaces files so that a failure leaves the old one whole.
package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives the file at path the bytes that fill writes. They go to a
// temporary file, which is synced and renamed over the old one. Permissions are
// kept and symbolic links followed. A pipe or device is written to directly.
//
// Write also removes the temporary files that killed writers left in the folder.
func Write(path string, fill func(io.Writer) error) error {
	return describe(path, write(path, fill))
}

// Check returns the error that Write would meet before calling fill, and
// changes nothing.
func Check(path string) error {
	if isStream(path) {
		return nil
	}
	temp, _, err := begin(path)
	if err == nil {
		discard(temp)
	}
	return describe(path, err)
}

func write(path string, fill func(io.Writer) error) error {
	if isStream(path) {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(fill(f), f.Close())
	}
	temp, target, err := begin(path)
	if err != nil {
		return err
	}
	defer claim(temp.Name())()
	defer discard(temp)
	sweep(temp.Name())
	if err := fill(temp); err != nil {
		return err
	}
	if err := temp.Sync(); err != nil {
		return err
	}
	if err := temp.Close(); err != nil {
		return err
	}
	if err := os.Rename(temp.Name(), target); err != nil {
		return err
	}
	// This makes the rename durable, on the systems that allow it.
	if dir, err := os.Open(filepath.Dir(target)); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
	return nil
}

func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// begin creates the temporary file beside the target that path leads to.
func begin(path string) (temp *os.File, target string, err error) {
	if target, err = resolve(path); err != nil {
		return nil, "", err
	}
	mode, exists := fs.FileMode(0o666), false
	if info, err := os.Stat(target); err == nil {
		// A rename would get past the protection of a read-only file.
		old, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err != nil {
			return nil, "", err
		}
		old.Close()
		mode, exists = info.Mode().Perm(), true
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	dir, _ := filepath.Split(target)
	temp, err = os.OpenFile(dir+tempName(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil && exists {
		// Undo the umask. File systems without permissions refuse, harmlessly.
		_ = temp.Chmod(mode)
	}
	return temp, target, err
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

func discard(temp *os.File) {
	temp.Close()
	os.Remove(temp.Name())
}

// describe makes err name the file that the caller knows, not the temporary one.
func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	} else if inner, ok := errors.AsType[*os.LinkError](err); ok {
		err = inner.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
