// Package modlimit has an error for each field of wasm.Limits that the command
// line has a flag for. A message that names the field wraps its error.
package modlimit

import "errors"

// The text of each error is the name of its field.
var (
	ErrMemory = errors.New("MaxMemory")
	ErrOutput = errors.New("MaxOutput")
	ErrValue  = errors.New("MaxValue")
)
