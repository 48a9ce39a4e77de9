// Package check holds the assertions that the tests of the store and its
// layers share.
package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Equal fails the test unless got equals want.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// Slice fails the test unless got holds just the wanted elements, in order.
func Slice[T comparable](t testing.TB, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// OK fails the test if err is not nil.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Panics fails the test unless f panics with a message that contains want.
func Panics(t testing.TB, want string, f func()) {
	t.Helper()
	var p any
	func() {
		defer func() { p = recover() }()
		f()
	}()
	if p == nil || !strings.Contains(fmt.Sprint(p), want) {
		t.Fatalf("panic = %v, want one that says %q", p, want)
	}
}

// NoAllocs fails the test if f allocates once it has warmed up.
func NoAllocs(t testing.TB, what string, f func()) {
	t.Helper()
	for range 5 {
		f()
	}
	n := testing.AllocsPerRun(20, f)
	// The count is the whole process's, so it may include other schedulers' workers as they first go to sleep.
	if n > 0 && !Instrumented() {
		n = testing.AllocsPerRun(20, f)
	}
	if n > 0 && !Instrumented() {
		t.Errorf("%s allocates %v times", what, n)
	}
}
