package vectorize

import (
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// An assumption is that a cell is the same for all lanes at the top of a loop,
// or for the cell -1, that all lanes leave the loop together.
type assumption struct {
	loop *ir.Block
	cell int
}

// A loop runs until no lane is left in it. Its cells go on changing in the
// lanes that have left, so each exit keeps theirs aside.
type loop struct {
	carried []int // the cells that it changes
	exits   []exit
}

// An exit gathers the lanes that leave a loop for one block. Its values are variables.
type exit struct {
	out *ir.Block
	edge
}

// unroll builds the turns of a short loop one after another, so that its
// counter is a constant. What is left of the loop after that, it builds as a loop.
func (v *vectorizer) unroll(s *ir.Block) {
	if s.Trips > 0 && s.Trips <= maxUnrolled && s.Trips*cost(s.Body) <= worthUnrolling {
		for range s.Trips + 1 {
			v.stmts(s.Body)
		}
	}
	if !v.is(v.top().live, false) {
		v.loop(s)
	}
}

func (v *vectorizer) assume(a assumption, holds bool) {
	if !holds && !v.varying[a] {
		v.varying[a], v.retry = true, true
	}
}

// loop builds the turns of s, within the frame of its block.
func (v *vectorizer) loop(s *ir.Block) {
	read, written := v.touched(s.Body)
	for _, cell := range slices.Concat(read, written) {
		v.env.set(cell, v.get(v.env, cell))
	}
	l, outside, entered := &loop{carried: written}, slices.Clone(v.env), v.active()
	var variables environment
	for _, cell := range l.carried {
		variables.set(cell, v.variable(v.cells.all[cell].typ, v.env[cell].uniform && !v.varying[assumption{s, cell}]))
		v.assign(variables[cell], v.env[cell])
	}
	test := loneExit(s)
	together := test >= 0 && !v.varying[assumption{s, -1}]
	var lanes value
	var counter int
	var through *walk
	if together {
		if cell, table := v.countsThrough(s, test); table != nil {
			counter, through = cell, v.newWalk(table)
		}
	} else {
		lanes = v.variable(ir.Bool, false)
		v.assign(lanes, entered)
		v.openExits(l, s)
	}
	top, done := v.NewLabel(), v.NewLabel()
	if !v.is(entered, true) {
		v.jumpOn(vec.JumpIfNone, entered, done)
	}

	v.PlaceLoop(top)
	start, f := v.Len(), &frame{live: entered, loop: l}
	v.env = v.carry(l, v.env, variables)
	atTop := slices.Clone(v.env)
	var atExit environment
	v.inside(f, func() {
		switch {
		case through != nil:
			atExit = v.turnOfWalk(through, s, test, atTop[counter], done)
		case together:
			atExit = v.turnTogether(s, test, done)
		default:
			f.live = v.current(ir.Bool, lanes)
			v.turnApart(s, done)
		}
	})
	if !v.is(f.live, false) {
		for _, cell := range l.carried {
			v.assume(assumption{s, cell}, v.env[cell].uniform || !variables[cell].uniform)
			v.assign(variables[cell], v.env[cell])
		}
		v.assign(lanes, f.live)
		v.repeat(top, v.Len()-start)
	}
	v.Place(done)

	if together {
		for _, cell := range l.carried {
			if outside[cell] = atExit[cell]; atExit[cell] == atTop[cell] {
				outside[cell] = v.current(v.cells.all[cell].typ, variables[cell])
			}
		}
		v.leave(s, edge{v.truth(true), outside})
	}
	for _, e := range l.exits {
		mask := v.truth(true)
		if len(l.exits) > 1 {
			mask = v.current(ir.Bool, e.mask)
		}
		v.leave(e.out, edge{mask, v.carry(l, outside, e.env)})
	}
	v.top().live = v.truth(false)
}

// carry returns env with the loop's cells read from variables.
func (v *vectorizer) carry(l *loop, env, variables environment) environment {
	env = slices.Clone(env)
	for _, cell := range l.carried {
		env[cell] = v.current(v.cells.all[cell].typ, variables[cell])
	}
	return env
}

// exitsOf returns the block that each break out of the loop goes to.
func exitsOf(s *ir.Block) (outs []*ir.Block) {
	inner := make(map[*ir.Block]bool)
	for stmt := range ir.Walk(s.Body) {
		switch stmt := stmt.(type) {
		case *ir.Block:
			inner[stmt] = true
		case *ir.Break:
			if !inner[stmt.Out] {
				outs = append(outs, stmt.Out)
			}
		}
	}
	return outs
}

// loneExit returns where the loop's condition is tested, if nothing else leaves it, or -1.
func loneExit(s *ir.Block) int {
	if outs := exitsOf(s); len(outs) != 1 || outs[0] != s {
		return -1
	}
	return slices.IndexFunc(s.Body, func(stmt ir.Stmt) bool {
		test, ok := stmt.(*ir.If)
		if !ok || len(test.Then) != 0 || len(test.Else) != 1 {
			return false
		}
		_, breaks := test.Else[0].(*ir.Break)
		return breaks
	})
}

// turnTogether builds a turn of a loop that all lanes leave at once, and returns their cells then.
func (v *vectorizer) turnTogether(s *ir.Block, test int, done vec.Label) environment {
	v.stmts(s.Body[:test])
	atExit := slices.Clone(v.env)
	if !v.is(v.top().live, false) {
		cond := v.valueOf(s.Body[test].(*ir.If).Cond)
		v.assume(assumption{s, -1}, cond.uniform)
		v.jumpOn(vec.JumpIfNone, cond, done)
		v.stmts(s.Body[test+1:])
	}
	return atExit
}

// turnApart builds a turn of a loop that each lane leaves in its own time.
func (v *vectorizer) turnApart(s *ir.Block, done vec.Label) {
	f := v.top()
	for _, stmt := range s.Body {
		before := f.live
		if v.stmt(stmt); v.is(f.live, false) {
			return
		}
		if f.live != before {
			v.jumpOn(vec.JumpIfNone, f.live, done)
		}
	}
}

func (v *vectorizer) openExits(l *loop, s *ir.Block) {
	for _, out := range exitsOf(s) {
		if slices.ContainsFunc(l.exits, func(e exit) bool { return e.out == out }) {
			continue
		}
		e := exit{out, edge{mask: v.variable(ir.Bool, false)}}
		v.assign(e.mask, v.truth(false))
		for _, cell := range l.carried {
			e.env.set(cell, v.variable(v.cells.all[cell].typ, false))
		}
		l.exits = append(l.exits, e)
	}
}

func (v *vectorizer) leaveLoop(l *loop, out *ir.Block, leaving edge) {
	e := l.exits[slices.IndexFunc(l.exits, func(e exit) bool { return e.out == out })]
	v.assign(e.mask, v.or(v.current(ir.Bool, e.mask), leaving.mask))
	for _, cell := range l.carried {
		t := v.cells.all[cell].typ
		v.assign(e.env[cell], v.choose(t, leaving.mask, leaving.env[cell], v.current(t, e.env[cell])))
	}
}
