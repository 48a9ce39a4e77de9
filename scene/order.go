package scene

import (
	"cmp"
	"iter"
	"slices"
)

// A cursor is the next row of a table.
type cursor struct {
	table *layout
	row   int
}

func compareCursors(a, b cursor) int {
	return cmp.Compare(a.table.entities[a.row].Index(), b.table.entities[b.row].Index())
}

// merged yields every row of the tables, none of which is empty.
//
// It keeps each table's order, because sums over rows depend on it. Among the
// tables it takes the lowest entity index first, so that a world in which
// nothing has died comes out as it went in, and gets the same handles again.
func merged(tables []*layout) iter.Seq2[*layout, int] {
	return func(yield func(*layout, int) bool) {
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
			if c.row++; c.row == len(c.table.entities) {
				queue = queue[1:]
				continue
			}
			i, _ := slices.BinarySearchFunc(queue[1:], c, compareCursors)
			copy(queue, queue[1:i+1])
			queue[i] = c
		}
	}
}
