// Package store keeps entities and their components in columns.
//
// Entities with the same set of components share a table, in which each
// component is one contiguous slice. Typed handles give access to them:
//
//	w := store.NewWorld()
//	pos := store.Register[Position](w, "demo.position")
//	e := w.Spawn(pos.Of(Position{X: 1}))
//	p, ok := pos.Get(e)
//
// # By task
//
//   - Declare data: [Register], [RegisterResource], [Transient], [Switchable].
//   - Create and destroy: [World.Spawn], [World.SpawnBatch], [World.Clone],
//     [World.Destroy], [Query.DestroyAll], [World.Clear], [World.Restart].
//   - One entity: [Reader.Get], [Component.Set], [Component.Ptr],
//     [Component.Add], [Component.Remove], [World.Change], [World.Disable].
//   - Many entities: [World.Query], [Query.Tables], [Reader.Read],
//     [Component.Write], [LanesOf], [Query.Entities], [Component.AddAll].
//   - Order and chance: [Query.Random], [Query.Shuffled], [Component.Lineup], [Component.SortBy].
//   - Follow changes: [World.OnCreate], [Component.OnRemove],
//     [Component.Track], [Rows.Changed].
//   - Look without touching: [World.View], [Find], [World.Checksum].
//   - Work without knowing Go types: [World.Lookup], [Type.Fields], [Type.Get],
//     [Type.Read], [Type.Of], [World.Add], [World.TableInfos], [World.Describe].
//   - Keep a copy, or be one: [World.AllTables], [World.Cede], [World.SpawnAs].
//   - Manage memory: [World.Reserve], [World.Stats], [World.Shrink].
//
// # Structural changes
//
// Spawning, destroying, adding, removing, enabling and disabling are
// structural changes. They move rows, so a slice or pointer into a column
// lasts until the next one. Kept longer it is stale, but safe to touch.
// A [Query.Tables] loop refuses all of them, and a [Query.Entities] loop all
// but spawns and changes to its current entity. [World.Defer] postpones the rest.
//
// # Errors
//
// A dead entity or an absent component is an ordinary result, reported by a
// boolean. A programming mistake, such as a handle from another world, panics
// before anything has changed.
//
// # Concurrency
//
// Any number of goroutines may read a world at once, including making and
// walking queries, as long as none writes. Worlds share nothing.
package store
