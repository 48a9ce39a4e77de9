package scheduler

import (
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// depths says how many ancestors each entity of a list has, up to the first that is not in it.
type depths struct {
	depth   []int32
	deepest int32
	path    []int32 // scratch: rows that wait for the depth of the next
}

// A row has one of these until its depth is known.
const (
	unmeasured = -1 - iota
	onPath
)

// measure takes time in proportion to the rows. It clears one link of each cycle.
func (d *depths) measure(rows *core.Roster, links []store.Entity) {
	depth := core.Resize(d.depth, len(links))
	d.depth = depth
	for row := range depth {
		depth[row] = unmeasured
	}
	deepest := int32(0)
	for row, link := range links {
		switch parent := rows.Find(link); {
		case depth[row] != unmeasured:
		case parent < 0:
			depth[row] = 0
		case depth[parent] >= 0:
			depth[row] = depth[parent] + 1
		default:
			d.climb(rows, links, int32(row))
		}
		deepest = max(deepest, depth[row])
	}
	d.deepest = deepest
}

// climb measures a row and its ancestors.
func (d *depths) climb(rows *core.Roster, links []store.Entity, from int32) {
	path, top := d.path[:0], from
	for ; top >= 0 && d.depth[top] == unmeasured; top = rows.Find(links[top]) {
		d.depth[top] = onPath
		path = append(path, top)
	}
	d.path = path
	if top >= 0 && d.depth[top] == onPath {
		lowest := slices.MinFunc(path[slices.Index(path, top):], func(a, b int32) int {
			return core.CompareEntities(rows.Entities[a], rows.Entities[b])
		})
		links[lowest] = 0
		for _, row := range path {
			d.depth[row] = unmeasured
		}
		d.climb(rows, links, from)
		return
	}
	depth := int32(0)
	if top >= 0 {
		depth = d.depth[top] + 1
	}
	for _, row := range slices.Backward(path) {
		d.depth[row] = depth
		depth++
	}
}
