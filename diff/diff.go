// Package diff says how two worlds differ.
//
// [Worlds] names the entities, components, fields, resources, links and cells that differ,
// with both values. [Checksums] narrows a difference down where the worlds cannot be brought
// together. To find the system that has caused one, see [scheduler.Scheduler.Watch].
package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/swath-ecs/swath/store"
)

// Options say how much to report. The zero value is a good choice.
type Options struct {
	_ [0]func() // not comparable, so that any field can be added

	// Limit is the most differences that are listed under one name. The rest are counted. Zero means 10.
	Limit int
}

// Worlds compares two worlds by the rules of [store.World.Checksum]. Entities are matched by
// handle, and types and their fields by name. Floats must have the same bits, so 0 differs
// from -0, but all NaNs are alike. What several values share by reference is reported once.
//
// A type that a snapshot has brought need not be registered. Worlds only reads, and takes
// memory for the handles and for one type's values at a time. It panics if the limit is negative.
func Worlds(a, b *store.World, options Options) *Report {
	if options.Limit < 0 {
		panic(fmt.Sprintf("diff: a limit of %d; give the most differences to list, or zero for the default", options.Limit))
	}
	d := &differ{a: a, b: b, limit: cmp.Or(options.Limit, 10), found: make(map[string]int)}
	d.report.Latent = latentDifferences(a, b)
	sumA, sumB := a.Checksum(), b.Checksum()
	if sumA == sumB {
		return &d.report
	}
	tablesA, tablesB := tablesOf(a), tablesOf(b)
	d.compareEntities(tablesA, tablesB)
	d.compareTypes()
	d.compareOrder(tablesA, tablesB)
	// Where a cycle of references is entered affects the checksum, but no value.
	if len(d.found) == 0 {
		d.add(Difference{Kind: KindChecksum, A: hex(sumA), B: hex(sumB)})
	}
	return &d.report
}

func hex(sum uint64) string { return fmt.Sprintf("%016x", sum) }

type differ struct {
	a, b   *store.World
	limit  int
	found  map[string]int // by name, listed or not
	report Report
}

// admits counts a difference, and reports whether it is to be listed.
func (d *differ) admits(name string) bool {
	d.found[name]++
	if d.found[name] <= d.limit {
		return true
	}
	if d.report.Omitted == nil {
		d.report.Omitted = make(map[string]int)
	}
	d.report.Omitted[name]++
	return false
}

// list is for a difference that has been admitted.
func (d *differ) list(difference Difference) {
	d.report.Differences = append(d.report.Differences, difference)
}

func (d *differ) add(difference Difference) {
	if d.admits(difference.group()) {
		d.list(difference)
	}
}

// typesOf returns by name the types that count towards a world's checksum.
func typesOf(w *store.World) map[string]*store.Type {
	types := make(map[string]*store.Type)
	for _, t := range slices.Concat(w.Components(), w.Resources(), w.Unregistered()) {
		if !t.Transient() {
			types[t.Name()] = t
		}
	}
	return types
}

func (d *differ) compareTypes() {
	inA, inB := typesOf(d.a), typesOf(d.b)
	names := slices.AppendSeq(slices.Collect(maps.Keys(inA)), maps.Keys(inB))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		d.compareType(name, newSide(d.a, inA[name]), newSide(d.b, inB[name]))
	}
}
