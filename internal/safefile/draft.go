package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A draft is the temporary file that is to take the place of a target.
type draft struct {
	temp    *os.File
	target  string // with symbolic links followed
	exists  bool   // the target does
	foreign bool   // the target has an owner that temp could not be given
}

// begin creates a draft beside the target that path leads to.
func begin(path string) (*draft, error) {
	target, err := resolve(path)
	if err != nil {
		return nil, err
	}
	old, err := writable(target)
	if err != nil {
		return nil, err
	}
	d, mode := &draft{target: target, exists: old != nil}, fs.FileMode(0o666)
	if d.exists {
		mode = 0o600 // until it has the target's group
	}
	dir, _ := filepath.Split(target)
	if d.temp, err = os.OpenFile(dir+tempName(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
		return nil, err
	}
	claim(d.temp)
	sweep(d.temp.Name())
	if d.exists {
		d.foreign = !copyOwner(d.temp, old)
	}
	if d.exists && !d.foreign {
		copyAttributes(d.temp, target)
		// File systems without permissions refuse, harmlessly.
		_ = d.temp.Chmod(old.Mode().Perm())
	}
	return d, nil
}

// writable describes the file at path, or returns nil if there is none. It fails
// for a read-only file, whose protection a rename would get past.
func writable(path string) (fs.FileInfo, error) {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Stat()
}

// install gives the target the bytes of a draft that is whole and synced.
func (d *draft) install() error {
	if !d.foreign {
		err := rename(d.temp, d.target)
		if err == nil {
			syncFolder(d.target)
		}
		// A file that takes writes may refuse a rename, as a mount point does.
		if err == nil || !d.exists {
			return err
		}
	}
	return d.overwrite()
}

// syncFolder makes a rename durable, on the systems that allow it.
func syncFolder(path string) {
	name, _ := filepath.Split(path)
	if dir, err := os.Open(name + "."); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}

func (d *draft) discard() error {
	d.temp.Close()
	// Once it is closed, another writer's sweep may come first.
	if err := os.Remove(d.temp.Name()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
