package scene

import (
	"cmp"
	"slices"

	"github.com/swath-ecs/swath/store"
)

// A cursor is the next row of a table.
type cursor struct {
	run  *layout
	row  int
	rest []store.Rows // the table's later runs
}

func compareCursors(a, b cursor) int {
	return cmp.Compare(a.run.entities[a.row].Index(), b.run.entities[b.row].Index())
}

// firstRows returns a cursor for each table that has entities.
// Switchable and transient components cut a table into several runs.
func (s *Scene) firstRows() (cursors []cursor) {
	tables, left := s.World.TableInfos(), 0
	for rows := range s.World.Query(store.IncludeDisabled()).Tables() {
		if left == 0 {
			left = tables[len(cursors)].Len
			cursors = append(cursors, cursor{run: s.layoutOf(rows)})
		} else {
			c := &cursors[len(cursors)-1]
			c.rest = append(c.rest, rows)
		}
		left -= rows.Len()
	}
	return cursors
}

// merged yields every row of the world.
//
// It keeps each table's order, because sums over rows depend on it. Among the
// tables it takes the lowest entity index first, so that a world in which
// nothing has died comes out as it went in, and gets the same handles again.
func (s *Scene) merged(yield func(*layout, int) bool) {
	queue := s.firstRows()
	slices.SortFunc(queue, compareCursors)
	for len(queue) > 0 {
		c := queue[0]
		if !yield(c.run, c.row) {
			return
		}
		if c.row++; c.row == len(c.run.entities) {
			if len(c.rest) == 0 {
				queue = queue[1:]
				continue
			}
			c = cursor{run: s.layoutOf(c.rest[0]), rest: c.rest[1:]}
		}
		i, _ := slices.BinarySearchFunc(queue[1:], c, compareCursors)
		copy(queue, queue[1:i+1])
		queue[i] = c
	}
}
