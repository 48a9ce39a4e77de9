//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/parquettest"
)

const drifting = `{"spawn": [{"count": 20000, "position": {"min": [0, 0, 0], "max": [1, 1, 1]}, "velocity": [1, 2, 3]}]}`

// leftovers returns the size of each file beside path.
func leftovers(t *testing.T, path string) (sizes []int64) {
	entries, err := os.ReadDir(filepath.Dir(path))
	check.OK(t, err)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != filepath.Base(path) {
			sizes = append(sizes, info.Size())
		}
	}
	return sizes
}

func TestKillDuringASave(t *testing.T) {
	in := sceneFile(t, drifting)
	for _, name := range []string{"x.swath", "x.json", "x.csv"} {
		out := filepath.Join(t.TempDir(), name)
		succeed(t, "run", in, "--out", out)
		// A save may end between the look and the kill, so try until one has not.
		for caught := false; !caught; {
			cmd := process(t, "run", in, "--frames", "1e15", "--checkpoint-every", "1", "--out", out)
			check.OK(t, cmd.Start())
			exited := make(chan error, 1)
			go func() { exited <- cmd.Wait() }()
			for !isSaving(t, out) {
				if len(exited) > 0 {
					t.Fatal("the run ended:", <-exited)
				}
			}
			check.OK(t, cmd.Process.Kill())
			if <-exited == nil {
				t.Fatal("the run ended before it was killed")
			}
			if n := object(t, "inspect", out)["entities"]; n != 20000.0 {
				t.Fatalf("%s has %v entities", name, n)
			}
			caught = isSaving(t, out)
		}
		if succeed(t, "run", in, "--out", out); isSaving(t, out) {
			t.Errorf("the next save of %s kept the temporary file", name)
		}
	}
}

func isSaving(t *testing.T, path string) bool {
	for _, size := range leftovers(t, path) {
		if size > 0 {
			return true
		}
	}
	return false
}

// onSmallDisk makes a call in a process that cannot write a file past 64 blocks.
func onSmallDisk(t *testing.T, args ...string) (status int, said string) {
	inner := process(t, args...)
	cmd := exec.Command("sh", append([]string{"-c", `ulimit -f 64 && exec "$@"`, "sh"}, inner.Args...)...)
	cmd.Env = inner.Env
	output, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(output)
}

func TestFullDiskKeepsTheEarlierFile(t *testing.T) {
	in := sceneFile(t, drifting)
	for _, name := range []string{"x.swath", "x.json", "x.csv"} {
		out := filepath.Join(t.TempDir(), name)
		succeed(t, "run", planets, "--out", out)
		earlier := read(t, out)
		status, said := onSmallDisk(t, "run", in, "--out", out)
		if status != 1 || !strings.Contains(said, "not saved at frame 100: write "+out) || read(t, out) != earlier || leftovers(t, out) != nil {
			t.Errorf("status %d with %q, leaving %v", status, said, leftovers(t, out))
		}
	}
}

func TestFailedRecordingStillSaves(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "x.swath")
	status, said := onSmallDisk(t, "run", planets, "--frames", "1e15", "--out", out, "--record", filepath.Join(dir, "track.csv"))
	if status != 1 || !strings.Contains(said, "recording stopped at frame") || object(t, "inspect", out)["frame"] == 0.0 {
		t.Errorf("status %d with %q", status, said)
	}
}

func TestParquetOnAFullDiskKeepsItsFirstRows(t *testing.T) {
	track := filepath.Join(t.TempDir(), "track.parquet")
	status, said := onSmallDisk(t, "run", sceneFile(t, drifting), "--frames", "1e15", "--record", track)
	if status != 1 || !strings.Contains(said, "recording stopped at frame") {
		t.Errorf("status %d with %q", status, said)
	}
	check.Equal(t, "the first column", parquettest.Read(t, track).Names[0], "frame")
}
