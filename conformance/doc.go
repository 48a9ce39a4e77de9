// Package conformance checks systems and transactions against pure functions
// over plain state.
//
// A test describes the world as a struct, gives each system and transaction a
// spec of the same name, and hands both to [Test] with some cases:
//
//	type Body struct {
//		Position Vec  `swath:"demo.position"`
//		Velocity *Vec `swath:"demo.velocity"`
//	}
//	type State struct {
//		Bodies []Body `swath:"entities"`
//		Score  int    `swath:"demo.score"`
//	}
//
// # State
//
// Field tags tie the state to the world. A field of the state is
//
//   - a resource, if it is tagged with the resource's name;
//   - a kind of entity, if it is a slice of structs tagged "entities";
//   - a kind of event, if it is in [Suite.Events];
//   - otherwise the business of [Suite.Write] and [Suite.Read].
//
// A field of an entity is tagged with the name of a component, and has the
// component's type. A pointer to that type makes the component optional, as does
// a bool for a tag. A bool tagged "disabled" says whether the entity is. An
// entity of the world belongs to the first kind that can hold just its
// components; transient ones that no field names are ignored.
//
// # References
//
// A [store.Entity] field tagged "id" gives an entity a label: any nonzero number
// that no other has. Every other store.Entity in the state or the arguments is a
// reference to a label, or to a dead entity if none has that label.
//
// States are equal if some renaming of the labels makes them so. The order of
// entities and of events does not count, nor does nil against empty. Functions
// and channels count by whether they are nil.
//
// # Plugins
//
// [TestPlugin] checks that a plugin leaves nothing behind, whether it is
// uninstalled or fails.
//
// # Concurrency
//
// [Test] switches the kernel level of the whole program, so it must not run
// beside other tests. It calls a suite's functions from one goroutine at a time,
// and on worlds of its own making, which they must not keep.
package conformance
