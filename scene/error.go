package scene

import (
	"errors"
	"fmt"
	"strings"

	"github.com/swath-ecs/swath/internal/scenelimit"
	"github.com/swath-ecs/swath/scene/internal/csvtext"
)

// The causes that a caller can act on. Test for them with [errors.Is].
var (
	// ErrLimit is for input past one of the [Limits].
	ErrLimit = scenelimit.Err

	// ErrDecimal is for a number such as 1,234 in a table whose other numbers
	// do not tell what it means. [Options.Decimal] settles it.
	ErrDecimal = csvtext.ErrDecimal

	// ErrFormat is for a file name or [Format] that is not a supported one.
	ErrFormat = errors.New("unsupported format")
)

// An Error is a fault in a scene, read or written.
type Error struct {
	File         string
	Line, Column int    // from 1, in characters; zero if they do not apply
	Path         string // the keys that lead to the fault, as in entities[2].mass, or a column
	Err          error
}

// Error has the form "file:line:column: path: cause", less the empty parts.
// Without a file or a path, it begins with "scene: ".
func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place = strings.TrimPrefix(fmt.Sprintf("%s:%d:%d", e.File, e.Line, e.Column), ":")
	}
	if place == "" && e.Path == "" {
		place = "scene"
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
