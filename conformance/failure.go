package conformance

import (
	"fmt"
	"runtime/debug"
)

// A failure is the panic that ends a check. Checks call so much of the user's
// code that they must recover anyway.
type failure struct{ err error }

func failf(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// try returns the failure or other panic that ends f.
func try(f func()) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case failure:
			err = p.err
		default:
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	f()
	return nil
}

// within says where any failure of f happened.
func within(where string, f func()) {
	if err := try(f); err != nil {
		failf("%s: %w", where, err)
	}
}
