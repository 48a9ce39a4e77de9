//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
)

func TestInterruptSavesAWholeFrame(t *testing.T) {
	// The systems conflict, and the warning tells that Ctrl-C is being caught.
	path := sceneFile(t, `{"spawn": [{"count": 100, "position": [0, 0, 0], "velocity": [1, 2, 3]}],
		"systems": [{"name": "advance"}, {"name": "gravity", "acceleration": [0, -1, 0]}]}`)
	out := filepath.Join(t.TempDir(), "out.swath")
	cmd := process(t, "run", path, "--frames", "1e15", "--out", out, "--json")
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	pipe, err := cmd.StderrPipe()
	check.OK(t, err)
	check.OK(t, cmd.Start())
	stderr := bufio.NewReader(pipe)
	_, err = stderr.ReadString('\n')
	check.OK(t, err)
	check.OK(t, cmd.Process.Signal(os.Interrupt))
	said, err := io.ReadAll(stderr)
	check.OK(t, err)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("ended with %v", err)
	}

	var stopped report
	check.OK(t, json.Unmarshal(stdout.Bytes(), &stopped))
	if want := fmt.Sprintf("interrupted after frame %d of", stopped.Frames); !strings.Contains(string(said), want) {
		t.Errorf("said %q, want %q", said, want)
	}
	if want := fmt.Sprintf("resume with: swath run %s --frames %d --out", shellWord(out), 1e15-stopped.Frames); !strings.Contains(string(said), want) {
		t.Errorf("said %q, want %q", said, want)
	}
	for file, frames := range map[string]int64{out: 0, path: stopped.Frames} {
		if _, got, _ := swath(t, "run", file, "--frames", fmt.Sprint(frames)); !strings.Contains(got, stopped.Checksum) {
			t.Errorf("%d frames of %s gave\n%swant %s", frames, file, got, stopped.Checksum)
		}
	}
}
