package scheduler

import (
	"cmp"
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
	merged   []*exhibit // those that the system at hand merges into
}

// outdate says that anything may have changed.
func (c *checker) outdate() { c.listed = false }

// enlist adds the checks that a new system needs in the middle of its turn.
func (c *checker) enlist(sys *system) {
	if sys.kind == KindTile && sys.journey != nil {
		sys.journey.checkCopies()
	}
	if len(sys.merges()) > 0 {
		sys.hooks.after = slices.Insert(sys.hooks.after, 0, func() { verify(sys, c.merged) })
	}
}

// merges returns what accumulators and reductions write when the step has ended, and the step itself may not.
func (s *system) merges() []string {
	names := s.names(accumulate)
	if s.kind == KindTile {
		names = s.names(accumulate, writeResource)
	}
	direct := s.names(writeRow, update)
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(direct, name) })
}

// run runs the stage of one system, and fails the frame if that changes too much.
func (c *checker) run(s *Scheduler, st *stage) {
	if !c.listed {
		c.exhibits, c.listed = exhibitsOf(s.world, c.exhibits), true
	}
	sys := st.systems[0]
	guarded, exclusive := append(c.divide(sys), s.eventExhibits(sys)...), sys.kind == KindExclusive
	for _, x := range guarded {
		// An exclusive step may change what a value refers to, which needs no stamp.
		x.keep(!exclusive)
	}
	began := s.world.Mark()
	s.runStage(st)

	// A step cannot open a resource, but a layer may keep its books in one, as lists of pairs do.
	guarded = slices.DeleteFunc(guarded, func(x *exhibit) bool {
		opened := x.typ != nil && x.typ.Is(core.Resource) && x.typ.SweptSince(began)
		x.current = x.current && !opened
		return opened
	})
	if exclusive {
		c.outdate()
		for _, x := range guarded {
			x.narrowToUnopened(sys, began)
		}
	}
	verify(sys, guarded)
}

// divide returns the exhibits that the system must leave alone, and copies those that it merges into.
// The copies of all that it writes go out of date.
func (c *checker) divide(sys *system) (guarded []*exhibit) {
	written, merges := sys.names(writeRow, update, accumulate, writeResource), sys.merges()
	c.merged = nil
	for _, x := range c.exhibits {
		if slices.Contains(merges, x.name) {
			x.keep(true)
			c.merged = append(c.merged, x)
		}
		if slices.Contains(written, x.name) {
			x.current = false
		} else {
			guarded = append(guarded, x)
		}
	}
	return guarded
}

// verify fails the frame if any of the exhibits has changed.
func verify(sys *system, exhibits []*exhibit) {
	var first *WriteError
	for _, x := range exhibits {
		if err := x.compare(); err != nil {
			x.stamp()
			first = cmp.Or(first, err)
		}
	}
	if first != nil {
		panic(abort{first.madeBy(sys)})
	}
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
