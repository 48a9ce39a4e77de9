package csvtext

import (
	"slices"
	"strconv"
	"strings"
)

// headLabels gives the header a blank first cell if every row begins with a
// label that the header leaves out, as R's write.table does. A stray separator
// also makes a row too long, so the first cells must look like labels.
func (t *Table) headLabels() {
	nameAt := slices.IndexFunc(t.Header, func(c Cell) bool {
		folded, _ := Fold(string(c.Text))
		return folded == "name"
	})
	var (
		quoted   = t.quotesText // as R quotes: labels and names, but not numbers
		words    = nameAt < 0   // or they could be the first halves of names
		counting = t.sep != ',' // or they could be the first halves of numbers
		overlong bool
		n, first int
	)
	rows := t.at(t.pos)
	rows.maxCells = min(t.maxCells, len(t.Header)+1)
	for row := rows.dataRow(); row != nil; row = rows.dataRow() {
		if len(row) != len(t.Header)+1 {
			return
		}
		number, err := strconv.Atoi(string(row[0].Text))
		if n == 0 {
			first = number
		}
		quoted = quoted && row[0].Quoted && slices.ContainsFunc(row, func(c Cell) bool { return !c.Quoted }) &&
			(nameAt < 0 || row[nameAt+1].Quoted || !looksNumeric(row[nameAt+1].Text))
		words = words && isWord(row[0])
		counting = counting && err == nil && (first == 0 || first == 1) && number == first+n
		overlong = overlong || filled(row) == len(row)
		n++
	}
	if !rows.done() || !overlong || !quoted && !words && (!counting || n < 2) {
		return
	}
	start := t.Header[0].Offset
	if !quoted {
		t.Warnings = append(t.Warnings, Faultf(start, "every row has one cell more than the header; the first was taken as its label"))
	}
	t.Header = slices.Insert(t.Header, 0, Cell{Offset: start})
}

// HasWords reports whether a column holds anything but numbers.
func (t *Table) HasWords(column int) bool {
	for rows := t.fork(); ; {
		cells, _ := rows.Next()
		if cells == nil {
			return false
		}
		if isWord(cells[column]) {
			return true
		}
	}
}

func isWord(c Cell) bool {
	if allDigits(c.Text) {
		return false
	}
	_, err := strconv.ParseFloat(strings.Replace(string(c.Text), ",", ".", 1), 64)
	return err != nil || !looksNumeric(c.Text)
}

// Missing reports whether a cell has no value: it is empty, or marked as R,
// pandas or a spreadsheet marks a gap. Where text is expected the mark could be
// a name, so it counts only if it lacks the quotes that the file puts on text.
func (t *Table) Missing(c Cell, isText bool) bool {
	switch string(c.Text) {
	case "":
		return true
	case "NA", "<NA>", "#N/A":
		return !isText || t.quotesText && !c.Quoted
	}
	return false
}
