// Package textfile undoes the encodings in which editors and spreadsheets save
// text, and finds places in it.
package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// ErrNotUTF8 is the error for text in some encoding that does not declare itself.
var ErrNotUTF8 = errors.New("invalid UTF-8; save the file in that encoding")

// ErrGuessed is the warning for such text that was read all the same.
var ErrGuessed = errors.New("the file is not UTF-8, and was read as Windows-1252")

const byteOrderMark, replacement = "\ufeff", "\ufffd"

// binary matches a control character early in the first line, as archives have.
var binary = regexp.MustCompile(`^[^\r\n]{0,32}[^[:^cntrl:]\s]`)

// Decode returns data as UTF-8 without a byte order mark. The encoding is that
// of the mark, or else the named one, or else UTF-8 or UTF-16. With an error,
// Decode returns the text that comes before the fault.
func Decode(data []byte, name string) ([]byte, error) {
	name = encodingOf(data, name)
	enc, err := htmlindex.Get(cmp.Or(name, "UTF-8"))
	if err != nil {
		return nil, err
	}
	text, valid := data, len(data) // good UTF-8 is not copied
	if enc != unicode.UTF8 || !utf8.Valid(data) {
		text, _ = enc.NewDecoder().Bytes(data) // a decoder replaces bad bytes, and never fails
		valid = firstReplaced(text, data, enc)
	}
	// Tools that add a mark do not always look for one first.
	good := bytes.TrimLeft(text[:valid], byteOrderMark)
	isUTF32 := bytes.IndexByte(good[:min(len(good), 2)], 0) >= 0
	switch {
	case valid == len(text) && len(bytes.TrimSpace(good)) == 0:
		return nil, errors.New("the file is empty")
	case valid == len(text) && !isUTF32:
		return good, nil
	case isUTF32 || binary.Match(text):
		return nil, errors.New("the file is compressed, a spreadsheet or UTF-32, or binary as Parquet is; unpack it, export it as CSV or save it as UTF-8")
	case name == "":
		return good, ErrNotUTF8
	}
	return good, fmt.Errorf("invalid %s; the file is damaged or has another encoding", name)
}

// encodingOf returns the encoding that data declares, or else the given one.
func encodingOf(data []byte, given string) string {
	for _, name := range []string{"UTF-8", "UTF-16LE", "UTF-16BE"} {
		enc, _ := htmlindex.Get(name)
		if mark, _ := enc.NewEncoder().Bytes([]byte(byteOrderMark)); bytes.HasPrefix(data, mark) {
			return name
		}
	}
	// JSON and headers begin with ASCII, so a zero byte gives UTF-16 away.
	switch {
	case given != "" || len(data) < 2 || (data[0] == 0) == (data[1] == 0):
		return given
	case data[0] == 0:
		return "UTF-16BE"
	}
	return "UTF-16LE"
}

// firstReplaced returns the offset of the first U+FFFD that the decoder put in
// text for bad data, or len(text). One that data really holds encodes back to it.
func firstReplaced(text, data []byte, enc encoding.Encoding) (offset int) {
	for part := range bytes.SplitAfterSeq(text, []byte(replacement)) {
		offset += len(part)
		if !bytes.HasSuffix(part, []byte(replacement)) {
			break
		}
		source, err := enc.NewEncoder().Bytes(part)
		if err != nil || !bytes.HasPrefix(data, source) {
			return offset - len(replacement)
		}
		data = data[len(source):]
	}
	return offset
}

// End returns the line and column that follow text, from 1 and in characters.
func End(text []byte) (line, column int) {
	count := func(end string) int { return bytes.Count(text, []byte(end)) }
	lastLine := text[bytes.LastIndexAny(text, "\r\n")+1:]
	return 1 + count("\n") + count("\r") - count("\r\n"), 1 + utf8.RuneCount(lastLine)
}
