package safefile

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
)

// overwriting does for goroutines what awaitTurn does for processes.
var overwriting sync.Mutex

// overwrite copies the draft into a target that cannot be replaced. That is not
// atomic, so meanwhile the draft has a name that no sweep removes.
func (d *draft) overwrite() error {
	overwriting.Lock()
	defer overwriting.Unlock()
	dst, err := os.OpenFile(d.target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	awaitTurn(dst)
	spare := strings.TrimSuffix(d.temp.Name(), ".tmp") + ".saved"
	if err := os.Rename(d.temp.Name(), spare); err != nil {
		dst.Close()
		return err
	}
	d.temp.Close() // on SMB its lock would keep the reader out
	syncFolder(spare)
	if err := cmp.Or(copyInto(dst, spare), dst.Close()); err != nil {
		return fmt.Errorf("%w; what was to be written is in %s", cause(err), spare)
	}
	os.Remove(spare)
	return nil
}

// copyInto gives dst the bytes of the file at path. Those past the end of dst
// go first, so that a full disk shows before an old byte has changed.
func copyInto(dst *os.File, path string) error {
	src, err := os.Open(path)
	if err != nil {
		return err
	}
	defer src.Close()
	newSize, errNew := src.Seek(0, io.SeekEnd)
	oldSize, errOld := dst.Seek(0, io.SeekEnd)
	if err := cmp.Or(errNew, errOld); err != nil {
		return err
	}
	copyRange := func(from, to int64) error {
		_, err := io.Copy(io.NewOffsetWriter(dst, from), io.NewSectionReader(src, from, to-from))
		return cmp.Or(err, dst.Sync())
	}
	shared := min(oldSize, newSize)
	if err := copyRange(shared, newSize); err != nil {
		_ = dst.Truncate(oldSize)
		return err
	}
	if err := dst.Truncate(newSize); err != nil {
		return err
	}
	return copyRange(0, shared)
}
