//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
)

const servedScene = `{"spawn": [{"count": 100, "position": [0, 0, 0], "velocity": [1, 2, 3]}]}`

// served starts a run, and returns a function that posts to its inspector and one that waits for its report.
func served(t *testing.T, args ...string) (cmd *exec.Cmd, post func(call string), finish func() map[string]any) {
	cmd = process(t, append([]string{"run", "--serve", ":0", "--paused", "--json"}, args...)...)
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	stderr, err := cmd.StderrPipe()
	check.OK(t, err)
	check.OK(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	line, err := bufio.NewReader(stderr).ReadString('\n')
	check.OK(t, err)
	_, rest, ok := strings.Cut(strings.TrimSpace(line), " http://127.0.0.1:")
	check.Equal(t, line+" has a URL", ok, true)
	post = func(call string) {
		response, err := http.Post("http://127.0.0.1:"+rest+"api/"+call, "", nil)
		check.OK(t, err)
		response.Body.Close()
		check.Equal(t, call, response.StatusCode, http.StatusOK)
	}
	return cmd, post, func() (result map[string]any) {
		check.OK(t, cmd.Wait())
		check.OK(t, json.Unmarshal(stdout.Bytes(), &result))
		return result
	}
}

func TestAServedRunEndsAsAnyOther(t *testing.T) {
	path := sceneFile(t, servedScene)
	_, post, finish := served(t, path, "--frames", "9", "--history", "4")
	post("step?frames=5")
	post("seek?frame=2")
	post("resume")
	got, want := finish(), object(t, "run", path, "--frames", "9")
	check.Equal(t, "the checksum", got["checksum"], want["checksum"])
	check.Equal(t, "the speed, which would count the pause", got["ns_per_entity_frame"], nil)
}

func TestAServedRunWithoutAnEndStopsAtAnInterrupt(t *testing.T) {
	cmd, post, finish := served(t, sceneFile(t, servedScene))
	post("step?frames=200")
	post("edit?type=motion.position&entity=0v1&path=X&value=5")
	check.OK(t, cmd.Process.Signal(os.Interrupt))
	if frames := finish()["frames"].(float64); frames < 200 {
		t.Errorf("it ran %v frames", frames)
	}
}

func TestServeRefusesWhatItCannotDo(t *testing.T) {
	path, recording := sceneFile(t, servedScene), file(t, "old.csv", "old")
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	check.OK(t, err)
	defer taken.Close()
	for words, args := range map[string][]string{
		"--paused needs --serve":  {"--paused"},
		"--history needs --serve": {"--history", "5"},
		"such as localhost:7070":  {"--serve", "localhost"},
		"already in use":          {"--serve", taken.Addr().String(), "--record", recording},
	} {
		if status, _, said := swath(t, append([]string{"run", path}, args...)...); status == 0 || !strings.Contains(said, words) {
			t.Errorf("%v: status %d, %q; want %q", args, status, said, words)
		}
	}
	kept, err := os.ReadFile(recording)
	check.OK(t, err)
	check.Equal(t, "the recording", string(kept), "old")
}
