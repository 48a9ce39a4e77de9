package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
)

// conflicting warns just before its first frame.
const conflicting = `{"spawn": [{"count": 100, "position": [0, 0, 0], "velocity": [1, 2, 3]}],
	"systems": [{"name": "advance"}, {"name": "gravity", "acceleration": [0, -1, 0]}]}`

// afterShell is process with a line of shell run first.
func afterShell(t *testing.T, line string, args ...string) *exec.Cmd {
	inner := process(t, args...)
	cmd := exec.Command("sh", append([]string{"-c", line + ` && exec "$@"`, "sh"}, inner.Args...)...)
	cmd.Env = inner.Env
	return cmd
}

func expectFrame(t *testing.T, path string, want float64) {
	t.Helper()
	if got := object(t, "inspect", path)["frame"]; got != want {
		t.Errorf("%s holds frame %v, want %v", path, got, want)
	}
}

func TestHangupsSave(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.swath")
	cmd := process(t, "run", sceneFile(t, conflicting), "--frames", "1e15", "--out", out)
	stderr, err := cmd.StderrPipe()
	check.OK(t, err)
	check.OK(t, cmd.Start())
	_, err = bufio.NewReader(stderr).ReadString('\n')
	check.OK(t, err)
	stderr.Close()
	for range 3 {
		check.OK(t, cmd.Process.Signal(syscall.SIGHUP))
		time.Sleep(100 * time.Microsecond)
	}
	// Under nohup this is what ends the run.
	check.OK(t, cmd.Process.Signal(syscall.SIGTERM))
	if cmd.Wait() == nil || object(t, "inspect", out)["entities"] != 100.0 {
		t.Errorf("ended with %v", cmd.ProcessState)
	}
}

func TestUnreadStandardError(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.swath")
	r, w, err := os.Pipe()
	check.OK(t, err)
	r.Close()
	defer w.Close()
	cmd := process(t, "run", sceneFile(t, conflicting), "--out", out)
	cmd.Stderr = w
	check.OK(t, cmd.Run())
	expectFrame(t, out, 100)
}

func TestOutOnABindMount(t *testing.T) {
	source, out := file(t, "source.swath", strings.Repeat("old", 1e5)), file(t, "out.swath", "")
	mounted := func(args ...string) *exec.Cmd {
		cmd := afterShell(t, `mount --bind "$SOURCE" "$OUT"`, args...)
		cmd.Env = append(cmd.Env, "SOURCE="+source, "OUT="+out)
		cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
		return cmd
	}
	if err := mounted("version").Run(); err != nil {
		t.Skip("cannot mount:", err)
	}
	check.OK(t, mounted("run", planets, "--out", out, "--checkpoint-every", "40").Run())
	expectFrame(t, source, 100)
	if left := leftovers(t, out); left != nil {
		t.Errorf("left files of %v bytes", left)
	}
}

func TestOutOnAnotherUsersFile(t *testing.T) {
	out := file(t, "out.swath", "old")
	dir := filepath.Dir(out)
	check.OK(t, os.Chmod(filepath.Dir(dir), 0o755))
	check.OK(t, os.Chmod(dir, 0o777|os.ModeSticky))
	check.OK(t, os.Chmod(out, 0o666))
	in := filepath.Join(dir, "in.json")
	check.OK(t, os.WriteFile(in, []byte(conflicting), 0o644))
	cmd := process(t, "run", in, "--out", out)
	cmd.Path = "/proc/self/exe" // the binary's folder is private
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 1234, Gid: 1234}}
	if err := cmd.Start(); err != nil {
		t.Skip("cannot run as another user:", err)
	}
	check.OK(t, cmd.Wait())
	expectFrame(t, out, 100)
	info, err := os.Stat(out)
	check.OK(t, err)
	if uid := info.Sys().(*syscall.Stat_t).Uid; uid == 1234 || len(leftovers(t, out)) != 1 {
		t.Errorf("the owner is %d, beside files of %v bytes", uid, leftovers(t, out))
	}
}

func TestProcessLimitsRefuseClearly(t *testing.T) {
	for _, c := range []struct{ limit, path string }{
		{"ulimit -v 2929688", sceneFile(t, `{"spawn": [{"count": 150e6}]}`)},
		{"ulimit -d 300000", sceneFile(t, `{"spawn": [{"count": 20e6}]}`)},
		{"ulimit -d 200000", "/dev/zero"},
		// These would fit, but for the growth of their arrays.
		{"ulimit -d 300000", sceneFile(t, `{"spawn": [{"count": 6e6}, {"count": 1, "mass": 1}]}`)},
		{"ulimit -d 200000", file(t, "t.csv", "x,y,mass\n"+strings.Repeat("1,1,\n,,1\n", 1_500_000))},
	} {
		if afterShell(t, c.limit, "version").Run() != nil {
			t.Skip("the test binary cannot start under", c.limit)
		}
		cmd := afterShell(t, c.limit, "run", c.path, "--frames", "1")
		said, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), "not enough memory") {
			t.Errorf("%s: %v with %.300s", c.limit, cmd.ProcessState, said)
		}
	}
}
