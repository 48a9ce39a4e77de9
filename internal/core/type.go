package core

import (
	"fmt"
	"unsafe"

	"github.com/swath-ecs/swath/internal/gotype"
)

// Type is a component or a resource registered with one world.
type Type struct {
	_        gotype.Machinery
	direct   []unsafe.Pointer // the base of each near place, unless the type is switched
	near     []place          // by table id; see place.go
	world    *World
	slots    *Slots // the world's, one load nearer
	switched bool   // see switch.go
	openIn   uint64 // the world's state in the loop that has it open, or zero; see keepOpen
	lastView Tick   // when it was last open to writes that no watcher heard of
	layout   Layout
	name     string
	id       uint32
	key      uint64 // summed over a table's types to find the table
	traits   Traits

	far          map[uint32]*place // by table id, past near
	tables       []*Table          // those that it is In, in order of creation
	shrunk       Tick              // when an empty switch of it was last dropped, with its stamps
	edits        edits
	dependencies []*Dependency
	watchers     []*Watcher

	value, initial unsafe.Pointer // of a resource
	start          gotype.Memento // of what initial refers to
	links          *LinkStore     // of a type with the Linked trait

	// See placeholder.go.
	placeholder  bool
	encoding     Encoding
	loadedLinks  []Link
	loadedValues Array  // of those links
	reload       func() // gives a resource the value that was loaded before it was registered
}

// Traits are the ways in which a type departs from a plain component.
type Traits uint8

// The traits.
const (
	Resource   Traits = 1 << iota // one value per world
	Transient                     // not part of the simulation's state
	Managed                       // changed only through Set, Add and Remove
	Linked                        // on no entity: it names links kept outside the tables
	Saved                         // in snapshots and checkpoints although Transient
	Switchable                    // comes and goes without moving a row, and ends only the runs of queries that name it
	Undirected                    // its links have no direction
)

// Role says in words what a type with these traits is.
func (traits Traits) Role() string {
	switch {
	case traits&Resource != 0:
		return "resource"
	case traits&Linked != 0:
		return "many-to-many relation"
	case traits&Managed != 0:
		return "relation"
	}
	return "component"
}

// Own panics unless t is registered with w.
func (w *World) Own(t *Type) {
	if t == nil || t.world != w {
		panicForeign(t)
	}
}

// OwnComponent panics unless t is one of w's components.
func (w *World) OwnComponent(t *Type) {
	if w.Own(t); t.Is(Resource) {
		panic(fmt.Sprintf("store: %q is a resource, not a component", t.name))
	}
}

//go:noinline
func panicForeign(t *Type) {
	if t == nil {
		panic("store: zero handle; get one from Register, or from a Lookup that finds it")
	}
	if t.world == nil {
		panic(fmt.Sprintf("store: %q went with the plugin that was uninstalled; drop its handles", t.name))
	}
	panic(fmt.Sprintf("store: the handle for %q belongs to another world; register it with this one", t.name))
}

// Name returns the registered name.
func (t *Type) Name() string { return t.name }

// ID returns the run-time id.
func (t *Type) ID() uint32 { return t.id }

// World returns the world that t is registered with.
func (t *Type) World() *World { return t.world }

// LiveWorld is World for a type from a user's handle. It panics if that is zero
// or uninstalled.
func (t *Type) LiveWorld() *World {
	if t == nil || t.world == nil {
		panicForeign(t)
	}
	return t.world
}

// Layout describes the Go type.
func (t *Type) Layout() *Layout { return &t.layout }

// Traits returns the ways in which t departs from a plain component.
func (t *Type) Traits() Traits { return t.traits }

// Is reports whether t has any of the traits.
func (t *Type) Is(traits Traits) bool { return t.traits&traits != 0 }

// MarkSaved gives a transient resource the Saved trait.
func (t *Type) MarkSaved() { t.traits |= Saved }

// Persists reports whether t belongs in snapshots.
func (t *Type) Persists() bool { return !t.Is(Transient) || t.Is(Saved) }

// Tables returns the tables that the type is [Type.In], in no particular order.
func (t *Type) Tables() []*Table { return t.tables }
