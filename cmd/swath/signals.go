package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// untilStopped returns a context that a signal ends, so that a run can end in
// good order. A second Ctrl-C or SIGTERM kills the process.
func untilStopped() (ctx context.Context, release func()) {
	asked, stopAsked := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(asked, stopAsked)
	notices := noticeSignals()
	if len(notices) == 0 {
		return asked, stopAsked
	}
	// These stay caught, for they repeat: a terminal and its shell both hang up.
	ctx, stopNotices := signal.NotifyContext(asked, notices...)
	return ctx, func() {
		stopNotices()
		stopAsked()
	}
}
