package scheduler

import (
	"fmt"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// This file serves systems that learn their types as they run.

// An Access is a way in which a step touches something, for [Setup.Declare].
type Access int

// The kinds of access.
const (
	// AccessRead reads a resource, or a component on any entity.
	AccessRead Access = iota
	// AccessQueue writes through the system's commands. They then apply before a
	// later system of the same tier writes the same thing, not at the tier's end.
	AccessQueue
	// AccessHold uses something that only one system may use at a time.
	AccessHold
)

// Declare adds to the system's access set. The name is that of a component or
// resource, or any other that systems agree on for something outside the world.
func (s *Setup) Declare(name string, access Access) {
	mode, ok := map[Access]mode{AccessRead: lookUp, AccessQueue: queue, AccessHold: hold}[access]
	if !ok {
		panic(fmt.Sprintf("scheduler: Declare of %q with the unknown access %d", name, access))
	}
	if t := s.scheduler.world.Lookup(name); mode == lookUp && t != nil && t.Is(core.Resource) {
		mode = readResource
	}
	s.system().declare(name, mode)
}

// An AnyColumn is a [Column] whose Go type is known only at run time.
type AnyColumn struct{ column Column[struct{}] }

// ReadsAny is [Reads] for any component.
func (s *Setup) ReadsAny(c store.AnyComponent) AnyColumn {
	return AnyColumn{column[struct{}](s, c, readRow, 1)}
}

// WritesAny is [Writes] for any component.
func (s *Setup) WritesAny(c store.AnyComponent) AnyColumn {
	return AnyColumn{column[struct{}](s, c, writeRow, 1)}
}

// In returns the tile's rows, which are none if the column is optional and absent.
func (c AnyColumn) In(t Tile) store.Column {
	at := placeOf(t, c.column.owner)
	if at.bundled {
		return store.Column(c.column.typ.ValuesFrom(at.bundledColumn(c.column.typ)))
	}
	if !c.column.typ.At(at.table, at.first+at.lead) {
		return store.Column(c.column.typ.ValuesAt(nil, 0, 0))
	}
	return store.Column(c.column.typ.ValuesAt(at.table, at.first, at.first+at.rows))
}
