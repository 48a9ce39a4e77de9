package core

import "slices"

// A cursor is a live Entities loop. It goes from tail to head, so the row that
// fills a hole at the current entity has been visited already or is new.
type cursor struct {
	current Entity
	lengths []int // of each table at the start; later rows are not visited
}

// WalkEntities yields each matching entity, allowing changes to that one.
func (q *Query) WalkEntities(yield func(Entity) bool) {
	tables := q.Tables()
	c := q.world.openCursor()
	defer q.world.closeCursor(c)
	c.lengths = c.lengths[:0]
	for _, table := range tables {
		c.lengths = append(c.lengths, table.Len())
	}
	for i, table := range tables {
		for row := c.lengths[i] - 1; row >= 0; row-- {
			if table.Disabled(row) && !q.filter.includeDisabled {
				continue
			}
			c.current = table.entities[row]
			if !yield(c.current) {
				return
			}
		}
	}
}

func (w *World) openCursor() *cursor {
	w.state.Add(entityLoop)
	w.cursorMu.Lock()
	defer w.cursorMu.Unlock()
	if len(w.spareCursors) == 0 {
		w.spareCursors = append(w.spareCursors, new(cursor))
	}
	last := len(w.spareCursors) - 1
	c := w.spareCursors[last]
	w.spareCursors, w.cursors = w.spareCursors[:last], append(w.cursors, c)
	return c
}

func (w *World) closeCursor(c *cursor) {
	w.cursorMu.Lock()
	i := slices.Index(w.cursors, c)
	w.cursors, w.spareCursors = slices.Delete(w.cursors, i, i+1), append(w.spareCursors, c)
	w.cursorMu.Unlock()
	w.endLoop(entityLoop)
}
