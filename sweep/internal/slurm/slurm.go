// Package slurm submits the shards of a sweep as a job array, through sbatch and squeue.
package slurm

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/swath-ecs/swath/internal/safefile"
)

// script never changes. Paths and parameters reach it as arguments, so no shell or sbatch ever parses them.
const script = `#!/bin/sh
# Runs one shard of a sweep. The arguments: the number of shards, the program and its flags.
shards=$1
shift
export GOMAXPROCS="${SLURM_CPUS_ON_NODE:-1}"
exec "$@" "-shard=$SLURM_ARRAY_TASK_ID/$shards"
`

// An Array is a sweep's job array.
type Array struct {
	Folder  string // absolute; gets the script and the logs
	Shards  int
	Command []string // a task runs this, with a flag for its shard, in the current folder
	Options []string // for sbatch
}

// name is the same for all jobs that work on the folder.
func (a Array) name() string { return fmt.Sprintf("sweep-%.6x", sha256.Sum256([]byte(a.Folder))) }

// Active returns the shards that are queued or running.
func (a Array) Active(ctx context.Context) (map[int]bool, error) {
	out, err := call(ctx, "squeue", "--noheader", "--array", "--name="+a.name(), "--format=%F %K %k")
	if err != nil {
		return nil, err
	}
	active := make(map[int]bool)
	for line := range strings.Lines(out) {
		var job, shard, shards int
		if _, err := fmt.Sscanf(line, "%d %d shards=%d", &job, &shard, &shards); err != nil {
			return nil, fmt.Errorf("squeue printed %q, which is no task of a sweep", line)
		}
		if shards != a.Shards {
			return nil, fmt.Errorf("job %d is running this sweep in %d shards, not %d; wait for it or cancel it", job, shards, a.Shards)
		}
		active[shard] = true
	}
	return active, nil
}

// Submit queues a task for each of the shards, and returns the job's id.
func (a Array) Submit(ctx context.Context, shards []int) (string, error) {
	path := filepath.Join(a.Folder, "task.sh")
	err := safefile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, script)
		return err
	})
	if err != nil {
		return "", err
	}
	// Of two options, the later counts.
	args := append([]string{"--output=" + a.logPattern(), "--open-mode=append"}, a.Options...)
	args = append(args, "--parsable", "--job-name="+a.name(), "--comment=shards="+strconv.Itoa(a.Shards), "--array="+Ranges(shards))
	args = append(args, path, strconv.Itoa(a.Shards))
	out, err := call(ctx, "sbatch", append(args, a.Command...)...)
	job, _, _ := strings.Cut(strings.TrimSpace(out), ";")
	return job, err
}

// logPattern names a log in the folder for each task.
func (a Array) logPattern() string {
	if strings.Contains(a.Folder, `\`) {
		// A backslash turns all placeholders off, so the tasks share a log.
		return strings.ReplaceAll(a.Folder, `\`, `\\`) + "/slurm.log"
	}
	return strings.ReplaceAll(a.Folder, "%", "%%") + "/slurm-%A-%a.log"
}

func call(ctx context.Context, program string, args ...string) (string, error) {
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &said
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", strings.TrimSpace(program+" "+said.String()), err)
	}
	return string(out), nil
}

// Ranges spells ascending numbers as in "1-3,7".
func Ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		part := strconv.Itoa(numbers[0])
		if n > 1 {
			part += "-" + strconv.Itoa(numbers[n-1])
		}
		parts = append(parts, part)
		numbers = numbers[n:]
	}
	return strings.Join(parts, ",")
}
