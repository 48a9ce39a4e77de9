package scene

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/scene/internal/jsoncodec"
	"github.com/swath-ecs/swath/store"
)

// A group is an element of the spawn list, checked but not yet spawned.
type group struct {
	count int
	at    int    // the offset of the count
	shape []bool // for each of the scene's components, whether the group has it
	parts []part
}

// A part is one component of a group.
type part struct {
	cell
	offset int
	lo, hi []float64 // the range of each lane, or nil for a fixed value
	bits   int       // of a lane
}

func (d *decoder) readGroups(list jsonread.Field) []group {
	var groups []group
	keys := append(d.keys(), "count")
	d.each(list, func(offset int) {
		members := fields(d.doc.Fields(offset))
		members.allow(keys)
		at := members.require(offset, "count").Offset
		count := jsoncodec.ReadUint(d.doc.At(at), 64)
		g := group{count: int(count), at: at, shape: make([]bool, len(d.components))}
		for _, f := range members {
			if i := slices.Index(keys, f.Key); i < len(d.components) {
				g.shape[i] = true
				g.parts = append(g.parts, d.readPart(&d.components[i], f.Offset))
			}
		}
		if d.loader.options.SkipSpawn {
			failAt(at, d.count(count))
		} else {
			failAt(at, d.take(count, g.shape))
		}
		d.Source.Spawned += g.count
		groups = append(groups, g)
	})
	return groups
}

func (d *decoder) readPart(c *component, offset int) part {
	p := part{cell: c.newCell(), offset: offset}
	r := d.doc.At(offset)
	if r.Peek() != jsonread.Object || c.codec.IsObject() {
		p.read(r)
		return p
	}
	if _, p.bits = c.codec.Lanes(p.value); p.bits == 0 {
		jsonread.Fail(offset, "expected a fixed value; only floats and vectors take a range")
	}
	bounds := fields(d.doc.Fields(offset))
	bounds.allow([]string{"min", "max"})
	read := func(key string) []float64 {
		p.read(d.doc.At(bounds.require(offset, key).Offset))
		lanes, _ := c.codec.Lanes(p.value)
		return lanes
	}
	p.lo, p.hi = read("min"), read("max")
	for i := range p.lo {
		if p.lo[i] > p.hi[i] {
			jsonread.Fail(offset, "min is greater than max%s", onAxis(i, len(p.lo)))
		}
	}
	return p
}

// onAxis words lane i of n for a message.
func onAxis(i, n int) string {
	switch {
	case n == 1:
		return ""
	case n <= 3:
		return " on the " + "xyz"[i:i+1] + " axis"
	}
	return fmt.Sprintf(" at index %d", i)
}

func (d *decoder) spawn(groups []group) {
	// Groups that share a table size it together, so that it is not copied.
	totals := make(map[string]int)
	for _, g := range groups {
		totals[fmt.Sprint(g.shape)] += g.count
	}
	for i, g := range groups {
		shape := fmt.Sprint(g.shape)
		d.reserve(totals[shape], g.shape)
		totals[shape] -= g.count
		failAt(g.at, d.admit(g.count, g.shape))

		values := make([]store.Value, len(g.parts))
		for j, p := range g.parts {
			values[j] = p.ref
		}
		rows := d.World.SpawnBatch(g.count, values...)
		for _, p := range g.parts {
			stream := mix.String(mix.Fold(mix.Hash(d.World.Seed()), uint64(i)), p.key)
			switch {
			case p.bits == 32:
				scatter(store.LanesOf[float32](p.typ).Write(rows), p.lo, p.hi, stream)
			case p.bits == 64:
				scatter(store.LanesOf[float64](p.typ).Write(rows), p.lo, p.hi, stream)
			case p.codec.Shares():
				d.unshare(p, rows)
			}
		}
	}
}

// scatter fills rows of len(lo) lanes with uniform values between lo and hi.
// A value depends only on the stream and its index. Scenes rely on these bits,
// which must never change.
func scatter[F float32 | float64](lanes []F, lo, hi []float64, stream uint64) {
	hi = hi[:len(lo)]
	for ; len(lanes) > 0; lanes = lanes[len(lo):] {
		for i, least := range lo {
			stream += mix.Gamma
			t := float64(float64(int64(mix.Hash(stream)>>11)) * 0x1p-53)
			// This form cannot overflow as hi-lo can. The conversions keep the
			// compiler from fusing a multiply-add.
			x := float64(least*(1-t)) + float64(hi[i]*t)
			if x < least {
				x = least
			} else if x > hi[i] {
				x = hi[i]
			}
			lanes[i] = F(x)
		}
	}
}

// unshare gives each row its own copy of a fixed value that holds a slice.
func (d *decoder) unshare(p part, rows store.Rows) {
	for _, e := range rows.Entities() {
		p.read(d.doc.At(p.offset))
		d.World.Set(e, p.ref)
	}
}
