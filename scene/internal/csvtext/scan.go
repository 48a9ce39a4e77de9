// Package csvtext reads and writes the cells of tables as spreadsheets and
// people save them.
//
// It does not use encoding/csv, which takes a bare CR for text, changes CRLF
// inside quotes, hides whether a cell was quoted, allocates for every row and
// has no bound on a row's cells.
package csvtext

import (
	"bytes"
	"fmt"

	"github.com/swath-ecs/swath/internal/scenelimit"
)

// A Fault is an error, or a warning, about the text at an offset.
type Fault struct {
	Offset int
	Err    error
}

// Faultf returns a fault. Its other arguments are those of [fmt.Errorf].
func Faultf(offset int, format string, args ...any) *Fault {
	return &Fault{offset, fmt.Errorf(format, args...)}
}

// A Cell is one field of a row, without its quotes or the space around it.
type Cell struct {
	Text   []byte
	Offset int
	Quoted bool
}

// A scanner splits text into rows.
type scanner struct {
	data     []byte
	pos      int
	sep      byte
	aligned  bool // sep is a space, and any run of spaces and tabs counts as one
	maxCells int
	cells    []Cell // of the last row
	unquoted []byte // holds its cells that had doubled quotes
}

// at returns a scanner that splits the same text the same way from pos on.
func (s *scanner) at(pos int) scanner {
	return scanner{data: s.data, pos: pos, sep: s.sep, aligned: s.aligned, maxCells: s.maxCells}
}

// splitAt sets the separator. A space stands for any run of blanks.
func (s *scanner) splitAt(sep byte) { s.sep, s.aligned = sep, sep == ' ' }

func (s *scanner) done() bool { return s.pos >= len(s.data) }

// line returns the rest of the current line, and where the next one begins.
func (s *scanner) line() (text []byte, next int) {
	end := s.pos
	for end < len(s.data) && !isBreak(s.data[end]) {
		end++
	}
	return s.data[s.pos:end], s.pastBreak(end)
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

func (s *scanner) pastBreak(i int) int {
	if i+1 < len(s.data) && s.data[i] == '\r' && s.data[i+1] == '\n' {
		i++
	}
	return min(i+1, len(s.data))
}

// isPadding is true of the NULs that fixed-width exports leave, too.
func (s *scanner) isPadding(c byte) bool {
	return c == 0 || (c == ' ' || c == '\t') && (c != s.sep || s.aligned)
}

// cellEnd returns where an unquoted cell that has reached i ends.
func (s *scanner) cellEnd(i int) int {
	data, sep, aligned := s.data, s.sep, s.aligned
	for i < len(data) && data[i] != sep && !isBreak(data[i]) && (data[i] != '\t' || !aligned) {
		i++
	}
	return i
}

func (s *scanner) pastPadding(i int) int {
	for i < len(s.data) && s.isPadding(s.data[i]) {
		i++
	}
	return i
}

// row reads the next row into s.cells.
func (s *scanner) row() *Fault {
	s.cells, s.unquoted = s.cells[:0], s.unquoted[:0]
	data := s.data
	for i := s.pos; ; i++ {
		if len(s.cells) == s.maxCells {
			return Faultf(i, "%w: the limit is %d", scenelimit.ErrColumns, s.maxCells)
		}
		i = s.pastPadding(i)
		cell := Cell{Offset: i}
		if i < len(data) && data[i] == '"' {
			var fault *Fault
			cell.Quoted = true
			if cell.Text, i, fault = s.quoted(i); fault != nil {
				return fault
			}
		} else {
			i = s.cellEnd(i)
			end := i
			for end > cell.Offset && s.isPadding(data[end-1]) {
				end--
			}
			cell.Text = data[cell.Offset:end]
		}
		s.cells = append(s.cells, cell)
		if next := s.pastPadding(i); next == len(data) || isBreak(data[next]) {
			s.pos = s.pastBreak(next)
			return nil
		}
	}
}

// dataRow reads the next row that is neither empty nor a comment, whatever its
// width. It returns nil at the end or at a fault.
func (s *scanner) dataRow() []Cell {
	for !s.done() {
		switch {
		case s.atComment():
			_, s.pos = s.line()
		case s.row() != nil:
			return nil
		case filled(s.cells) > 0:
			return s.cells
		}
	}
	return nil
}

func (s *scanner) atComment() bool {
	i := s.pastPadding(s.pos)
	return i < len(s.data) && s.data[i] == '#'
}

// quoted reads the cell whose quote is at open, up to its separator.
func (s *scanner) quoted(open int) (text []byte, end int, fault *Fault) {
	start := len(s.unquoted)
	for end = open + 1; ; end++ {
		n := bytes.IndexByte(s.data[end:], '"')
		if n < 0 {
			return nil, 0, Faultf(open, "the quote is not closed")
		}
		text, end = s.data[end:end+n], end+n+1
		if end == len(s.data) || s.data[end] != '"' {
			break
		}
		s.unquoted = append(append(s.unquoted, text...), '"')
	}
	if len(s.unquoted) > start {
		s.unquoted = append(s.unquoted, text...)
		text = s.unquoted[start:]
	}
	if !s.aligned {
		end = s.pastPadding(end)
	}
	if s.cellEnd(end) != end {
		return nil, 0, Faultf(open, `text follows the closing quote of this cell; a quote inside quotes is written ""`)
	}
	return text, end, nil
}

// filled returns the number of cells up to the last that is not empty.
func filled(cells []Cell) int {
	n := len(cells)
	for n > 0 && len(cells[n-1].Text) == 0 {
		n--
	}
	return n
}
