package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/swath-ecs/swath/scheduler"
)

const maxMessage = 4096

// A failure is all that is kept of a trial's error.
type failure struct {
	message string
	stack   []byte // where the trial or one of its systems panicked, if one did
}

func newFailure(message string, stack []byte) *failure {
	message = strings.ToValidUTF8(message[:min(len(message), maxMessage)], "\uFFFD")
	return &failure{cmp.Or(message, "an error without a message"), stack}
}

func (f *failure) Error() string { return f.message }

var exited = &failure{message: "its goroutine exited"}

// protect calls f, and returns how that failed, or nil. It gives f a goroutine,
// since nothing else stops [runtime.Goexit].
func protect(f func() error) *failure { //nolint:unparam // generic code uses the result
	done := make(chan *failure, 1)
	go func() {
		outcome := exited
		defer func() {
			if value := recover(); value != nil {
				outcome = newFailure(fmt.Sprint("panic: ", value), debug.Stack())
			}
			done <- outcome
		}()
		outcome = failureOf(f()) // an error's own methods may panic too
	}()
	return <-done
}

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}
	if system, ok := errors.AsType[*scheduler.SystemError](err); ok {
		return newFailure(err.Error(), system.Stack)
	}
	return newFailure(err.Error(), nil)
}
