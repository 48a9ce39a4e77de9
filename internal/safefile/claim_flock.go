//go:build darwin || freebsd || linux || netbsd || openbsd

package safefile

import (
	"errors"
	"os"
	"syscall"
)

// claim marks a file as in use until it is closed or the process dies. The lock
// must be on the descriptor that writes: SMB refuses writes through any other.
func claim(f *os.File) {
	// Where locks do not work, they fail for claimed too.
	_ = syscall.Flock(int(f.Fd()), syscall.LOCK_EX)
}

// rename moves a claimed file. It stays open, so that no sweep takes it meanwhile.
func rename(f *os.File, path string) error { return os.Rename(f.Name(), path) }

// awaitTurn waits until no other process is overwriting f, and keeps them out
// until f is closed. It avoids flock, which a script may hold around this program.
func awaitTurn(f *os.File) {
	_ = syscall.FcntlFlock(f.Fd(), syscall.F_SETLKW, &syscall.Flock_t{Type: syscall.F_WRLCK})
}

// claimed reports whether a file is in use, and whether that can be known.
func claimed(path string) (held, known bool) {
	f, err := os.Open(path)
	if err != nil {
		return false, false
	}
	defer f.Close()
	err = syscall.Flock(int(f.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	held = errors.Is(err, syscall.EWOULDBLOCK)
	return held, held || err == nil
}
