package diff

import (
	"github.com/swath-ecs/swath/internal/compare"
	"github.com/swath-ecs/swath/internal/gotype"
)

// compareType reports what the worlds have of one name.
func (d *differ) compareType(name string, a, b *side) {
	inBoth := a.sum != 0 && b.sum != 0
	// Switchable components are no part of tables, and so count in another way.
	kept := !inBoth || a.kind == b.kind && a.typ.Switchable() == b.typ.Switchable()
	if a.sum == b.sum && kept {
		return
	}
	a.read()
	b.read()
	// A Go type that is made from a snapshot never is the one that was saved.
	if !kept || inBoth && a.unregistered() == b.unregistered() && a.values.Go != b.values.Go {
		d.add(Difference{Kind: KindType, Name: name, A: a.describe(), B: b.describe()})
	}
	if inBoth && a.kind != b.kind {
		return
	}
	lone := d.compareItems(name, a, b)
	if d.found[name] == 0 && !lone && inBoth {
		d.add(Difference{Kind: KindType, Name: name, A: a.describe(), B: b.describe()})
	}
}

// compareItems reports whether it has passed over some, since their entities are in one world alone.
func (d *differ) compareItems(name string, a, b *side) (lone bool) {
	var c compare.Comparer
	for as, bs := a.items, b.items; len(as)+len(bs) > 0; {
		var inA, inB gotype.Value
		var it item
		at := Difference{Name: name}
		takeA := len(bs) == 0 || len(as) > 0 && compareItems(as[0], bs[0]) <= 0
		takeB := len(as) == 0 || len(bs) > 0 && compareItems(as[0], bs[0]) >= 0
		if takeA {
			it, as = as[0], as[1:]
			inA, at.Kind = a.values.Part(it.value), a.kind
		}
		if takeB {
			it, bs = bs[0], bs[1:]
			inB, at.Kind = b.values.Part(it.value), b.kind
		}
		at.Entity, at.Target = it.entity, it.target
		switch {
		case takeA && takeB && compare.SameBytes(inA, inB, 1):
		case takeA != takeB && !d.inBoth(it):
			lone = true
		case at.Kind != KindResource || !d.compareCells(at, inA, inB):
			d.compareValues(&c, at, inA, inB)
		}
	}
	return lone
}

// inBoth reports whether both worlds have an item's entities.
func (d *differ) inBoth(it item) bool {
	return d.a.Alive(it.entity) == d.b.Alive(it.entity) && d.a.Alive(it.target) == d.b.Alive(it.target)
}

// compareValues reports each field that differs, at a place.
func (d *differ) compareValues(c *compare.Comparer, at Difference, a, b gotype.Value) {
	c.Each(a, b, func(site compare.Site) bool {
		if d.admits(at.Name) {
			d.list(withSite(at, site))
		}
		return true
	})
}

func withSite(at Difference, site compare.Site) Difference {
	at.Field = site.Path()
	at.A, at.B = site.Texts()
	return at
}
