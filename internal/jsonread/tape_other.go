//go:build !amd64 || !gc || purego

package jsonread

// SIMD reports whether simdjson can run here.
var SIMD = false

// tape reads nothing, which leaves every element to the portable parser.
type tape struct{}

func (*tape) start([]byte)                           {}
func (*tape) wait()                                  {}
func (*tape) each(func(Reader)) (done int, all bool) { return 0, false }
