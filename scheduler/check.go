package scheduler

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/internal/compare"
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/store"
)

// A WriteError says that a system has changed what it had no right to. Under
// [Options.Check] it is the cause of a [*SystemError], which names the system.
type WriteError struct {
	Name     string       // of the component, resource, graph or event; empty for the handles of a table
	Entity   store.Entity // zero for a resource or an event
	Field    string       // the first that has changed, such as "Pos.X"; empty if that is the whole value
	Old, New string       // its values, as printed

	what, why string
}

func (e *WriteError) Error() string {
	what, field := e.what, "the value"
	if e.Entity != 0 {
		what += " of entity " + e.Entity.String()
	}
	if e.Field != "" {
		field = e.Field
	}
	return fmt.Sprintf("changed %s%s: %s went from %s to %s", what, e.why, field, e.Old, e.New)
}

// A checker compares all that a step can reach with copies.
type checker struct {
	exhibits []*exhibit // of the world
	listed   bool       // their memory is where it was
}

// outdate says that anything may have changed.
func (c *checker) outdate() { c.listed = false }

// run runs the stage of one system, and fails the frame if that changes too much.
func (c *checker) run(s *Scheduler, st *stage) {
	sys := st.systems[0]
	if !c.listed {
		c.exhibits, c.listed = exhibitsOf(s.world, c.exhibits), true
	}
	guarded := append(c.unwritten(sys), s.eventExhibits(sys)...)
	exclusive := sys.kind == KindExclusive
	for _, x := range guarded {
		// An exclusive step may change what a value refers to, which needs no stamp.
		x.keep(!exclusive)
	}
	if exclusive {
		c.outdate()
	}
	began := s.world.Mark()
	s.runStage(st)

	var first *WriteError
	for _, x := range guarded {
		// A step cannot open a resource, but a layer may keep its books in one, as lists of pairs do.
		if x.typ != nil && x.typ.Is(core.Resource) && x.typ.SweptSince(began) {
			x.current = false
			continue
		}
		if exclusive {
			x.narrowToUnopened(sys, began)
		}
		if err := x.compare(); err != nil {
			x.stamp()
			if first == nil {
				first = err
			}
		}
	}
	if first != nil {
		panic(abort{first.madeBy(sys)})
	}
}

// unwritten returns the exhibits that the system must leave alone. The copies of the others go out of date.
func (c *checker) unwritten(sys *system) (guarded []*exhibit) {
	written := sys.names(writeRow, update, accumulate, writeResource)
	for _, x := range c.exhibits {
		if slices.Contains(written, x.name) {
			x.current = false
		} else {
			guarded = append(guarded, x)
		}
	}
	return guarded
}

// madeBy adds why the system may not make the change.
func (e *WriteError) madeBy(sys *system) *WriteError {
	switch {
	case sys.kind == KindExclusive:
		e.why = " without opening it for writing"
	case e.Name == "" || slices.ContainsFunc(sys.access, func(a access) bool { return a.name == e.Name }):
		e.why = ", which it may only read"
	default:
		e.why = ", which it has not declared"
	}
	return e
}

// firstChange describes how a value differs from its copy, or returns nil.
func firstChange(c *compare.Comparer, kept, live gotype.Value) (err *WriteError) {
	c.Each(kept, live, func(site compare.Site) bool {
		err = &WriteError{Field: site.Path()}
		err.Old, err.New = site.Texts()
		return false
	})
	return err
}

// checkCopies makes a step on a route fail if it changes the copy of a column that it
// only reads. That copy never goes back, so the world would show nothing.
func (j *journey) checkCopies() {
	sys, tile := j.of, j.of.tile
	sys.tile = func(t Tile) {
		tile(t)
		for _, c := range j.form.columns {
			if t.at.bundled && !c.written {
				if err := changeToCopy(t, c.typ); err != nil {
					t.Fail(err.madeBy(sys))
				}
			}
		}
	}
}

func changeToCopy(t Tile, typ *core.Type) *WriteError {
	copies, elem := t.at.bundledColumn(typ), typ.Layout().Described()
	var c compare.Comparer
	for i, spot := range t.at.spots[t.at.spotsFrom:][:t.Len()] {
		if spot.Table == core.NoTable {
			continue
		}
		original := typ.Column(typ.World().TablesByID()[spot.Table]).At(int(spot.Row))
		if err := firstChange(&c, elem.At(original), elem.At(copies.At(i))); err != nil {
			err.Name, err.Entity, err.what = typ.Name(), t.Entities()[i], describeType(typ)
			return err
		}
	}
	return nil
}

func describeType(t *core.Type) string { return fmt.Sprintf("the %s %q", t.Traits().Role(), t.Name()) }
