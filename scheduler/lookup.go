package scheduler

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// LooksUp declares that a step reads c on any entity, and returns the reader to
// do it with. A tile step cannot look up a component that it writes.
func LooksUp[T any](s *Setup, c store.Readable[T]) store.Reader[T] {
	name := s.own(c).Name()
	s.system().declare(name, lookUp)
	reader, _ := store.Find[T](s.World().View(), name)
	return reader
}

// Query returns a read-only query for a step to walk. Walking needs no
// declaration, but reading a column needs [LooksUp] and writing one [Updates].
func (s *Setup) Query(terms ...store.Term) *store.Query {
	sys, q := s.system(), s.World().View().Query(terms...)
	sys.queries = append(sys.queries, (*core.Query)(q))
	sys.selects = append(sys.selects, (*core.Query)(q).Filter().Deciders()...)
	return q
}

// An Updater lets a task read and write one component on any entity.
type Updater[T any] struct{ store.Reader[T] }

// Updates declares that a task reads and writes c on any entity. An index on c
// stays right, but checks the stamps of every block on a read after a write.
func Updates[T any](s *Setup, c store.Component[T]) Updater[T] {
	sys, t := s.system(), s.own(c)
	sys.declare(t.Name(), update)
	sys.hooks.after = append(sys.hooks.after, func() { t.EndDeclared(sys.stampedAt) })
	return Updater[T]{c.Reader}
}

// Ptr returns e's value for changing in place, or nil if e is dead or lacks it.
func (u Updater[T]) Ptr(e store.Entity) *T { return core.FindDeclared[T]((*core.Type)(u.Type()), e) }

// Set replaces e's value, and reports whether it has one.
func (u Updater[T]) Set(e store.Entity, value T) bool {
	p := u.Ptr(e)
	if p != nil {
		*p = value
	}
	return p != nil
}

// Write is [store.Component.Write] for rows from [Setup.Query].
func (u Updater[T]) Write(rows store.Rows) []T {
	return core.WriteDeclared[T](core.Rows(rows), (*core.Type)(u.Type()))
}

// Lineup is [store.Component.Lineup] for a query from [Setup.Query].
func (u Updater[T]) Lineup(q *store.Query) store.Lineup[T] {
	return store.Lineup[T](core.NewLineup[T]((*core.Type)(u.Type()), (*core.Query)(q), true))
}

// ReadsResource declares that a step reads r. The result always points to the
// current value, which the step must not change.
func ReadsResource[T any](s *Setup, r store.Resource[T]) *T {
	t := s.own(r)
	s.system().declare(t.Name(), readResource)
	return core.ResourceValue[T](t)
}

// WritesResource declares that a task reads and writes r. The result always
// points to the current value. Tile steps use [Reduces] instead, and a
// transaction uses r itself, since it cannot roll back writes through the result.
func WritesResource[T any](s *Setup, r store.Resource[T]) *T {
	t := s.own(r)
	s.system().declare(t.Name(), writeResource)
	s.system().declareWritten(t)
	return core.ResourceValue[T](t)
}

// An Index is data derived from components, such as a value index, a relation
// or a grid.
type Index interface {
	// DerivesFrom returns the components that the index derives from.
	DerivesFrom() []*store.Type
	// Refresh brings the index up to date. Until one of those changes, any number
	// of goroutines must then be able to read it.
	Refresh()
}

// Consults declares that a step reads an index. It counts as looking up the
// components that the index derives from, and the index is refreshed before the
// step runs.
func (s *Setup) Consults(index Index) {
	sys := s.system()
	for _, source := range index.DerivesFrom() {
		sys.declare(s.own(source).Name(), lookUp)
	}
	sys.hooks.before = append(sys.hooks.before, index.Refresh)
}
