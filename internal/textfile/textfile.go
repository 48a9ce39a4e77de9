// Package textfile undoes the encodings in which editors and spreadsheets save
// text, and finds places in it.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf16"
	"unicode/utf8"
)

// ErrNotUTF8 is the error for text in some encoding that does not declare itself.
var ErrNotUTF8 = errors.New("invalid UTF-8; save the file in that encoding")

// Decode returns data, which is UTF-8 or UTF-16, as UTF-8 without a byte order
// mark. With an error, it returns the text that comes before the fault.
func Decode(data []byte) ([]byte, error) {
	// JSON and headers begin with ASCII, so zero bytes give the width away.
	has := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case has("\xff\xfe\x00\x00"), has("\x00\x00\xfe\xff"), has("{\x00\x00\x00"), has("\x00\x00\x00{"):
		return nil, errors.New("the file is UTF-32; save it as UTF-8")
	case has("\x1f\x8b"), has("\x28\xb5\x2f\xfd"):
		return nil, errors.New("the file is compressed; unpack it first")
	case has("PK\x03\x04"), has("\xd0\xcf\x11\xe0"):
		return nil, errors.New("the file is compressed or is a spreadsheet; unpack it, or export it as CSV")
	case has("\xff\xfe"):
		return fromUTF16(data[2:], binary.LittleEndian)
	case has("\xfe\xff"):
		return fromUTF16(data[2:], binary.BigEndian)
	case len(data) >= 2 && data[0] != 0 && data[1] == 0:
		return fromUTF16(data, binary.LittleEndian)
	case len(data) >= 2 && data[0] == 0 && data[1] != 0:
		return fromUTF16(data, binary.BigEndian)
	}
	// Tools that add a mark do not always look for one first.
	data = bytes.TrimLeft(data, "\ufeff")
	if utf8.Valid(data) {
		return data, nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError && size == 1 {
			return data[:i], ErrNotUTF8
		}
		i += size
	}
}

func fromUTF16(data []byte, order binary.ByteOrder) ([]byte, error) {
	out := make([]byte, 0, len(data)/2)
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) {
			if len(data) < 4 {
				break
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[2:]))); r == utf8.RuneError {
				break
			}
			data = data[2:]
		}
		out = utf8.AppendRune(out, r)
	}
	if len(data) > 0 {
		return out, errors.New("invalid UTF-16; save the file as UTF-8")
	}
	return out, nil
}

// windows1252 is where that encoding differs from Latin-1, from 0x80 on.
var windows1252 = []rune("€\x00‚ƒ„…†‡ˆ‰Š‹Œ\x00Ž\x00\x00‘’“”•–—˜™š›œ\x00žŸ")

// FromWindows1252 returns data as UTF-8. It reports false if data is unlikely to
// be Windows-1252, because it has an unassigned byte or is UTF-8 in part.
func FromWindows1252(data []byte) ([]byte, bool) {
	out := make([]byte, 0, len(data)+len(data)/16)
	for i, c := range data {
		r := rune(c)
		if c >= 0x80 {
			if c < 0xa0 {
				r = windows1252[c-0x80]
			}
			if _, size := utf8.DecodeRune(data[i:]); size > 1 || r == 0 {
				return nil, false
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return out, true
}

// End returns the line and column that follow text, from 1 and in characters.
func End(text []byte) (line, column int) {
	line, column = 1, 1
	for i, c := range text {
		switch {
		case c == '\n' && i > 0 && text[i-1] == '\r':
		case c == '\n' || c == '\r':
			line, column = line+1, 1
		case c&0xc0 != 0x80:
			column++
		}
	}
	return line, column
}
