package scene

import (
	"slices"

	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/store"
)

// likelyRun is how many entities in a row must have the same components for the
// rest of the list to be expected to. Their table is then sized once, where
// doubling it would hold up to three times the memory.
const likelyRun = 1024

func (d *decoder) readEntities(list jsonread.Field) {
	cells := make([]cell, len(d.components))
	for i := range cells {
		cells[i] = d.components[i].newCell()
	}
	var (
		keys     = jsonread.NewKeys(d.keys())
		values   []store.Value
		shape    = make([]bool, len(cells)) // of the last entity
		run      int
		reserved bool
	)
	d.doc.Each(list, !d.loader.Portable, func(r jsonread.Reader) {
		keys.Reset()
		values = values[:0]
		for i := 0; r.Member(i); i++ {
			c := &cells[keys.Next(r)]
			c.read(r)
			values = append(values, c.ref)
		}
		d.World.Spawn(values...)
		if reserved {
			return
		}
		if !slices.Equal(shape, keys.Seen()) {
			copy(shape, keys.Seen())
			run = 0
		}
		if run++; run == likelyRun {
			d.reserve(list.Len-d.World.Len(), shape)
			reserved = true
		}
	})
}

// reserve makes room for n entities with the components that shape marks.
func (d *decoder) reserve(n int, shape []bool) {
	var types []store.AnyComponent
	for i, c := range d.components {
		if shape[i] {
			types = append(types, c.typ)
		}
	}
	d.World.Reserve(n, types...)
}
