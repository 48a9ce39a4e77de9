package store

// Cede leaves the first n slots to [World.SpawnAs], so that w can hold another
// world's entities under the same handles. From now on w issues no handle
// with an index below n, though the entities that have one live on. A slot takes
// 12 bytes, used or not.
//
// That lasts until the next Cede, [World.Restart] or load, and a slot that is
// empty by then is never issued again. Cede panics inside a loop, a hook or a transaction.
func (w *World) Cede(n int) { w.core().Cede(n) }

// SpawnAs is [World.Spawn] with the handle e, which may have lived before. It reports
// false, and does nothing, if an entity has that index. It panics unless the slot is ceded.
func (w *World) SpawnAs(e Entity, values ...Value) bool { return w.core().SpawnAs(e, values) }

// InSlot returns the living entity that has the index, or zero.
func (w *World) InSlot(index uint32) Entity { return w.core().InSlot(index) }
