package csvtext

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/swath-ecs/swath/internal/scenelimit"
)

// maxPreamble is how many lines of titles and remarks may precede the header.
const maxPreamble = 1000

// separators are those that are tried before the space.
const separators = ",;\t|"

// ErrNoHeader is the error for text in which no line names a known column.
var ErrNoHeader = errors.New("no header row")

// Fold returns a column's name without what people vary: case, spaces,
// underscores, and a unit in brackets at the end, which it returns too.
func Fold(name string) (folded, unit string) {
	name = strings.TrimSpace(name)
	if i := strings.IndexAny(name, "(["); i > 0 && strings.ContainsAny(name[len(name)-1:], ")]") {
		name, unit = name[:i], name[i:]
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name), unit
}

// A candidate is a line, split one way, that may be the header.
type candidate struct {
	scanner
	start     int
	known     int  // how many of its cells are known names
	commented bool // as NumPy writes a header
}

// sure reports whether c is more than a line of metadata such as "Name,Export".
func (c *candidate) sure() bool {
	return !c.commented && (c.known >= 2 || c.known == 1 && filled(c.cells) == 1)
}

// findHeader reads the header and settles the separator.
func (t *Table) findHeader(known func(string) bool) *Fault {
	seps := []byte(separators)
	line, next := t.line()
	if sep, ok := declaredSeparator(line); ok {
		seps, t.pos = []byte{sep}, next
	}
	first := t.pos
	best, fault := t.search(first, seps, known)
	if fault == nil && best.known == 0 {
		// Spaces come last, or a title that mentions x and y would be a header.
		best, fault = t.search(first, []byte{' '}, known)
	}
	if fault != nil {
		return fault
	}
	if best.known == 0 {
		return &Fault{first, ErrNoHeader}
	}
	if len(best.cells) == 1 {
		// "x (m) y (m)" passes for one column with a long unit.
		t.pos = best.start
		if spaced, fault := t.try(' ', known); fault == nil && spaced.known > 1 {
			best = spaced
		}
	}
	best.settleSeparator()
	t.scanner, t.Header = best.at(first), slices.Clone(best.cells)
	if fault := t.skipPreamble(best.start); fault != nil {
		return fault
	}
	t.pos = best.pos
	return nil
}

// search returns the line from first on that is most like a header.
func (t *Table) search(first int, seps []byte, known func(string) bool) (best candidate, _ *Fault) {
	t.pos = first
	for n := 0; n < maxPreamble && !t.done() && !best.sure(); n++ {
		var here candidate
		for _, sep := range seps {
			c, fault := t.try(sep, known)
			if fault != nil && errors.Is(fault.Err, scenelimit.ErrColumns) {
				return best, fault
			}
			if c.known > here.known {
				here = c
			}
		}
		if here.known > best.known || here.sure() && (here.known >= 2 || best.commented && best.known < 2) {
			best = here
		}
		_, t.pos = t.line()
	}
	return best, nil
}

// declaredSeparator reads the line by which a file tells Excel its separator.
func declaredSeparator(line []byte) (sep byte, ok bool) {
	line = bytes.TrimPrefix(line, []byte(`"`))
	if len(line) < len("sep=;") || !bytes.EqualFold(line[:4], []byte("sep=")) {
		return 0, false
	}
	return line[4], bytes.IndexByte([]byte(",;\t|:"), line[4]) >= 0
}

func (t *Table) try(sep byte, known func(string) bool) (candidate, *Fault) {
	c := candidate{scanner: t.at(t.pos), start: t.pos}
	c.splitAt(sep)
	if c.atComment() {
		c.pos, c.commented = c.pastPadding(c.pos)+1, true
	}
	if fault := c.row(); fault != nil {
		return c, fault
	}
	// A "#" alone heads a column of row numbers.
	c.commented = c.commented && len(c.cells[0].Text) > 0
	if c.aligned {
		c.joinUnits()
	}
	for _, cell := range c.cells {
		if name, _ := Fold(string(cell.Text)); known(name) {
			c.known++
		}
	}
	if c.aligned && c.known > 0 && c.isProse() {
		c.known = 0
	}
	return c, nil
}

// skipPreamble moves to the header, and makes sure that no data is passed over.
func (t *Table) skipPreamble(header int) *Fault {
	first, skipped := 0, 0
	for t.pos < header {
		line, next := t.line()
		if text := bytes.Trim(line, " \t\""+string(t.sep)); len(text) > 0 && text[0] != '#' {
			if cells, numbers := t.survey(line); cells >= filled(t.Header) && 2*numbers > filled(t.Header) {
				return Faultf(t.pos, "this row of numbers is above the header; move the header to the top")
			}
			if skipped++; skipped == 1 {
				first = t.pos
			}
		}
		t.pos = next
	}
	if skipped > 0 {
		t.Warnings = append(t.Warnings, Faultf(first, "skipped %s above the header", Count(skipped, "line")))
	}
	return nil
}

// survey counts the cells and numbers of a line that may not be valid CSV.
func (t *Table) survey(line []byte) (cells, numbers int) {
	parts := bytes.SplitSeq(line, []byte{t.sep})
	if t.aligned {
		parts = bytes.FieldsSeq(line)
	}
	for cell := range parts {
		if cells++; looksNumeric(bytes.Trim(cell, ` "`)) {
			numbers++
		}
	}
	return cells, numbers
}
