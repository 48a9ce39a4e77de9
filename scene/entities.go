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
		keys   = jsonread.NewKeys(d.keys())
		values []store.Value
		sizer  sizer
	)
	d.doc.Each(list, !d.loader.portable, func(r jsonread.Reader) {
		keys.Reset()
		values = values[:0]
		for i := 0; r.Member(i); i++ {
			c := &cells[keys.Next(r)]
			c.read(r)
			values = append(values, c.ref)
		}
		failAt(list.Offset, d.admitListed(keys.Seen()))
		d.World.Spawn(values...)
		sizer.note(d, keys.Seen(), list.Len-d.World.Len())
	})
}

// A sizer watches the entities of a list for a likely run.
type sizer struct {
	shape []bool // of the last entity
	run   int
}

// note takes the shape of an entity and the number that follow it.
func (s *sizer) note(d *decoder, shape []bool, left int) {
	if s.run == likelyRun {
		return
	}
	if !slices.Equal(s.shape, shape) {
		s.shape, s.run = append(s.shape[:0], shape...), 0
	}
	if s.run++; s.run == likelyRun {
		d.reserve(left, shape)
	}
}

// reserve makes room for n entities with the components that shape marks, if
// there is the memory: n may be a guess.
func (d *decoder) reserve(n int, shape []bool) {
	if d.afford(n, shape) != nil {
		return
	}
	var types []store.AnyComponent
	for i, c := range d.components {
		if shape[i] {
			types = append(types, c.typ)
		}
	}
	d.World.Reserve(n, types...)
}
