package csvtext

import (
	"bytes"
	"slices"
)

// joinUnits puts back together the "x (pc)" that splitting at spaces took apart.
func (c *candidate) joinUnits() {
	joined := c.cells[:1]
	for _, cell := range c.cells[1:] {
		last := &joined[len(joined)-1]
		if !last.Quoted && !cell.Quoted && bytes.IndexAny(cell.Text, "([") == 0 {
			last.Text = c.data[last.Offset : cell.Offset+len(cell.Text)]
		} else {
			joined = append(joined, cell)
		}
	}
	c.cells = joined
}

// isProse reports whether a line that was split at spaces only mentions columns:
// most of its words are unknown, and no row with a number for them follows.
func (c *candidate) isProse() bool {
	if 2*c.known > len(c.cells) {
		return false
	}
	row := c.firstRow(' ')
	return len(row) < len(c.cells) || !slices.ContainsFunc(row, func(cell Cell) bool { return looksNumeric(cell.Text) })
}

// firstRow returns nil if the row is wider than the header and a row label.
func (c *candidate) firstRow(sep byte) []Cell {
	rows := c.at(c.pos)
	rows.splitAt(sep)
	rows.maxCells = min(c.maxCells, len(c.cells)+1)
	return rows.dataRow()
}

// settleSeparator looks at the rows for what the header cannot tell.
func (c *candidate) settleSeparator() {
	switch {
	case c.commented && (c.aligned || len(c.firstRow(c.sep)) == 1) && len(c.cells) > 1:
		// NumPy writes the header as it was typed, whatever separates the numbers.
		for _, sep := range []byte(separators + " ") {
			if len(c.firstRow(sep)) == len(c.cells) {
				c.splitAt(sep)
				return
			}
		}
	case c.aligned && !c.commented:
		c.trySingleSpaces()
	}
}

// trySingleSpaces makes each space a separator if every row then fits the
// header. That is how pandas writes, and its empty cells must not close up.
func (c *candidate) trySingleSpaces() {
	header := c.at(c.start)
	header.aligned = false
	if header.row() != nil {
		return
	}
	names := header.cells
	if len(names[0].Text) == 0 {
		names = names[1:] // the heading of the row labels
	}
	if !slices.EqualFunc(names, c.cells, func(a, b Cell) bool { return bytes.Equal(a.Text, b.Text) }) {
		return
	}
	rows := header.at(header.pos)
	for row := rows.dataRow(); row != nil; row = rows.dataRow() {
		if len(row) != len(header.cells) {
			return
		}
	}
	if rows.done() {
		c.scanner = header
	}
}
