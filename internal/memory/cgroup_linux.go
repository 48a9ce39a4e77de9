package memory

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// withinGroups returns how much of a machine's memory and swap the process's
// control groups allow, in version 1 or 2. The file system is the machine's root.
func withinGroups(root fs.FS, ram, swap uint64) uint64 {
	both := uint64(math.MaxUint64)
	for _, dir := range groupFolders(root) {
		limit := func(file string) uint64 { return parseLimit(read(root, dir, file)) }
		ram = min(ram, limit("memory.max"), limit("memory.limit_in_bytes"))
		swap = min(swap, limit("memory.swap.max"))
		both = min(both, limit("memory.memsw.limit_in_bytes"))
		// Version 1 also tells of the groups above, which a container cannot see.
		for line := range strings.Lines(read(root, dir, "memory.stat")) {
			switch key, value, _ := strings.Cut(line, " "); key {
			case "hierarchical_memory_limit":
				ram = min(ram, parseLimit(value))
			case "hierarchical_memsw_limit":
				both = min(both, parseLimit(value))
			}
		}
	}
	return min(ram+swap, both)
}

// A mount shows a group, and those below it, in a folder.
type mount struct{ group, dir string }

// groupFolders lists the folders of the process's groups and of all above them.
func groupFolders(root fs.FS) (dirs []string) {
	v1, v2 := groupMounts(root)
	for line := range strings.Lines(read(root, "proc/self/cgroup")) {
		_, line, _ = strings.Cut(strings.TrimSuffix(line, "\n"), ":")
		controllers, group, _ := strings.Cut(line, ":")
		mounts := v2
		if hasMemory(controllers) {
			mounts = v1
		} else if controllers != "" {
			continue
		}
		for _, m := range mounts {
			below, ok := strings.CutPrefix(group+"/", strings.TrimSuffix(m.group, "/")+"/")
			if !ok || strings.HasPrefix(below, "../") {
				continue
			}
			for below = path.Clean(below); below != "." && below != "/"; below = path.Dir(below) {
				dirs = append(dirs, path.Join(m.dir, below))
			}
			dirs = append(dirs, m.dir)
		}
	}
	if dirs == nil {
		// A container sees its own group at the usual place, whatever /proc says.
		return []string{"sys/fs/cgroup", "sys/fs/cgroup/memory"}
	}
	return dirs
}

// groupMounts finds the mounts that may limit memory. See proc_pid_mountinfo(5).
func groupMounts(root fs.FS) (v1, v2 []mount) {
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`).Replace
	for line := range strings.Lines(read(root, "proc/self/mountinfo")) {
		before, after, _ := strings.Cut(line, " - ")
		where, what := strings.Fields(before), strings.Fields(after)
		if len(where) < 5 || len(what) < 2 {
			continue
		}
		m := mount{unescape(where[3]), unescape(where[4])}
		if what[0] == "cgroup2" {
			v2 = append(v2, m)
		} else if what[0] == "cgroup" && hasMemory(what[len(what)-1]) {
			v1 = append(v1, m)
		}
	}
	return v1, v2
}

func hasMemory(list string) bool { return slices.Contains(strings.Split(list, ","), "memory") }

// read returns the text of a file, or none if it cannot be read.
func read(root fs.FS, parts ...string) string {
	text, _ := fs.ReadFile(root, strings.TrimPrefix(path.Join(parts...), "/"))
	return string(text)
}

// parseLimit takes all but a number, such as "max", for no limit.
func parseLimit(text string) uint64 {
	limit, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return math.MaxUint64
	}
	return limit
}
