package safefile

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/swath-ecs/swath/internal/check"
)

func TestTheWritingDescriptorHoldsTheLock(t *testing.T) {
	check.OK(t, Write(filepath.Join(t.TempDir(), "f"), func(w io.Writer) error {
		f := w.(*os.File)
		if held, known := claimed(f.Name()); known && !held {
			t.Error("the file is not locked")
		}
		return unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB) // only its holder can take it again
	}))
}

func TestAttributesAreKept(t *testing.T) {
	path, value := filepath.Join(t.TempDir(), "f"), make([]byte, 3)
	check.OK(t, Write(path, content("old")))
	if err := unix.Setxattr(path, "user.note", []byte("abc"), 0); err != nil {
		t.Skip("cannot set an attribute:", err)
	}
	check.OK(t, Write(path, content("new")))
	if _, err := unix.Getxattr(path, "user.note", value); err != nil || string(value) != "abc" {
		t.Errorf("got %q, %v", value, err)
	}
}

func TestOwnerIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	check.OK(t, Write(path, content("old")))
	if err := os.Chown(path, 1234, 5678); err != nil {
		t.Skip("cannot give a file away:", err)
	}
	check.OK(t, Write(path, content("new")))
	expect(t, path, "new", 1)
	info, err := os.Stat(path)
	check.OK(t, err)
	if s := info.Sys().(*syscall.Stat_t); s.Uid != 1234 || s.Gid != 5678 {
		t.Errorf("the owner is %d:%d", s.Uid, s.Gid)
	}
}

func TestFailedOverwriteKeepsBothFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	check.OK(t, Write(path, content("old")))
	d, err := begin(path)
	check.OK(t, err)
	check.OK(t, content("far longer")(d.temp))

	// A limit on the size of files stands in for a full disk.
	var limit syscall.Rlimit
	check.OK(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	check.OK(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 5, Max: limit.Max}))
	err = d.overwrite()
	check.OK(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	check.OK(t, d.discard())

	expect(t, path, "old", 2)
	spares, _ := filepath.Glob(filepath.Join(filepath.Dir(path), ".swath-*.saved"))
	check.Error(t, describe(path, err), spares[0])
	expect(t, spares[0], "far longer", 2)
}
