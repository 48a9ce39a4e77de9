package csvtext

import (
	"bytes"
	"strings"

	"github.com/swath-ecs/swath/internal/csvcell"
)

// The guard against formulas also keeps an empty text from reading as no value,
// and "Total" from reading as a summary.
func needsGuard(text []byte) bool {
	bare := bytes.TrimLeft(text, "'")
	return len(bare) == 0 || isTotal(bare) || csvcell.LooksLikeFormula(bare)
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
func AppendText(b, text []byte) []byte { return csvcell.Append(b, text, needsGuard(text)) }

// AppendCell is AppendText for what cannot be a formula and is not empty.
func AppendCell(b, text []byte) []byte { return csvcell.Append(b, text, false) }
