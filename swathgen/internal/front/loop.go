package front

import (
	"go/ast"
	"go/types"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// loop adds: while test, body and then post. The counter starts at first, if that is not nil.
func (f *frame) loop(label string, first *ir.Value, test func() *ir.Value, body, post func()) {
	t := target{label, &ir.Block{Loops: true}, new(ir.Block)}
	f.within(t, func() {
		cond := test()
		t.out.Trips = likelyTrips(first, cond)
		f.If(cond, func() {}, func() { f.Add(&ir.Break{Out: t.out}) })
		f.Block(t.next, body)
		post()
	})
}

// likelyTrips returns the distance between the constants in a loop such as
// "for i := 0; i < 3; i++", or 0.
func likelyTrips(first, cond *ir.Value) int {
	if first == nil || cond.Op != ir.Less && cond.Op != ir.LessEqual {
		return 0
	}
	for _, limit := range cond.Args {
		if limit.Op == ir.Const && limit.Type.IsInteger() {
			distance := min(limit.Bits-first.Bits, first.Bits-limit.Bits, maxLeaves)
			return int(distance) + int(cond.Op-ir.Less)
		}
	}
	return 0
}

func (f *frame) forStmt(s *ast.ForStmt, label string) {
	f.stmt(s.Init, "")
	var first *ir.Value
	if _, steps := s.Post.(*ast.IncDecStmt); steps && s.Init != nil {
		if store, ok := f.Last().(*ir.Store); ok && store.Value.Op == ir.Const {
			first = store.Value
		}
	}
	test := func() *ir.Value {
		if s.Cond == nil {
			return ir.Boolean(true)
		}
		return f.whole(s.Cond)
	}
	f.loop(label, first, test, func() { f.stmts(s.Body.List) }, func() { f.stmt(s.Post, "") })
}

func (f *frame) rangeStmt(s *ast.RangeStmt, label string) {
	var over value
	var count *ir.Value
	switch t := f.typeOf(s.X).Underlying().(type) {
	case *types.Signature:
		f.rangeOverFunc(s, label)
		return
	case *types.Basic:
		count = f.whole(s.X)
	case *types.Map, *types.Chan:
		f.refuseType(s.X.Pos(), t)
	default:
		f.callFirst(s.X)
		// Only a loop that takes the elements of an array works on a copy of it.
		if over = f.container(s.X); s.Value != nil && over.kind == stored && over.place.Root.Role != ir.Table && over.place.Root.Role != ir.Uniform {
			over = f.read(s.X.Pos(), over)
		}
		if count = f.length(over); s.Value != nil {
			over = value{kind: stored, place: f.placeOf(s.X.Pos(), over)}
		}
	}
	counter := f.local(s.Pos(), "i", f.scalar(count).shape)
	var index *ir.Value
	f.loop(label, ir.Integer(count.Type, 0), func() *ir.Value {
		index = f.Load(counter)
		return f.Op(ir.Less, index, count)
	}, func() {
		values := []value{f.scalar(index), {}}
		if s.Value != nil {
			values[1] = f.read(s.Value.Pos(), f.element(s.X.Pos(), over, index, true))
		}
		f.callFirst(s.Key, s.Value)
		f.assign([]ast.Expr{s.Key, s.Value}, values)
		f.stmts(s.Body.List)
	}, func() {
		f.Add(&ir.Store{Place: counter, Value: f.Op(ir.Add, index, one(index.Type))})
	})
}
