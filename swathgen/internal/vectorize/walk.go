package vectorize

import (
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// A walk is a loop in which all lanes go through a table together. Its counter, and the indexes
// that it reads, are kept in words as well: taking one out of a vector would hold up every turn.
type walk struct {
	frame   *frame
	table   *ir.Root
	counter vec.Reg
	words   map[value]vec.Reg
	checked map[element]bool
}

type element struct {
	table *ir.Root
	index value
}

// countsThrough returns the counter and the table of a loop such as "for i := range table".
func (v *vectorizer) countsThrough(s *ir.Block, test int) (cell int, table *ir.Root) {
	cond := s.Body[test].(*ir.If).Cond
	if cond.Op != ir.Less || cond.Args[0].Op != ir.Load || cond.Args[1].Op != ir.Len {
		return 0, nil
	}
	counter := cond.Args[0].Place
	isCounter := func(p ir.Place) bool { return p.Root == counter.Root && len(p.Path) == 0 }
	if counter.Root.Role != ir.Local || !isCounter(counter) || !slices.Contains(s.Body[:test], ir.Stmt(cond.Args[0])) {
		return 0, nil
	}
	for _, stmt := range s.Body[:test] {
		if x, ok := stmt.(*ir.Value); !ok || x != cond && !slices.Contains(cond.Args, x) {
			return 0, nil
		}
	}
	last := len(s.Body) - 1
	for stmt := range ir.Walk(s.Body[:last]) {
		if store, ok := stmt.(*ir.Store); ok && store.Place.Root == counter.Root {
			return 0, nil
		}
	}
	step, ok := s.Body[last].(*ir.Store)
	if !ok || !isCounter(step.Place) || step.Value.Op != ir.Add {
		return 0, nil
	}
	was, by := step.Value.Args[0], step.Value.Args[1]
	if was.Op != ir.Load || !isCounter(was.Place) || by.Op != ir.Const || by.Bits != 1 || !slices.Contains(s.Body, ir.Stmt(was)) {
		return 0, nil
	}
	cell = v.cells.at(counter)
	if first, known := v.constantOf(ir.Int, v.env[cell]); !known || first != 0 {
		return 0, nil
	}
	return cell, cond.Args[1].Place.Root
}

func (v *vectorizer) newWalk(table *ir.Root) *walk {
	w := &walk{table: table, counter: v.Variable(vec.Word), words: make(map[value]vec.Reg), checked: make(map[element]bool)}
	v.Assign(w.counter, v.number(0))
	return w
}

// turnOfWalk builds a turn, in which the lanes' own counter is index.
func (v *vectorizer) turnOfWalk(w *walk, s *ir.Block, test int, index value, done vec.Label) environment {
	v.stmts(s.Body[:test])
	atExit := slices.Clone(v.env)
	v.jumpPast(w.table, w.counter, done)
	w.frame, w.words[index], w.checked[element{w.table, index}] = v.top(), w.counter, true
	v.walks = append(v.walks, w)
	v.stmts(s.Body[test+1:])
	v.walks = v.walks[:len(v.walks)-1]
	v.Advance(w.counter, 1)
	return atExit
}

func (v *vectorizer) jumpPast(table *ir.Root, index vec.Reg, to vec.Label) {
	v.Jump(vec.JumpIfBelow, v.Emit(vec.Word, vec.Instr{Op: vec.Remaining, A: index, Param: v.params[table] + 1}), 1, to)
}

// undivided returns the innermost walk, if every turn of it gets here with all its lanes.
func (v *vectorizer) undivided() *walk {
	if len(v.walks) == 0 {
		return nil
	}
	w := v.walks[len(v.walks)-1]
	inside := v.frames[slices.Index(v.frames, w.frame)+1:]
	if slices.ContainsFunc(inside, func(f *frame) bool { return f.loop != nil || !v.is(f.live, true) }) {
		return nil
	}
	return w
}

// elementOf returns the element of a table that holds a place, if the place has no other index.
func (v *vectorizer) elementOf(p ir.Place) (element, bool) {
	if !inElement(p) {
		return element{}, false
	}
	return element{p.Root, v.valueOf(unwidened(p.Path[0].Index))}, true
}

func (v *vectorizer) checkedWord(e element) vec.Reg {
	for _, w := range v.walks {
		if w.checked[e] {
			return w.words[e.index]
		}
	}
	return 0
}

// checkWord checks the index of a place if that is in a word, and reports whether it is.
func (v *vectorizer) checkWord(p ir.Place) bool {
	e, ok := v.elementOf(p)
	if !ok || len(p.Path) != 1 {
		return false
	}
	if w := v.undivided(); w != nil && w.words[e.index] != 0 && !w.checked[e] {
		v.jumpPast(e.table, w.words[e.index], v.end)
		w.checked[e], v.fails = true, true
	}
	return v.checkedWord(e) != 0
}

// loadByWord reads a place whose index is in a word, and is known to be in range.
func (v *vectorizer) loadByWord(p ir.Place) (value, bool) {
	t := p.Shape().Type
	e, ok := v.elementOf(p)
	if !ok || t.Size() < 4 || v.checkedWord(e) == 0 {
		return value{}, false
	}
	at := v.Emit(vec.Word, vec.Instr{Op: vec.RowOf, A: v.checkedWord(e), Param: v.params[p.Root], Stride: p.Path[0].From.Elem.Size})
	lanes := v.LoadAt(vec.Splat, laneOf(t), vec.Address{Base: at, Offset: p.Offset()})
	x := v.build(t, true, func(int) vec.Reg { return lanes })
	if w := v.undivided(); w != nil && t.IsInteger() && t.Size() == 4 {
		// Without its sign, a negative index is past the end of any table.
		w.words[x] = v.Emit(vec.Word, vec.Instr{Op: vec.LoadWord, A: at, Imm: int64(p.Offset()), Size: 4})
	}
	return x, true
}

// walkAhead is how many bytes ahead of its element a walk asks for a table of long ones.
const walkAhead = 1024

// pickByWord reads table[i][j], where i is in a word and the inner array fills one or two vectors.
func (v *vectorizer) pickByWord(p ir.Place) (value, bool) {
	t := p.Shape().Type
	if !v.Permutes || p.Root.Role != ir.Table || len(p.Path) != 2 || len(p.Indexes()) != 2 || t.Size() != 4 {
		return value{}, false
	}
	size, word := p.Path[0].From.Elem.Size, v.checkedWord(element{p.Root, v.valueOf(unwidened(p.Path[0].Index))})
	if word == 0 || size != v.Bytes && size != 2*v.Bytes {
		return value{}, false
	}
	at := v.Emit(vec.Word, vec.Instr{Op: vec.RowOf, A: word, Param: v.params[p.Root], Stride: size})
	v.StoreAt(vec.Prefetch, vec.I32, vec.Address{Base: at, Offset: walkAhead}, 0)
	index, _ := v.index(p, 1)
	pick := func(offset int) value {
		choices := v.LoadAt(vec.Load, vec.I32, vec.Address{Base: at, Offset: offset})
		return v.unary(t, index, func(lanes vec.Reg) vec.Reg { return v.Op(vec.PermuteBy, vec.I32, choices, lanes) })
	}
	if size == v.Bytes {
		return pick(0), true
	}
	inFirst := v.compare(vec.Less, ir.Int32, index, v.constant(ir.Int32, uint64(v.Lanes(vec.I32))))
	return v.choose(t, inFirst, pick(0), pick(v.Bytes)), true
}
