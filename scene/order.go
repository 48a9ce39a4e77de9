package scene

import (
	"cmp"
	"iter"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
)

// A cursor is the next row of a table.
type cursor struct {
	table *core.Table
	row   int
}

func compareCursors(a, b cursor) int {
	return cmp.Compare(a.table.Entities()[a.row].Index(), b.table.Entities()[b.row].Index())
}

// merged yields every row of the tables, none of which is empty.
//
// It keeps each table's order, because sums over rows depend on it. Among the
// tables it takes the lowest entity index first, so that a world in which
// nothing has died comes out as it went in, and gets the same handles again.
func merged(tables []*core.Table) iter.Seq2[*core.Table, int] {
	return func(yield func(*core.Table, int) bool) {
		queue := make([]cursor, len(tables))
		for i, t := range tables {
			queue[i].table = t
		}
		slices.SortFunc(queue, compareCursors)
		for len(queue) > 0 {
			c := queue[0]
			if !yield(c.table, c.row) {
				return
			}
			if c.row++; c.row == c.table.Len() {
				queue = queue[1:]
				continue
			}
			i, _ := slices.BinarySearchFunc(queue[1:], c, compareCursors)
			copy(queue, queue[1:i+1])
			queue[i] = c
		}
	}
}
