package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// loop adds: while test, body and then post.
func (f *frame) loop(label string, trips int, test func() *ir.Value, body, post func()) {
	t := target{label, &ir.Block{Loops: true, Trips: trips}, new(ir.Block)}
	f.within(t, func() {
		f.If(test(), func() {}, func() { f.Add(&ir.Break{Out: t.out}) })
		f.Block(t.next, body)
		post()
	})
}

func (f *frame) forStmt(s *ast.ForStmt, label string) {
	f.stmt(s.Init, "")
	test := func() *ir.Value {
		if s.Cond == nil {
			return ir.Boolean(true)
		}
		return f.whole(s.Cond)
	}
	f.loop(label, f.likelyTrips(s), test, func() { f.stmts(s.Body.List) }, func() { f.stmt(s.Post, "") })
}

// likelyTrips returns the distance between the constants in a loop such as
// "for i := 0; i < 3; i++", or 0.
func (f *frame) likelyTrips(s *ast.ForStmt) int {
	start, isAssignment := s.Init.(*ast.AssignStmt)
	test, isComparison := s.Cond.(*ast.BinaryExpr)
	if _, steps := s.Post.(*ast.IncDecStmt); !isAssignment || !isComparison || !steps {
		return 0
	}
	from, to := f.info().Types[start.Rhs[0]].Value, f.info().Types[test.Y].Value
	if from == nil || to == nil || from.Kind() != constant.Int || to.Kind() != constant.Int {
		return 0
	}
	distance, _ := constant.Float64Val(constant.BinaryOp(to, token.SUB, from))
	return int(min(max(distance, -distance), maxLeaves)) + 1
}

func (f *frame) rangeStmt(s *ast.RangeStmt, label string) {
	var over value
	var count *ir.Value
	switch t := f.typeOf(s.X).Underlying().(type) {
	case *types.Signature:
		f.refuse(s.X.Pos(), "a range over a function", "range over an integer, an array or a slice")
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
	trips := 0
	if count.Op == ir.Const && int64(count.Bits) > 0 {
		trips = int(min(count.Bits, maxLeaves+1))
	}
	counter := f.local(s.Pos(), "i", f.scalar(count).shape)
	var index *ir.Value
	f.loop(label, trips, func() *ir.Value {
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
