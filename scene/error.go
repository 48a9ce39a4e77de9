package scene

import (
	"errors"
	"fmt"
	"strings"

	"github.com/swath-ecs/swath/internal/csvtext"
	"github.com/swath-ecs/swath/internal/jsonread"
)

// The errors for passing the limits of a [Loader]. Test for them with
// [errors.Is].
var (
	ErrTooLarge = errors.New("the file is too large")
	ErrTooDeep  = jsonread.ErrTooDeep
	ErrTooMany  = errors.New("too many entities")
	ErrTooWide  = csvtext.ErrTooWide
	ErrMemory   = errors.New("not enough memory")
)

// ErrDecimal is the error for a number such as 1,234 in a table whose other
// numbers do not tell what it means. [Loader.Decimal] settles it.
var ErrDecimal = csvtext.ErrDecimal

// ErrFormat is the error for a file name whose extension is not that of a
// supported format.
var ErrFormat = errors.New("unsupported format")

// An Error is a fault in a scene, read or written.
type Error struct {
	File         string
	Line, Column int    // from 1, in characters; zero if they do not apply
	Path         string // the keys that lead to the fault, as in entities[2].mass, or a column
	Err          error
}

// Error has the form "file:line:column: path: cause", less the empty parts.
func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place = strings.TrimPrefix(fmt.Sprintf("%s:%d:%d", e.File, e.Line, e.Column), ":")
	}
	var b strings.Builder
	for _, part := range []string{place, e.Path} {
		if part != "" {
			b.WriteString(part + ": ")
		}
	}
	fmt.Fprint(&b, e.Err)
	return b.String()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// BadParam returns an error that, when a system kind returns it, is reported at
// the value of that key. The other arguments are those of [fmt.Errorf].
func BadParam(key, format string, args ...any) error {
	return &Error{Path: key, Err: fmt.Errorf(format, args...)}
}

// unprefixed words another package's error for the author of a file.
type unprefixed struct {
	error
	pkg string
}

func (u unprefixed) Error() string { return strings.TrimPrefix(u.error.Error(), u.pkg+": ") }
func (u unprefixed) Unwrap() error { return u.error }
