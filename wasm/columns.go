package wasm

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/store"
)

// These are the functions of swath:ecs/columns.

// A selection is the components that rows must have. An empty one has no rows.
type selection []*binding

// candidates yields the runs that have the first component. The rows of each agree on the others.
func (s selection) candidates(yield func(store.Rows) bool) {
	switch {
	case len(s) == 0:
	case slices.ContainsFunc(s[1:], (*binding).switchable):
		s[0].finer.Tables()(yield)
	default:
		s[0].query.Tables()(yield)
	}
}

// runs yields each run of enabled rows, in the order of a query.
func (s selection) runs(yield func(store.Rows)) {
	for rows := range s.candidates {
		if !slices.ContainsFunc(s[1:], func(b *binding) bool { return !rows.Has(b.typ) }) {
			yield(rows)
		}
	}
}

func (in *instance) countRows(s selection) (n int) {
	for range s.candidates {
		in.charge(callWork)
	}
	s.runs(func(rows store.Rows) { n += rows.Len() })
	return n
}

// selectArg reads a list of type ids. It selects nothing if one is not a
// component of the host's that the system may read.
func (in *instance) selectArg(args []uint64) selection {
	count := uint64(uint32(args[1]))
	if count > maxNames {
		in.breach(fmt.Errorf("a query may have %d types, not %d", maxNames, count))
	}
	in.selected = in.selected[:0]
	for ids := in.at(uint32(args[0]), 8*count, 8); len(ids) > 0; ids = ids[8:] {
		in.charge(callWork)
		b := in.system.readable(le.Uint64(ids))
		if b == nil || b.query == nil {
			return nil
		}
		in.selected = append(in.selected, b)
	}
	return in.selected
}

// checkSelected ends a call whose column would not line up with its query.
func (in *instance) checkSelected(s selection, b *binding) {
	if !slices.Contains(s, b) {
		in.breach(fmt.Errorf("%s is not in the query", b.name))
	}
}

func (in *instance) columnEntities(args []uint64) { in.returnEntities(args[2], in.selectArg(args)) }

func (in *instance) returnEntities(ret uint64, s selection) {
	list := in.returnList(ret, in.countRows(s), 8)
	s.runs(func(rows store.Rows) {
		for _, e := range rows.Entities() {
			le.PutUint64(list, uint64(e))
			list = list[8:]
		}
	})
}

const columnAlign = 8

func (in *instance) readColumn(args []uint64) {
	s, b, ret := in.selectArg(args), in.system.readable(args[2]), args[3]
	if len(s) == 0 || b == nil {
		in.returnNone(ret)
		return
	}
	in.checkSelected(s, b)
	rows := in.countRows(s)
	if b.plan.Plain() {
		column := in.returnSome(ret, uint64(rows)*uint64(b.described.Size), columnAlign)
		s.runs(func(rows store.Rows) {
			column = column[copy(column, b.typ.Read(rows).Bytes()):]
		})
		return
	}
	in.scratch = in.scratch[:0]
	s.runs(func(rows store.Rows) {
		in.charge(rows.Len())
		in.scratch = in.appendValues(in.scratch, b, b.typ.Read(rows))
	})
	copy(in.returnSome(ret, uint64(len(in.scratch)), columnAlign), in.scratch)
}

func (in *instance) writeColumn(args []uint64) {
	b := in.declaredWrite(args[2])
	s, data := in.selectArg(args), in.bytesArg(args[3:])
	if !in.admits(b, false, 0) {
		return
	}
	if len(s) == 0 {
		in.out.skip(b, noQuery, 0)
		return
	}
	in.checkSelected(s, b)
	rows, out := in.countRows(s), in.out
	first := in.stage(b, data, rows, writeBytes+8*int64(rows))
	// The entities go with the values, since rows may move before these land.
	s.runs(func(rows store.Rows) { out.entities = append(out.entities, rows.Entities()...) })
	out.set(b, first, rows)
}
