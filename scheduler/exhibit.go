package scheduler

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/swath-ecs/swath/internal/compare"
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/store"
)

// An exhibit is values of one Go type that steps are shown in place, with a copy to compare them with.
type exhibit struct {
	name   string     // by which systems declare it
	what   string     // for a message; no other exhibit has the same
	typ    *core.Type // nil unless it is a component or a resource
	layout *core.Layout
	shown  []shown

	copy    core.Array
	current bool // the copy is deep and up to date
}

// shown is some consecutive values of an exhibit.
type shown struct {
	values core.Array
	first  int         // their place in the copy
	table  *core.Table // if they are in one, from row on
	row    int

	// owner returns the entity of a value outside tables. It is nil if they have none.
	owner func(i int) store.Entity
}

var entityLayout = sync.OnceValue(func() *core.Layout {
	layout := core.LayoutOf[store.Entity]()
	return &layout
})

// exhibitsOf lists a world's exhibits, which take over the memory of the old ones.
func exhibitsOf(w *core.World, old []*exhibit) (all []*exhibit) {
	handles := &exhibit{what: "the list of a table's entities", layout: entityLayout()}
	for _, table := range w.Tables() {
		handles.show(shown{values: core.ArrayOf(table.Entities())})
	}
	all = append(all, handles)
	for _, t := range w.Types() {
		switch {
		case t.Encoding() != nil:
		case t.Is(core.Linked):
			all = append(all, linkExhibits(t)...)
		case t.Layout().Size() == 0:
		case t.Is(core.Transient) && t.Layout().HasPointers():
			// Those lead to services and caches, which change as they please.
		default:
			all = append(all, exhibitOf(t))
		}
	}
	byWhat := make(map[string]*exhibit, len(old))
	for _, x := range old {
		byWhat[x.what] = x
	}
	for _, x := range all {
		if same := byWhat[x.what]; same != nil && same.layout.Described() == x.layout.Described() {
			x.copy = same.copy
		}
	}
	return all
}

func exhibitOf(t *core.Type) *exhibit {
	x := &exhibit{name: t.Name(), what: describeType(t), typ: t, layout: t.Layout()}
	if t.Is(core.Resource) {
		x.show(shown{values: t.Value()})
	}
	for _, table := range core.MergeTables(nil, t.Tables()) {
		x.show(shown{values: t.Column(table), table: table})
	}
	return x
}

// linkExhibits returns those of a graph, whose first lists are the neighbours and whose second the sources.
func linkExhibits(t *core.Type) (all []*exhibit) {
	for side, lent := range t.LentLinks() {
		ends := &exhibit{name: t.Name(), what: fmt.Sprintf("the %q %s", t.Name(), [...]string{"neighbours", "sources"}[side]), layout: entityLayout()}
		ends.show(shown{values: core.ArrayOf(lent.Ends), owner: lent.Owner})
		all = append(all, ends)
		if side == 0 && t.Layout().Size() > 0 {
			values := &exhibit{name: t.Name(), what: fmt.Sprintf("a %q edge", t.Name()), layout: t.Layout()}
			values.show(shown{values: lent.Values, owner: lent.Owner})
			all = append(all, values)
		}
	}
	return all
}

// eventExhibits returns the events that a system receives.
func (s *Scheduler) eventExhibits(sys *system) (all []*exhibit) {
	for _, c := range s.channels {
		if slices.Contains(sys.access, access{c.eventName(), receive}) {
			all = append(all, c.exhibit())
		}
	}
	return all
}

func (c *channel[T]) exhibit() *exhibit {
	layout := core.LayoutOf[T]()
	x := &exhibit{name: c.name, what: "an event " + strconv.Quote(c.name), layout: &layout}
	x.show(shown{values: core.ArrayOf(c.frame.events)})
	return x
}

func (x *exhibit) len() int {
	if len(x.shown) == 0 {
		return 0
	}
	last := x.shown[len(x.shown)-1]
	return last.first + last.values.Len()
}

func (x *exhibit) show(s shown) {
	if s.values.Len() > 0 {
		s.first = x.len()
		x.shown = append(x.shown, s)
	}
}

func (x *exhibit) at(values core.Array, i int) gotype.Value {
	return x.layout.Described().At(values.At(i))
}

// keep copies the values, and if asked all that they refer to.
func (x *exhibit) keep(deep bool) {
	n := x.len()
	if x.current && deep || n == 0 {
		return
	}
	if x.copy.Len() < n {
		x.copy = x.layout.NewArray(n + n/8)
	}
	for _, s := range x.shown {
		x.layout.CopyArray(x.copy.Slice(s.first, n), s.values)
	}
	if deep {
		new(gotype.Copier).DetachAll(x.at(x.copy, 0), n)
	}
	x.current = deep
}

// compare describes the first change since keep, or returns nil.
func (x *exhibit) compare() *WriteError {
	var c compare.Comparer
	for _, s := range x.shown {
		if compare.SameBytes(x.at(x.copy, s.first), x.at(s.values, 0), s.values.Len()) {
			continue
		}
		for i := range s.values.Len() {
			if s.table != nil && !x.typ.At(s.table, s.row+i) {
				continue // a leftover of a switchable component
			}
			if err := firstChange(&c, x.at(x.copy, s.first+i), x.at(s.values, i)); err != nil {
				err.Name, err.Entity, err.what = x.name, s.entity(i), x.what
				return err
			}
		}
	}
	return nil
}

func (s *shown) entity(i int) store.Entity {
	switch {
	case s.table != nil:
		return s.table.Entities()[s.row+i]
	case s.owner != nil:
		return s.owner(i)
	}
	return 0
}

// stamp makes up for the stamps that a wrong write has not left, so that a rewind takes it back.
func (x *exhibit) stamp() {
	if x.typ != nil {
		x.typ.NoteView()
		x.typ.StampAll()
	}
}

// narrowToUnopened leaves just the values that an exclusive step has not opened for writing
// since the tick. Only components and resources have stamps to tell that by.
func (x *exhibit) narrowToUnopened(sys *system, began core.Tick) {
	t, before := x.typ, x.shown
	switch {
	case slices.Contains(sys.access, access{x.name, receive}) && t == nil:
		return
	case t != nil && t.Is(core.Resource) && slices.Contains(sys.access, access{x.name, readResource}):
		return
	}
	x.shown = nil
	for _, s := range before {
		if s.table == nil || !stillIn(t, s.table) {
			continue
		}
		column, rows := t.Column(s.table), min(s.values.Len(), s.table.Len())
		for lo := 0; lo < rows; lo += core.BlockRows {
			if !t.ChangedSince(s.table, lo/core.BlockRows, began) {
				x.shown = append(x.shown, shown{values: column.Slice(lo, min(lo+core.BlockRows, rows)), first: s.first + lo, table: s.table, row: lo})
			}
		}
	}
}

// stillIn reports whether a type has a column in a table, when either may have been dropped.
func stillIn(t *core.Type, table *core.Table) bool {
	if t.World() == nil {
		return false
	}
	all := t.World().TablesByID()
	return int(table.ID()) < len(all) && all[table.ID()] == table && t.In(table)
}
