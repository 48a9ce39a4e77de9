package core

import (
	"slices"
	"sync"
)

// loops is the state of the walks over a world that are in progress.
type loops struct {
	views []openView // handed out by them
	batch []Entity   // of a batch operation, which never nest

	mu             sync.Mutex // guards the cursors, as readers may walk at once
	cursors, spare []*cursor
}

// A cursor is a live Entities loop. It goes from tail to head, so the row that
// fills a hole at the current entity has been visited already or is new.
type cursor struct {
	current Entity
	lengths []int // of each table at the start; later rows are not visited
}

// WalkEntities yields each matching entity, allowing changes to that one.
func (q *Query) WalkEntities(yield func(Entity) bool) {
	tables := q.Tables()
	q.world.state.Add(entityLoop)
	defer q.world.endLoop(entityLoop)
	c := q.world.loops.openCursor()
	defer q.world.loops.closeCursor(c)
	c.lengths = c.lengths[:0]
	for _, table := range tables {
		c.lengths = append(c.lengths, table.Len())
	}
	for i, table := range tables {
		for row := c.lengths[i] - 1; row >= 0; row-- {
			if !q.filter.selects(table, row) {
				continue
			}
			c.current = table.entities[row]
			if !yield(c.current) {
				return
			}
		}
	}
}

func (l *loops) openCursor() *cursor {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.spare) == 0 {
		l.spare = append(l.spare, new(cursor))
	}
	last := len(l.spare) - 1
	c := l.spare[last]
	l.spare, l.cursors = l.spare[:last], append(l.cursors, c)
	return c
}

func (l *loops) closeCursor(c *cursor) {
	l.mu.Lock()
	i := slices.Index(l.cursors, c)
	l.cursors, l.spare = slices.Delete(l.cursors, i, i+1), append(l.spare, c)
	l.mu.Unlock()
}
