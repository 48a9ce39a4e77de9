package snapshot

import "slices"

// Info is what a file holds. Its lists of types are in name order.
type Info struct {
	Version     int // of the format
	Entities    int // disabled ones included
	FreeSlots   int
	Tables      int
	Frame, Seed uint64

	Components, Resources, Relations []TypeInfo

	// Chunks are in the order of the file. The caller must not change their data.
	Chunks []Chunk
}

// TypeInfo describes a component, a resource or a relation.
type TypeInfo struct {
	Name string
	// Type is written as in Go, like "struct{X float32; Y float32}". That of
	// a relation is "one-to-many" or "many-to-many". That of a graph is
	// "many-to-many" or "undirected", and ends like " with float32" if its edges have values.
	Type  string
	Count int   // of values or links
	Bytes int64 // that they take in the file
}

// Info describes the file, from what [Open] has read.
func (f *File) Info() Info {
	info := Info{
		Version: f.version, Entities: f.entities, FreeSlots: int(f.dead.length / 8), Tables: len(f.tables),
		Frame: f.frame, Seed: f.seed, Chunks: slices.Clone(f.chunks),
	}
	types := make([]TypeInfo, len(f.schema))
	for _, table := range f.tables {
		for column, i := range table.types {
			types[i].Count += table.rows
			types[i].Bytes += table.columns[column].length
		}
	}
	for i, d := range f.schema {
		t, list := types[i], &info.Relations
		t.Name, t.Bytes = d.name, t.Bytes+f.outside[i].length
		switch d.role {
		case component:
			t.Type, list = d.shape.String(), &info.Components
		case switchable:
			t.Type, t.Count, t.Bytes, list = d.shape.String(), int(f.owners[i].length/8), t.Bytes+f.owners[i].length, &info.Components
		case resource:
			t.Type, t.Count, list = d.shape.String(), 1, &info.Resources
		case oneToMany:
			t.Type = "one-to-many"
		case manyToMany, undirected:
			t.Type, t.Count, t.Bytes = "many-to-many", int(f.owners[i].length/16), t.Bytes+f.owners[i].length
			if d.role == undirected {
				t.Type = "undirected"
			}
			if d.valued() {
				t.Type += " with " + d.shape.String()
			}
		}
		*list = append(*list, t)
	}
	return info
}
