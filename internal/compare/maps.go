package compare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/swath-ecs/swath/internal/gotype"
)

type entry struct{ key, value gotype.Value }

// maps pairs entries by the content of their keys, which may be NaN or hold pointers.
func (c *Comparer) maps(a, b gotype.Value) bool {
	if a.Parts()+b.Parts() == 0 || !c.enter(a, b) {
		return true
	}
	byText := make(map[string][2][]entry, a.Parts())
	for side, m := range [...]gotype.Value{a, b} {
		for key, value := range m.Entries {
			text := showRaw(key)
			alike := byText[text]
			alike[side] = append(alike[side], entry{key, value})
			byText[text] = alike
		}
	}
	// Shorter first puts whole numbers in order.
	for _, text := range slices.SortedFunc(maps.Keys(byText), func(x, y string) int { return cmp.Or(len(x)-len(y), cmp.Compare(x, y)) }) {
		if !c.entries(byText[text][0], byText[text][1]) {
			return false
		}
	}
	return true
}

// entries compares those whose keys print alike.
func (c *Comparer) entries(as, bs []entry) bool {
	if len(as) > 1 || len(bs) > 1 {
		as = slices.DeleteFunc(as, func(a entry) bool {
			_, found := take(&bs, func(b entry) bool { return c.equal(a.key, b.key) && c.equal(a.value, b.value) })
			return found
		})
	}
	for _, a := range as {
		partner, _ := take(&bs, func(b entry) bool { return c.equal(a.key, b.key) })
		if !c.descend(step{key: a.key}, a.value, partner.value) {
			return false
		}
	}
	for _, b := range bs {
		if !c.descend(step{key: b.key}, gotype.Value{}, b.value) {
			return false
		}
	}
	return true
}

// take removes the first entry that fits.
func take(list *[]entry, fits func(entry) bool) (taken entry, found bool) {
	i := slices.IndexFunc(*list, fits)
	if i < 0 {
		return entry{}, false
	}
	taken = (*list)[i]
	(*list)[i] = (*list)[0]
	*list = (*list)[1:]
	return taken, true
}
