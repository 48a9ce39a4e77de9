// Package jsonread reads JSON strictly, a value at a time, and says where it
// went wrong.
//
// There are two parsers behind one [Reader]. The portable one defines what is
// accepted and words every error. simdjson parses parts of a list ahead of it,
// and hands back to the portable one whatever it is unsure of.
//
// A failure unwinds by panic as far as [Read], which keeps the decoders short
// and their fast path free of checks.
package jsonread

import "fmt"

// Kind is the type of a JSON value.
type Kind uint8

// The kinds. The zero Kind is text that starts no value.
const (
	Null Kind = iota + 1
	Bool
	Number
	String
	List
	Object
)

// String names the kind as a message would.
func (k Kind) String() string {
	return [...]string{"nothing", "null", "true or false", "a number", "a string", "a list", "an object"}[k]
}

// A Reader is a position in a document. Each method fails if what comes next
// is not what it reads.
type Reader interface {
	// Offset returns the position of the next key or value.
	Offset() int
	// Peek returns the kind of the next value.
	Peek() Kind
	// Member moves to member i of an object, counting from zero, and reports
	// whether there is one. Key and then the value must be read next.
	Member(i int) bool
	// Element is Member for a list.
	Element(i int) bool
	// Key reads a key. The result lasts until the next call of Key or Text.
	Key() []byte
	// Text reads a string, on the terms of Key.
	Text() []byte
	// Bool reads true or false.
	Bool() bool
	// Float reads a number, rounded once to a float of that many bits.
	Float(bits int) float64
	// Integer reads a whole number exactly, however it is written.
	Integer() (magnitude uint64, negative bool)
}

// A failure is the value of the panic that Fail raises.
type failure struct {
	offset int
	err    error
}

// Fail ends the reading with an error about the key or value at the offset.
// Its arguments are those of [fmt.Errorf].
func Fail(offset int, format string, args ...any) {
	panic(&failure{offset, fmt.Errorf(format, args...)})
}

// try returns the failure of f, if any.
func try(f func()) (failed *failure) {
	defer func() {
		if p := recover(); p != nil {
			var ok bool
			if failed, ok = p.(*failure); !ok {
				panic(p)
			}
		}
	}()
	f()
	return nil
}

// Skip reads a value and discards it.
func Skip(r Reader) {
	switch r.Peek() {
	case Object:
		for i := 0; r.Member(i); i++ {
			r.Key()
			Skip(r)
		}
	case List:
		for i := 0; r.Element(i); i++ {
			Skip(r)
		}
	default:
		t, ok := r.(*text)
		if !ok {
			doubt()
		}
		t.skipScalar()
	}
}

// doubt makes the portable parser read the current element again.
func doubt() { panic(&failure{}) }

// maxQuoted bounds how much of a file a message repeats.
const maxQuoted = 60

// Quote returns s fit for a message: quoted, escaped and not too long.
func Quote[S string | []byte](s S) string {
	if len(s) > maxQuoted {
		return fmt.Sprintf("%.*q...", maxQuoted/2, s)
	}
	return fmt.Sprintf("%q", s)
}
