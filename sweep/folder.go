package sweep

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/swath-ecs/swath/internal/safefile"
	"github.com/swath-ecs/swath/internal/tabular"
	"github.com/swath-ecs/swath/sweep/internal/journal"
)

// openProgram opens the executable that is running, even if Linux has since replaced its file.
func openProgram() (*os.File, error) {
	if runtime.GOOS == "linux" {
		return os.Open("/proc/self/exe")
	}
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// thisBuild goes by the program's bytes, since a revision says nothing of uncommitted changes.
var thisBuild = sync.OnceValues(func() (journal.Build, error) {
	file, err := openProgram()
	if err != nil {
		return journal.Build{}, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	build := journal.Build{SHA256: fmt.Sprintf("%x", hash.Sum(nil))}
	if info, ok := debug.ReadBuildInfo(); ok {
		build.Info = info.String()
	}
	return build, err
})

// openFolder finds out before any trial runs whether their results can be written.
func (j *job[P, R]) openFolder() (err error) {
	j.header = journal.Header{Plan: j.settings(), Trials: j.plan.Len(), Shard: j.shard}
	if j.Out == "" {
		j.folder, err = os.MkdirTemp("", "sweep")
		return err
	}
	if j.header.Build, err = thisBuild(); err != nil {
		return fmt.Errorf("cannot identify the program's build: %w", err)
	}
	if !j.sharded {
		if err := safefile.Check(j.Out); err != nil {
			return err
		}
	}
	if j.merge {
		return nil
	}
	if err := os.Mkdir(j.folder, 0o777); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func (j *job[P, R]) closeFolder() {
	if j.Out == "" {
		os.RemoveAll(j.folder)
	}
}

// settings returns all that decides the results, but for the build.
func (j *job[P, R]) settings() map[string]string {
	settings := j.plan.Settings()
	for key, fields := range map[string][]tabular.Field{"parameters": j.shape.params, "results": j.shape.results} {
		columns := make([]string, len(fields))
		for i, f := range fields {
			columns[i] = fmt.Sprint(f.Name, " ", f.Kind)
		}
		settings[key] = strings.Join(columns, ", ")
	}
	// The defaults of the program's own flags belong to its build, and may depend on the machine.
	for _, f := range j.given {
		if j.Flags != nil && j.Flags.Lookup(f.name) != nil && !slices.Contains(j.OutputFlags, f.name) {
			settings["-"+f.name] = strings.TrimSpace(fmt.Sprintf("%s %q", settings["-"+f.name], f.value))
		}
	}
	return settings
}

// scan reads what the folder has for this shard, and refuses what must not be mixed with it.
func (j *job[P, R]) scan() (*journal.Index, error) {
	index, err := journal.Scan(j.folder, j.plan.Len(), func(f journal.File) (bool, error) {
		if change := firstChange(f.Plan, j.header.Plan); change != "" {
			return false, fmt.Errorf("%s has trials of another plan, %s; repeat that plan, choose another -out, or remove the folder", j.folder, change)
		}
		if f.Build.SHA256 != j.header.Build.SHA256 && !j.mixBuilds {
			return false, fmt.Errorf("%s has trials of another build of the program (%.12s, not %.12s); choose another -out, remove the folder, "+
				"or add -mix-builds if the change leaves their results as they are", j.folder, f.Build.SHA256, j.header.Build.SHA256)
		}
		return f.Shard.Count != j.shard.Count || f.Shard == j.shard, nil
	})
	if err != nil {
		return nil, err
	}
	for _, path := range index.Damaged {
		if !slices.Contains(j.damaged, path) {
			notef(j.Stderr, "warning: %s is damaged; the trials after the damage count as missing", path)
		}
	}
	j.damaged = index.Damaged
	return index, nil
}

// firstChange tells one way in which two plans differ, or nothing.
func firstChange(was, is map[string]string) string {
	both := maps.Clone(is)
	maps.Copy(both, was)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if was[key] != is[key] {
			return fmt.Sprintf("with %s %.200s instead of %.200s", key, cmp.Or(was[key], "unset"), cmp.Or(is[key], "unset"))
		}
	}
	return ""
}
