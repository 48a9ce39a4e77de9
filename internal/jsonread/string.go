package jsonread

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// quoted reads the string whose opening quote is at the current position.
func (t *text) quoted() []byte {
	start := t.pos + 1
	if end := stringStop(t.data, start); end < len(t.data) && t.data[end] == '"' {
		t.pos = end + 1
		return t.data[start:end]
	}
	return t.unescape()
}

func (t *text) unescape() []byte {
	start, s := t.pos, t.unescaped[:0]
	for t.pos++; t.pos < len(t.data); {
		switch c := t.data[t.pos]; {
		case c == '"':
			t.pos++
			t.unescaped = s
			return s
		case c == '\n' || c == '\r':
			Fail(start, "the string is not closed on its line")
		case c < ' ':
			Fail(t.pos, `a control character in a string must be written \u%04x`, c)
		case c == '\\':
			s = utf8.AppendRune(s, t.escape())
		default:
			s = append(s, c)
			t.pos++
		}
	}
	Fail(start, "the string is not closed before the end of the file")
	return nil
}

// escape reads the escape sequence at the current position.
func (t *text) escape() rune {
	at := t.pos
	if at+1 < len(t.data) {
		if i := strings.IndexByte(`"\/bfnrt`, t.data[at+1]); i >= 0 {
			t.pos += 2
			return rune("\"\\/\b\f\n\r\t"[i])
		}
	}
	r, ok := t.codeUnit()
	if !ok {
		Fail(at, `invalid escape sequence; a backslash itself is written \\`)
	}
	if utf16.IsSurrogate(r) {
		low, _ := t.codeUnit()
		if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
			Fail(at, "the escape sequence is half of a surrogate pair")
		}
	}
	return r
}

// codeUnit reads \uXXXX.
func (t *text) codeUnit() (rune, bool) {
	if len(t.data)-t.pos < len(`\uXXXX`) || !t.literal(`\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(t.data[t.pos:t.pos+4]), 16, 16)
	t.pos += 4
	return rune(unit), err == nil
}
