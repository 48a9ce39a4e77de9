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
)

func content(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect checks a file's content and the number of files beside it.
func expect(t *testing.T, path, want string, files int) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if string(got) != want || len(entries) != files {
		t.Errorf("got %q among %v, want %q among %d", got, entries, want, files)
	}
}

func TestFailureKeepsTheOldFile(t *testing.T) {
	path, full := filepath.Join(t.TempDir(), "f"), errors.New("disk full")
	must(t, Write(path, content("old")))
	must(t, Check(path))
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
	must(t, os.Symlink("target", link))
	must(t, Write(link, content("first")))
	must(t, os.Chmod(target, 0o662))
	must(t, Write(link, content("second")))
	expect(t, target, "second", 2)
	info, err := os.Stat(target)
	must(t, err)
	if info.Mode().Perm() != 0o662 {
		t.Errorf("mode %v, want 0662", info.Mode())
	}

	loop := filepath.Join(dir, "loop")
	must(t, os.Symlink("loop", loop))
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
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("left"), 0o666))
		must(t, os.Chtimes(filepath.Join(dir, name), longAgo, longAgo))
	}
	// The inner write must leave the outer one's file alone.
	path := filepath.Join(dir, "f")
	must(t, Write(path, func(w io.Writer) error {
		return errors.Join(content("outer")(w), Write(path, content("inner")))
	}))
	expect(t, path, "outer", 2)
}
