// Package csvcell writes the cells of comma-separated rows.
package csvcell

import (
	"bytes"
	"strings"
	"unicode"
)

// LooksLikeFormula reports whether text needs a guard. A spreadsheet runs a cell
// that begins like a formula, even in quotes, but not one that begins with an
// apostrophe. Text that already looks guarded counts too, so that reading can
// always take one apostrophe off.
func LooksLikeFormula(text []byte) bool {
	text = bytes.TrimLeft(text, "'")
	if len(text) > 0 && (text[0] == '\t' || text[0] == '\r') {
		return true
	}
	text = bytes.TrimLeftFunc(text, unicode.IsSpace)
	return len(text) > 0 && strings.IndexByte("=+-@", text[0]) >= 0
}

// Append appends text as a cell, in quotes if it needs them. The guard is an apostrophe before it.
func Append(b, text []byte, guard bool) []byte {
	// Semicolons and tabs are quoted for the spreadsheets that split on them.
	quote := len(text) > 0 && (text[0] == ' ' || text[0] == '#' || text[len(text)-1] == ' ' ||
		bytes.ContainsAny(text, ",;\"\t\r\n\x00"))
	if quote {
		b = append(b, '"')
	}
	if guard {
		b = append(b, '\'')
	}
	if !quote {
		return append(b, text...)
	}
	for _, c := range text {
		if b = append(b, c); c == '"' {
			b = append(b, c)
		}
	}
	return append(b, '"')
}
