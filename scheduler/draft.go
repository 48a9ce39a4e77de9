package scheduler

import "slices"

// A draft is a stage that may take more systems. It files their access by name,
// so that a newcomer is not compared with each of them.
type draft struct {
	fuse    bool
	systems []*system
	modes   map[string][]mode
	rows    map[rowUse][]int // indexes into systems
	unfused bool             // some system cannot be fused

	// next leads from each system to a later one of its run, or to itself if it
	// is the last. It is of no account once the draft spans tiers, and so is one run.
	next []int
}

// A rowUse is a way of using a column, by systems that can be fused or cannot.
type rowUse struct {
	access
	fused bool
}

func newDraft(fuse bool) *draft {
	return &draft{fuse: fuse, modes: make(map[string][]mode), rows: make(map[rowUse][]int)}
}

// admits reports whether sys can be fused with every system that it must follow.
func (d *draft) admits(sys *system) bool {
	if len(d.systems) == 0 {
		return true
	}
	first, fused := d.systems[0], d.fuse && sys.fusable()
	if first.solitary() || sys.solitary() || first.tier != sys.tier && (d.unfused || !fused) {
		return false
	}
	for _, a := range sys.access {
		for _, earlier := range d.modes[a.name] {
			if earlier.excludes(a.mode) && (!earlier.byRow() || !a.mode.byRow()) {
				return false
			}
		}
		if a.mode.byRow() && (d.meets(sys, a, false) || !fused && d.meets(sys, a, true)) {
			return false
		}
	}
	return true
}

// meets reports whether an access of sys by row conflicts with one of the
// draft's fusable systems, or with one of its others.
func (d *draft) meets(sys *system, a access, fused bool) bool {
	overlaps := func(i int) bool { return !d.systems[i].filter.Apart(&sys.filter) }
	return slices.ContainsFunc(d.rows[rowUse{access{a.name, writeRow}, fused}], overlaps) ||
		a.mode == writeRow && slices.ContainsFunc(d.rows[rowUse{access{a.name, readRow}, fused}], overlaps)
}

// add takes sys, and fuses it if it can with the runs that share a column with it.
func (d *draft) add(sys *system) {
	i, fused := len(d.systems), d.fuse && sys.fusable()
	d.systems, d.next, d.unfused = append(d.systems, sys), append(d.next, i), d.unfused || !fused
	for _, a := range sys.access {
		if !slices.Contains(d.modes[a.name], a.mode) {
			d.modes[a.name] = append(d.modes[a.name], a.mode)
		}
		if !a.mode.byRow() {
			continue
		}
		for _, m := range [...]mode{readRow, writeRow} {
			// The fusable users of a column are all in one run already.
			if users := d.rows[rowUse{access{a.name, m}, true}]; fused && len(users) > 0 {
				d.next[d.lastOfRun(users[0])] = i
			}
		}
		d.rows[rowUse{a, fused}] = append(d.rows[rowUse{a, fused}], i)
	}
}

// lastOfRun follows next to its end, and shortens the way.
func (d *draft) lastOfRun(i int) int {
	for d.next[i] != i {
		d.next[i] = d.next[d.next[i]]
		i = d.next[i]
	}
	return i
}

// stage returns the stage, with its runs in the order of their last systems.
func (d *draft) stage() *stage {
	st := &stage{systems: d.systems}
	if d.systems[0].tier != d.systems[len(d.systems)-1].tier {
		st.runs = []*run{{systems: d.systems}}
		return st
	}
	members := make([][]*system, len(d.systems))
	for i, sys := range d.systems {
		last := d.lastOfRun(i)
		members[last] = append(members[last], sys)
		if last == i {
			st.runs = append(st.runs, &run{systems: members[i]})
		}
	}
	return st
}
