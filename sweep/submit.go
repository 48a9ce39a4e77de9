package sweep

import (
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/swath-ecs/swath/internal/safefile"
	"github.com/swath-ecs/swath/sweep/internal/journal"
	"github.com/swath-ecs/swath/sweep/internal/slurm"
)

// submit queues the shards that are neither done nor queued, or merges if all are done.
func (j *job[P, R]) submit(ctx context.Context) error {
	folder, err := filepath.Abs(j.folder)
	if err != nil {
		return err
	}
	if folder, err = filepath.EvalSymlinks(folder); err != nil {
		return err
	}
	array := slurm.Array{Folder: folder, Shards: j.slurm, Options: j.sbatch}
	// The queue comes first, or a task that ends in between would seem to be missing.
	active, err := array.Active(ctx)
	if err != nil {
		return err
	}
	index, err := j.scan()
	if err != nil {
		return err
	}
	unfinished := j.shardsShortOf(journal.Done, index, j.slurm)
	if len(unfinished) == 0 {
		return j.writeResults(ctx)
	}
	if len(active) > 0 {
		notef(j.Stderr, "the shards %s of %d are queued or running", slurm.Ranges(slices.Sorted(maps.Keys(active))), j.slurm)
	}
	missing := slices.DeleteFunc(unfinished, func(shard int) bool { return active[shard] })
	if len(missing) == 0 {
		return nil
	}
	if failed := j.newNote(index).Failed; failed > 0 {
		notef(j.Stderr, "%d trials have failed and are tried again; -merge writes the table with their failures", failed)
	}
	if array.Command, err = j.taskCommand(folder); err != nil {
		return err
	}
	if err := j.claimFolder(); err != nil {
		return err
	}
	id, err := array.Submit(ctx, missing)
	if err == nil {
		notef(j.Stderr, "submitted the shards %s of %d as job %s, with logs in %s; when it has ended, repeat this command",
			slurm.Ranges(missing), j.slurm, id, j.folder)
	}
	return err
}

// claimFolder leaves the plan and the number of shards in the folder, before any task has started.
func (j *job[P, R]) claimFolder() error {
	header := j.header
	header.Shard.Count = j.slurm
	log, err := journal.Create(j.folder, header)
	if err != nil {
		return err
	}
	return log.Close()
}

// taskCommand returns this call without its flags for Slurm. It runs a copy of the program,
// which "go run" does not delete and a later build does not replace.
func (j *job[P, R]) taskCommand(folder string) ([]string, error) {
	path := filepath.Join(folder, program()+"-"+j.header.Build.SHA256[:12])
	if err := copyProgram(path); err != nil {
		return nil, err
	}
	command := []string{path}
	// The sweep may be a subcommand.
	if own := len(os.Args) - len(j.args); own > 1 && slices.Equal(os.Args[own:], j.args) {
		command = append(command, os.Args[1:own]...)
	}
	for _, f := range j.given {
		if f.name != "slurm" && f.name != "sbatch" {
			command = append(command, "-"+f.name+"="+f.value)
		}
	}
	return command, nil
}

func copyProgram(path string) error {
	// Tasks may be running an earlier copy, which has the same bytes.
	if info, err := os.Stat(path); err == nil && info.Mode()&0o100 != 0 {
		return nil
	}
	self, err := openProgram()
	if err != nil {
		return err
	}
	defer self.Close()
	err = safefile.Write(path, func(w io.Writer) error {
		_, err := io.Copy(w, self)
		return err
	})
	if err != nil {
		return err
	}
	return os.Chmod(path, 0o755)
}
