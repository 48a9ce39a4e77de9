package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
)

func content(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

// expect checks a file's content and the number of files beside it.
func expect(t *testing.T, path, want string, files int) {
	t.Helper()
	got, err := os.ReadFile(path)
	check.OK(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	check.OK(t, err)
	if string(got) != want || len(entries) != files {
		t.Errorf("got %q among %v, want %q among %d", got, entries, want, files)
	}
}

func TestFailureKeepsTheOldFile(t *testing.T) {
	path, full := filepath.Join(t.TempDir(), "f"), errors.New("disk full")
	check.OK(t, Write(path, content("old")))
	check.OK(t, Check(path))
	err := Write(path, func(w io.Writer) error { return errors.Join(content("half")(w), full) })
	if !errors.Is(err, full) {
		t.Errorf("got %v, want %v", err, full)
	}
	expect(t, path, "old", 1)
}

func TestLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and permissions")
	}
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
	check.OK(t, os.Symlink("target", link))
	check.OK(t, Write(link, content("first")))
	check.OK(t, os.Chmod(target, 0o662))
	check.OK(t, Write(link, content("second")))
	expect(t, target, "second", 2)
	info, err := os.Stat(target)
	check.OK(t, err)
	if info.Mode().Perm() != 0o662 {
		t.Errorf("mode %v, want 0662", info.Mode())
	}

	loop := filepath.Join(dir, "loop")
	check.OK(t, os.Symlink("loop", loop))
	if Write(loop, content("")) == nil {
		t.Error("wrote through a loop of links")
	}
}

func TestCheckNamesTheCallersPath(t *testing.T) {
	dir := t.TempDir()
	missing := filepath.Join(dir, "missing", "f")
	if err := Check(missing); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), missing) {
		t.Errorf("in a missing directory: %v", err)
	}
	if Check(dir) == nil {
		t.Error("a directory passed for a file")
	}
}

func TestOnlyAbandonedFilesAreSwept(t *testing.T) {
	dir, longAgo := t.TempDir(), time.Now().Add(-2*idle)
	for _, name := range []string{tempName(), ".swath-notes.tmp"} {
		check.OK(t, os.WriteFile(filepath.Join(dir, name), []byte("left"), 0o666))
		check.OK(t, os.Chtimes(filepath.Join(dir, name), longAgo, longAgo))
	}
	// The inner write must leave the outer one's file alone.
	path := filepath.Join(dir, "f")
	check.OK(t, Write(path, func(w io.Writer) error {
		return errors.Join(content("outer")(w), Write(path, content("inner")))
	}))
	expect(t, path, "outer", 2)
}
