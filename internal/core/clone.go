package core

// Clone creates an enabled entity with e's values, or returns zero if e is dead.
func (w *World) Clone(e Entity) Entity {
	if !w.Alive(e) {
		return 0
	}
	var buffer [16]Value
	return w.Spawn(w.appendValues(buffer[:0], e))
}

// appendValues appends the values of the living e. If its table grows, they keep the old columns alive.
func (w *World) appendValues(values []Value, e Entity) []Value {
	table, row := w.TableOf(e)
	var room typeRoom
	for _, t := range table.TypesAt(row, room[:0]) {
		values = append(values, ValueAt(t, t.layout.at(t.place(table.id).base, row)))
	}
	return values
}

// A Cloner clones entities that refer to each other. It keeps its memory for the next time.
type Cloner struct {
	originals Roster
	clones    []Entity
}

// Clone clones the living entities that list adds, which must be one or more, and
// returns the first clone. An Entity field that names one of them comes to name its clone.
func (c *Cloner) Clone(w *World, op string, list func(originals *Roster)) Entity {
	w.checkAppend(op)
	c.originals.Reset()
	list(&c.originals)
	c.appendRows(w)
	c.redirect(w)
	c.announce(w)
	first := c.clones[0] // deferred work may clone again
	w.settle()
	return first
}

func (c *Cloner) appendRows(w *World) {
	w.slots.reserve(len(c.originals.Entities))
	c.clones = c.clones[:0]
	var buffer [16]Value
	for _, original := range c.originals.Entities {
		values := unescapedValues(w.appendValues(buffer[:0], original))
		r := w.recipeFor(values)
		clone := w.slots.issue(r.table.id, r.table.Len())
		w.appendRow(r, clone, values)
		c.clones = append(c.clones, clone)
	}
}

func (c *Cloner) redirect(w *World) {
	var room typeRoom
	for _, clone := range c.clones {
		table, row := w.TableOf(clone)
		for _, t := range table.TypesAt(row, room[:0]) {
			if t.layout.HasEntities() {
				t.layout.MapEntities(t.layout.at(t.Base(table.id), row), c.cloneOf)
			}
		}
	}
}

func (c *Cloner) cloneOf(e Entity) Entity {
	if i := c.originals.Find(e); i >= 0 {
		return c.clones[i]
	}
	return e
}

// announce tells of the clones only now, so that every hook finds them all whole and linked.
func (c *Cloner) announce(w *World) {
	for _, clone := range c.clones {
		w.recordSpawn(clone)
	}
	var room typeRoom
	for _, event := range [...]Event{Touched, Gained} {
		for _, clone := range c.clones {
			table, row := w.TableOf(clone)
			w.notifyEntity(event, clone, table.TypesAt(row, room[:0]))
		}
	}
}

// Bytes returns the memory that the cloner keeps.
func (c *Cloner) Bytes() int64 { return c.originals.Bytes() + 8*int64(cap(c.clones)) }
