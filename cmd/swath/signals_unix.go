//go:build unix

package main

import (
	"os"
	"os/signal"
	"syscall"
)

// noticeSignals tell that the terminal is gone or the processor time used up.
func noticeSignals() []os.Signal {
	// Catching a hangup would undo nohup.
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{syscall.SIGXCPU}
	}
	return []os.Signal{syscall.SIGXCPU, syscall.SIGHUP}
}

// outliveReaders makes a write to a standard stream that nobody reads fail,
// where it would kill the process.
func outliveReaders() { signal.Ignore(syscall.SIGPIPE) }
