package csvtext

import (
	"bytes"
	"strings"
	"unicode"
)

// A spreadsheet runs a cell that begins like a formula, even in quotes, but not
// one that begins with an apostrophe. The same guard keeps an empty text from
// reading as no value, and "Total" from reading as a summary. Text that already
// looks guarded gets another apostrophe, so that reading can always take one off.
func needsGuard(text []byte) bool {
	text = bytes.TrimLeft(text, "'")
	if len(text) == 0 || text[0] == '\t' || text[0] == '\r' || isTotal(text) {
		return true
	}
	text = bytes.TrimLeftFunc(text, unicode.IsSpace)
	return len(text) > 0 && strings.IndexByte("=+-@", text[0]) >= 0
}

var totals = []string{"total", "totals", "total:", "subtotal", "grand total", "sum", "average"}

func isTotal(text []byte) bool {
	for _, word := range totals {
		if len(text) == len(word) && strings.EqualFold(string(text), word) {
			return true
		}
	}
	return false
}

// Text returns the text that [AppendText] made a cell from.
func Text(cell []byte) string {
	if len(cell) > 0 && cell[0] == '\'' && needsGuard(cell) {
		cell = cell[1:]
	}
	return string(cell)
}

// AppendText appends text as a cell of a comma-separated row, such that no
// spreadsheet takes it for a formula.
func AppendText(b, text []byte) []byte { return appendCell(b, text, needsGuard(text)) }

// AppendCell is AppendText for what cannot be a formula and is not empty.
func AppendCell(b, text []byte) []byte { return appendCell(b, text, false) }

func appendCell(b, text []byte, guard bool) []byte {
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
