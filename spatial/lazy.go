package spatial

import (
	"sync"
	"sync/atomic"
)

// A lazy guards something that the first search to need it builds, while others wait.
type lazy struct {
	mu    sync.Mutex
	built atomic.Uint64 // the build of the grid that it is for
}

func (l *lazy) ensure(build uint64, prepare func()) {
	if l.built.Load() == build {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.built.Load() != build {
		prepare()
		l.built.Store(build)
	}
}
