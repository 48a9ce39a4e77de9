package graph_test

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
)

func TestAListTooLargeForMemoryIsAnError(t *testing.T) {
	type bulky [1 << 10]byte
	g := newGraph[bulky](store.NewWorld(), true)
	edges := make([]graph.Edge[bulky], 1<<17) // never touched, and four times as large in a graph

	statm, err := os.ReadFile("/proc/self/statm")
	check.OK(t, err)
	var pages uint64
	_, err = fmt.Sscan(string(statm), &pages)
	check.OK(t, err)
	var old, now syscall.Rlimit
	check.OK(t, syscall.Getrlimit(syscall.RLIMIT_AS, &old))
	check.OK(t, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: pages*uint64(os.Getpagesize()) + 200<<20, Max: old.Max}))
	defer func() { check.OK(t, syscall.Setrlimit(syscall.RLIMIT_AS, &old)) }()
	if check.OK(t, syscall.Getrlimit(syscall.RLIMIT_AS, &now)); now == old {
		t.Skip("this emulator ignores limits on memory")
	}
	if err := g.SetAll(edges); !errors.Is(err, graph.ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
}
