//go:build unix

package sweep_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/sweep"
)

// TestMain lets the test binary stand in for a user's program. Its trials print their numbers.
func TestMain(m *testing.M) {
	if os.Getenv("SWEEP_TEST_MAIN") == "" {
		os.Exit(m.Run())
	}
	s := sweep.New(study().Points[0], func(t *sweep.Trial, p params) ([]row, error) {
		fmt.Println(t.Number)
		switch strconv.Itoa(t.Number) {
		case os.Getenv("HANG"):
			time.Sleep(time.Hour)
		case os.Getenv("HEED"):
			<-t.Context().Done()
		case os.Getenv("CRASH"):
			os.Exit(3)
		}
		return series(t, p)
	})
	s.Main()
}

func process(t *testing.T, env string, args ...string) *exec.Cmd {
	self, err := os.Executable()
	check.OK(t, err)
	if exec.Command(self, "-test.run=^$").Run() != nil {
		t.Skip("the test binary cannot run itself, as under an emulator")
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), "SWEEP_TEST_MAIN=1", "GORACE=atexit_sleep_ms=0", env)
	return cmd
}

func outcome(cmd *exec.Cmd) (status int, said string) {
	output, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(output)
}

func TestAStoppedProcessHasKeptEveryFinishedTrial(t *testing.T) {
	for signal, env := range map[syscall.Signal]string{syscall.SIGKILL: "HANG=12", syscall.SIGINT: "HEED=12", syscall.SIGTERM: "HEED=12"} {
		p := newPlace(t)
		cmd := process(t, env, p.args("-parallel=1")...)
		var said strings.Builder
		cmd.Stderr = &said
		started, err := cmd.StdoutPipe()
		check.OK(t, errors.Join(err, cmd.Start()))
		for lines := bufio.NewScanner(started); lines.Scan() && lines.Text() != "12"; {
			continue
		}
		check.OK(t, cmd.Process.Signal(signal))
		check.Error(t, cmd.Wait())
		if signal != syscall.SIGKILL {
			says(t, said.String(), "12 of 30 trials done; the same command goes on")
		}
		run(t, study(), p.args()...)
		check.Equal(t, "trials that were left", calls.Load(), 18)
		p.checkWhole(t)
	}
}

func TestATrialThatKillsTheProcessGoesLastAndIsNamed(t *testing.T) {
	p := newPlace(t)
	var said string
	for range 3 {
		_, said = outcome(process(t, "CRASH=4", p.args("-parallel=1")...))
	}
	says(t, said, "has 29 of 30 trials already", "trial 4 (rate=1 size=3", "died 2 times")
}

func TestAFullDiskStopsTheSweepAndLosesNothing(t *testing.T) {
	p := newPlace(t)
	args := p.args("-replicates=300", "-parallel=1")
	check.OK(t, os.WriteFile(p.out, []byte("earlier"), 0o666))
	onSmallDisk := func() (int, string) {
		cmd := process(t, "HANG=", args...)
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 16 && exec "$@"`, "sh"}, cmd.Args...)
		return outcome(cmd)
	}
	status, said := onSmallDisk()
	check.Equal(t, "status", status, 1)
	says(t, said, "cannot keep trials", "file too large")
	ran := int64(strings.Count(said, "\n") - 1)
	run(t, study(), append(args, "-shard=1/1")...)
	if left := calls.Load(); ran > 500 || left > 3000-ran+1 {
		t.Errorf("%d trials ran, and %d were left", ran, left)
	}
	_, said = onSmallDisk()
	says(t, said, "the trials are safe")
	check.Equal(t, "the earlier table", read(t, p.out), "earlier")
}

func TestAReaderThatLeavesEarlyLeavesNoFolder(t *testing.T) {
	temp := t.TempDir()
	cmd := process(t, "TMPDIR="+temp, "-size=100", "-replicates=200")
	out, err := cmd.StdoutPipe()
	check.OK(t, errors.Join(err, cmd.Start()))
	for lines := bufio.NewScanner(out); lines.Scan() && !strings.HasPrefix(lines.Text(), "trial,"); {
		continue
	}
	out.Close()
	check.Error(t, cmd.Wait(), "broken pipe")
	left, err := os.ReadDir(temp)
	check.OK(t, err)
	check.Equal(t, "files", len(left), 0)
}

func TestMainsStatus(t *testing.T) {
	for arg, want := range map[string]int{"-h": 0, "-size=1": 0, "-size=x": 2, "-out=/nowhere/r.csv": 1} {
		status, _ := outcome(process(t, "HANG=", arg))
		check.Equal(t, arg, status, want)
	}
}

// These stand in for Slurm's commands; scripts/test-slurm.sh uses the real ones.
const (
	fakeSqueue = "#!/bin/sh\nprintf %s \"$QUEUE\"\n"
	fakeSbatch = `#!/bin/sh
for word; do
	case $word in
	--array=*) array=${word#*=} ;;
	--refused) echo no such option >&2; exit 1 ;;
	--*) ;;
	*) break ;;
	esac
	shift
done
SLURM_ARRAY_TASK_ID=${array%%[-,]*} SWEEP_TEST_MAIN=1 sh "$@" >&2 && echo "77;cluster"
`
)

func TestSlurmGetsOnlyWhatIsMissing(t *testing.T) {
	process(t, "")
	bin := t.TempDir()
	for name, script := range map[string]string{"squeue": fakeSqueue, "sbatch": fakeSbatch} {
		check.OK(t, os.WriteFile(filepath.Join(bin, name), []byte(script), 0o777))
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Chdir(t.TempDir())
	const awkward = "it's 100%j $(touch ran) `touch ran`;\n#SBATCH --hold"
	args := []string{"-replicates=6", "-name", `"` + awkward + `"`, "-out", awkward + ".csv", "-slurm", "3"}
	submit := func(queue string, more ...string) string {
		t.Setenv("QUEUE", queue)
		_, said := outcome(process(t, "HANG=", append(args, more...)...))
		return said
	}
	says(t, submit("", "-sbatch=--refused"), "sbatch no such option")
	says(t, submit(""), "submitted the shards 1-3 of 3 as job 77")
	says(t, submit("77 2 shards=4\n"), "job 77 is running this sweep in 4 shards, not 3")
	says(t, submit("77 2 shards=3\n"), "the shards 2 of 3 are queued", "submitted the shards 3 of 3")
	check.Equal(t, "submitted while queued", strings.Contains(submit("77 2 shards=3\n"), "submitted"), false)
	says(t, submit(""), "submitted the shards 2 of 3")
	says(t, submit(""), "wrote 6 trials")
	check.Equal(t, "table", read(t, awkward+".csv"), strings.Join(run(t, study(), args[:3]...), "\n")+"\n")
	_, err := os.Stat("ran")
	check.Equal(t, "a shell left the text alone", os.IsNotExist(err), true)
}
