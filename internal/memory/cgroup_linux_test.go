package memory

import (
	"testing"
	"testing/fstest"
)

func TestControlGroups(t *testing.T) {
	const (
		v2 = "1 0 0:1 / /cg rw shared:4 - cgroup2 cgroup2 rw\n"
		v1 = "2 0 0:2 / /cg/mem rw - cgroup cgroup rw,cpu,memory\n"
	)
	for name, c := range map[string]struct {
		groups, mounts string
		files          map[string]string
		want           uint64
	}{
		"no limit":    {"0::/a\n", v2, map[string]string{"cg/a/memory.max": "max\n"}, 1100},
		"own":         {"0::/a/b\n", v2, map[string]string{"cg/a/b/memory.max": "300\n"}, 400},
		"above":       {"0::/a/b\n", v2, map[string]string{"cg/a/memory.max": "200\n", "cg/a/b/memory.max": "300\n"}, 300},
		"beside":      {"0::/a\n", v2, map[string]string{"cg/b/memory.max": "200\n"}, 1100},
		"swap":        {"0::/a/b\n", v2, map[string]string{"cg/a/memory.swap.max": "0\n", "cg/a/b/memory.max": "300\n"}, 300},
		"container":   {"0::/\n", v2, map[string]string{"cg/memory.max": "300\n", "cg/memory.swap.max": "5\n"}, 305},
		"without ids": {"", "", map[string]string{"sys/fs/cgroup/memory.max": "300\n"}, 400},
		"subtree":     {"0::/a b/c:d\n", `1 0 0:1 /a\040b /c\040g rw - cgroup2 none rw`, map[string]string{"c g/c:d/memory.max": "300\n"}, 400},
		"version 1":   {"4:cpu,memory:/a/b\n0::/\n", v2 + v1, map[string]string{"cg/mem/a/memory.limit_in_bytes": "300\n"}, 400},
		"with swap":   {"4:memory:/a\n", v1, map[string]string{"cg/mem/a/memory.memsw.limit_in_bytes": "350\n"}, 350},
		"unseen":      {"4:memory:/\n", v1, map[string]string{"cg/mem/memory.stat": "rss 1\nhierarchical_memory_limit 200\n"}, 300},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.groups)}, "proc/self/mountinfo": {Data: []byte(c.mounts)}}
		for path, text := range c.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := withinGroups(root, 1000, 100); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
