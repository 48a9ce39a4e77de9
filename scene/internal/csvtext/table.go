package csvtext

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode"

	"github.com/swath-ecs/swath/internal/textfile"
)

// Options say how to read a table.
type Options struct {
	Known      func(folded string) bool // the names by which the header is found
	MaxColumns int
	Decimal    byte   // '.' or ',', or zero to tell from the numbers
	Encoding   string // as textfile.Decode takes it
}

// A Table is the header of a CSV file and a position among its rows.
type Table struct {
	Header   []Cell
	Warnings []*Fault

	scanner
	body       int  // where the rows begin
	width      int  // the cells in the first row, or zero before it
	quotesText bool // the whole header is in quotes, and so presumably is all text
	numbers
}

// Open finds the header in data, which it keeps and does not change. The table
// is good for [Table.Place] even with a fault.
func Open(data []byte, options Options) (*Table, *Fault) {
	text, err := textfile.Decode(data, options.Encoding)
	t := &Table{scanner: scanner{data: text, maxCells: options.MaxColumns}}
	t.given = options.Decimal
	if errors.Is(err, textfile.ErrNotUTF8) {
		err = fmt.Errorf("%w, or name its own with the Encoding option", err)
		// A file that is UTF-8 in part is damaged, and not Windows-1252.
		mixed := bytes.ContainsFunc(bytes.ToValidUTF8(data, nil), func(r rune) bool { return r > unicode.MaxASCII })
		if all, failed := textfile.Decode(data, "windows-1252"); failed == nil && !mixed {
			t.data, err = all, nil
			t.Warnings = append(t.Warnings, &Fault{len(text), textfile.ErrGuessed})
		}
	}
	if err != nil {
		return t, &Fault{len(text), err}
	}
	if fault := t.findHeader(options.Known); fault != nil {
		return t, fault
	}
	t.body = t.pos
	t.quotesText = !slices.ContainsFunc(t.Header, func(c Cell) bool { return !c.Quoted && len(c.Text) > 0 })
	t.headLabels()
	return t, nil
}

// Place returns the line and column of an offset.
func (t *Table) Place(offset int) (line, column int) { return textfile.End(t.data[:offset]) }

// fork returns a table that reads the rows from the first on.
func (t *Table) fork() *Table {
	return &Table{Header: t.Header, scanner: t.at(t.body)}
}

// Count checks the shape of every row and returns their number, without moving
// among them.
func (t *Table) Count() (n int, fault *Fault) {
	var total *Fault
	for rows := t.fork(); ; n++ {
		cells, fault := rows.Next()
		if cells == nil {
			if fault == nil && n > 1 {
				fault = total
			}
			return n, fault
		}
		total = totalsRow(cells)
	}
}

// totalsRow returns a fault if the row looks like a spreadsheet's summary.
func totalsRow(cells []Cell) *Fault {
	for _, c := range cells {
		if isTotal(c.Text) {
			return Faultf(c.Offset, "the last row looks like a row of totals; delete it or, if it is data, write '%s", c.Text)
		}
		if len(c.Text) > 0 {
			break
		}
	}
	return nil
}

// Next returns the next row that is neither empty nor a comment, or nil at the
// end. It has a cell for each of the header's, which last until the next call.
func (t *Table) Next() ([]Cell, *Fault) {
	for !t.done() {
		if t.atComment() {
			if fault := t.skipComment(); fault != nil {
				return nil, fault
			}
			continue
		}
		if fault := t.row(); fault != nil {
			return nil, fault
		}
		// A table copied from Markdown ends in its fence.
		if filled(t.cells) == 0 || len(t.cells) < len(t.Header) && string(t.cells[0].Text) == "```" {
			continue
		}
		if fault := t.checkWidth(); fault != nil {
			return nil, fault
		}
		for len(t.cells) < len(t.Header) {
			t.cells = append(t.cells, Cell{Offset: t.cells[0].Offset})
		}
		return t.cells[:len(t.Header)], nil
	}
	return nil, nil
}

func (t *Table) skipComment() *Fault {
	line, next := t.line()
	cells, numbers := t.survey(line)
	remark := bytes.HasPrefix(bytes.TrimSpace(line), []byte("# ")) && (numbers == 0 || t.sep == ' ')
	if cells >= filled(t.Header) && !remark {
		return Faultf(t.pos, `a row that begins with "#" may be data or a comment; put its first cell in quotes, or delete the row`)
	}
	t.pos = next
	return nil
}

// checkWidth lets rows end in more or fewer separators than the header only if
// they do so from the first. Otherwise a stray one may have shifted the cells.
func (t *Table) checkWidth() *Fault {
	n, named := len(t.cells), filled(t.Header)
	if t.width == 0 {
		t.width = n
	}
	last := t.cells[n-1]
	switch {
	case n < named:
		return Faultf(last.Offset, "the row has %s, but the header has %d", Count(n, "cell"), named)
	case filled(t.cells) > named, n > named && n != t.width && n != len(t.Header):
		return Faultf(t.cells[named].Offset, "the row has %s, but the header has %d; a name or number that holds %q needs quotes",
			Count(n, "cell"), named, string(t.sep))
	}
	return nil
}

// Count returns a number with its noun, as in "2 lines".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
