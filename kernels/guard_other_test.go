//go:build !linux && !darwin

package kernels_test

import "testing"

// guarded returns at least n bytes. Only the canaries protect them here.
func guarded(_ testing.TB, n int) []byte { return make([]byte, (n+63)&^63) }
