package plugin

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
)

// A Registry holds named values, each of which goes when its owner does. Any
// number of goroutines may read it while no owner comes or goes.
type Registry[T any] struct {
	kind    string
	entries []Entry[T] // by name; replaced, never edited
	version uint64
}

// An Entry is one value in a [Registry].
type Entry[T any] struct {
	Name  string
	Owner string // a plugin's id, or empty for the host
	Value T
}

// NewRegistry returns an empty registry. Its kind, such as "shader", names the
// values in messages and in [Part].
func NewRegistry[T any](kind string) *Registry[T] { return &Registry[T]{kind: kind} }

func (r *Registry[T]) search(name string) (int, bool) {
	return slices.BinarySearchFunc(r.entries, name, func(e Entry[T], name string) int { return cmp.Compare(e.Name, name) })
}

// Add registers a value under a full name in the scope's namespace. An error
// also fails the plugin's installation.
func (r *Registry[T]) Add(s *Scope, name string, value T) error {
	i, taken := r.search(name)
	switch {
	case name == "":
		return s.Fail(fmt.Errorf("a %s of %s has no name", r.kind, ownerName(s.ID())))
	case taken:
		return s.Fail(fmt.Errorf("%s %q of %s is registered already, by %s", r.kind, name, ownerName(s.ID()), ownerName(r.entries[i].Owner)))
	}
	if err := s.admit(r.kind, name); err != nil {
		return err
	}
	r.entries = slices.Insert(slices.Clip(r.entries), i, Entry[T]{name, s.ID(), value})
	r.version++
	s.push(r.kind, name, func() { r.drop(s.ID(), name) })
	return nil
}

// Remove takes back a value that the scope's owner added, and reports whether
// there was one.
func (r *Registry[T]) Remove(s *Scope, name string) bool {
	s.entries = slices.DeleteFunc(slices.Clone(s.entries), func(e entry) bool { return e.Kind == r.kind && e.Name == name })
	return r.drop(s.ID(), name)
}

func (r *Registry[T]) drop(owner, name string) bool {
	i, found := r.search(name)
	if !found || r.entries[i].Owner != owner {
		return false
	}
	r.entries = slices.Delete(slices.Clone(r.entries), i, i+1)
	r.version++
	return true
}

// Find returns the entry of that name.
func (r *Registry[T]) Find(name string) (Entry[T], bool) {
	if i, found := r.search(name); found {
		return r.entries[i], true
	}
	return Entry[T]{}, false
}

// All yields the entries in name order.
func (r *Registry[T]) All() iter.Seq[Entry[T]] { return slices.Values(r.entries) }

// Version returns a number that changes whenever the entries do, for those who
// cache something derived from them.
func (r *Registry[T]) Version() uint64 { return r.version }
