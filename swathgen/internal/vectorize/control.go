package vectorize

import (
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// A frame is a branch, a block or a loop that is being built.
type frame struct {
	// live says which lanes are still in it, of those that reached it. A loop's
	// leaves out the lanes that did not reach it, too.
	live    value
	escaped bool // some lanes may have left for a block further out

	block *ir.Block
	edges []edge // by which lanes have left for the block's end
	loop  *loop
}

// An edge is some lanes on their way to the end of a block, with their cells.
type edge struct {
	mask value
	env  environment
}

func (v *vectorizer) top() *frame { return v.frames[len(v.frames)-1] }

func (v *vectorizer) inside(f *frame, build func()) *frame {
	v.frames = append(v.frames, f)
	build()
	v.frames = v.frames[:len(v.frames)-1]
	return f
}

// active returns the lanes whose rows really run the current statement.
func (v *vectorizer) active() value {
	first := 0
	for i, f := range v.frames {
		if f.loop != nil {
			first = i
		}
	}
	mask := v.truth(true)
	for _, f := range v.frames[first:] {
		mask = v.and(mask, f.live)
	}
	return mask
}

// failWhere leaves the routine if the mask is true of an active lane.
func (v *vectorizer) failWhere(mask value) {
	if mask = v.and(v.active(), mask); !v.is(mask, false) {
		v.jumpOn(vec.JumpIfAny, mask, v.end)
		v.fails = true
	}
}

func (v *vectorizer) stmts(list []ir.Stmt) {
	for i, s := range list {
		before := v.top().live
		if v.is(before, false) {
			return
		}
		if v.stmt(s); v.top().live != before {
			v.skippable(list[i+1:])
			return
		}
	}
}

func (v *vectorizer) stmt(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Value:
		v.values[s] = v.compute(s)
	case *ir.Declare:
		for _, p := range (ir.Place{Root: s.Root}).Scalars() {
			v.env.set(v.cells.at(p), v.constant(p.Shape().Type, 0))
		}
	case *ir.Store:
		v.store(s.Place, v.valueOf(s.Value))
	case *ir.CheckIndex:
		if !v.checkWord(s.Place) {
			_, inRange := v.index(s.Place, len(s.Place.Path)-1)
			v.failWhere(v.not(inRange))
		}
	case *ir.Panic:
		v.failWhere(v.truth(true))
		v.top().live = v.truth(false)
	case *ir.Break:
		v.leave(s.Out, edge{v.truth(true), slices.Clone(v.env)})
		v.top().live = v.truth(false)
	case *ir.If:
		v.branch(s)
	case *ir.Block:
		v.block(s)
	}
}

// leave sends lanes to the end of a block, or first out of the loop that they are in.
func (v *vectorizer) leave(out *ir.Block, e edge) {
	for _, f := range slices.Backward(v.frames) {
		e.mask = v.and(f.live, e.mask)
		switch {
		case f.loop != nil:
			v.leaveLoop(f.loop, out, e)
			return
		case f.block == out:
			f.edges = append(f.edges, e)
			return
		}
		f.escaped = true
	}
}

func (v *vectorizer) branch(s *ir.If) {
	cond := v.valueOf(s.Cond)
	switch {
	case v.is(cond, true):
		v.stmts(s.Then)
		return
	case v.is(cond, false):
		v.stmts(s.Else)
		return
	}
	before := slices.Clone(v.env)
	yes := v.inside(&frame{live: cond}, func() { v.skippable(s.Then) })
	yesEnv := v.env
	v.env = before
	no := v.inside(&frame{live: v.not(cond)}, func() { v.skippable(s.Else) })
	switch {
	case v.is(no.live, false):
		v.env = yesEnv
	case !v.is(yes.live, false):
		v.env = v.merge(cond, yesEnv, v.env)
	}
	if stay := v.or(yes.live, no.live); yes.escaped || no.escaped || v.is(stay, false) {
		v.top().live = v.and(v.top().live, stay)
	}
}

func (v *vectorizer) block(s *ir.Block) {
	f := v.inside(&frame{live: v.truth(true), block: s}, func() {
		if s.Loops {
			v.unroll(s)
		} else {
			v.stmts(s.Body)
		}
	})
	stay := f.live
	for _, e := range slices.Backward(f.edges) {
		if v.is(stay, false) {
			v.env = e.env
		} else {
			v.env = v.merge(e.mask, e.env, v.env)
		}
		stay = v.or(stay, e.mask)
	}
	if f.escaped || v.is(stay, false) {
		v.top().live = v.and(v.top().live, stay)
	}
}

// skippable builds statements behind a jump for when no lane is active, if
// they take long enough to repay a jump that may be mispredicted.
//
// After a jump their results are leftovers. No active lane chooses those, so
// only the masks of the lanes themselves need mending.
func (v *vectorizer) skippable(list []ir.Stmt) {
	if v.is(v.top().live, false) {
		return
	}
	entered, private, worth := v.active(), v.privateRows(list), worthSkipping
	if len(v.walks) > 0 {
		worth = worthSkippingInWalk
	}
	if v.is(entered, true) || cost(list) < worth && len(private) == 0 {
		v.stmts(list)
		return
	}
	_, written := v.touched(list)
	for _, cell := range written {
		if v.privateTo[v.cells.all[cell].root] == nil {
			v.get(v.env, cell) // the merge needs it, whether or not there is a jump
		}
	}
	before, past := v.top().live, v.NewLabel()
	var edgesBefore []int
	for _, f := range v.frames {
		edgesBefore = append(edgesBefore, len(f.edges))
	}
	v.jumpOn(vec.JumpIfNone, entered, past)
	v.stmts(list)
	v.storePrivate(private, entered)
	v.Place(past)

	mend := func(mask *value) { *mask = v.and(v.current(ir.Bool, *mask), entered) }
	if live := &v.top().live; *live != before && !v.is(*live, false) {
		mend(live)
	}
	for i, f := range v.frames {
		for j := edgesBefore[i]; j < len(f.edges); j++ {
			mend(&f.edges[j].mask)
		}
	}
}
