package jsonread

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf16"
	"unicode/utf8"
)

// toUTF8 returns data as UTF-8 without a byte order mark. With an error, it
// returns the text that comes before the fault.
func toUTF8(data []byte) ([]byte, error) {
	// JSON begins with an ASCII character, so zero bytes give the width away.
	has := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case has("\xff\xfe\x00\x00"), has("\x00\x00\xfe\xff"), has("{\x00\x00\x00"), has("\x00\x00\x00{"):
		return nil, errors.New("the file is UTF-32; save it as UTF-8")
	case has("\x1f\x8b"), has("PK\x03\x04"):
		return nil, errors.New("the file is compressed; unpack it first")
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
			return data[:i], errors.New("invalid UTF-8; save the file in that encoding")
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
