package store

// Reserve makes room for n more entities that have exactly these components,
// so that spawning them allocates nothing.
func (w *World) Reserve(n int, components ...AnyComponent) {
	w.core().Reserve(n, coreTypes(components))
}

// Shrink gives spare capacity and empty tables back to the garbage collector.
// It keeps 12 bytes for every slot ever used, which is what keeps old handles
// dead; only [World.Restart] lets those go. It counts as a structural change.
func (w *World) Shrink() { w.core().Shrink() }

// Stats describes the size of a world.
type Stats struct {
	Entities    int // living, disabled ones included
	Disabled    int
	Slots       int // entity indexes in use or free
	Tables      int // empty ones included
	EmptyTables int

	// The bytes of slots, columns, relations and indexes, without what values
	// point to. For the last two they are estimates.
	UsedBytes, ReservedBytes int64
}

// Stats measures the world, in time proportional to its number of tables and types.
func (w *World) Stats() Stats { return Stats(w.core().Stats()) }
