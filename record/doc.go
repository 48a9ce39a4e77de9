// Package record streams what happens in a world to a Parquet or CSV file, as a
// table with a typed column for each field.
//
//	r, err := record.Create("flock.parquet", w.View(), record.Options{Every: 10},
//		record.Of(position), record.Of(energy))
//	...
//	for range frames {
//		... // step the world
//		if err := r.Record(); err != nil { ... }
//	}
//	err = r.Close()
//
// A table of resources has a row for each recorded frame. One with components has
// a row for each entity in each such frame, in which the resources repeat. To keep
// some things every frame and others less often, use two recorders.
//
// # Columns
//
// The first column is "frame", the number of frames completed. Then come the
// resources and functions, then "entity", and then the components.
//
// A column's name is the registered name after its namespace, followed by the path
// to the field: Pos.X of "game.body" is body_pos_x, and Slots[2] is body_slots_2.
// An embedded struct adds nothing to the path. The struct tag `column:"name"` renames
// a field, and `column:"-"` leaves it out.
//
// Numbers, bools and strings keep their types, and an int has 64 bits. A complex
// number has two columns, which end in re and im. A tag component is a bool. The
// fields of a component that an entity lacks are null, which is an empty cell in CSV.
// Other types, such as slices, maps, pointers and times, are refused.
//
// An entity is a number that it keeps for life and that no other has, until the
// world is restarted or rewound. Its low 32 bits are the [store.Entity.Index]. A field
// that refers to an entity holds the same number, or null for none.
//
// In CSV, a text that a spreadsheet would take for a formula has an apostrophe before it.
package record
