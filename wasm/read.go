package wasm

import (
	"fmt"

	"github.com/swath-ecs/swath/store"
)

// These are the functions of the contract that read. Nothing can write what a
// system has declared while it runs, so the world itself is its staged read set.

func (in *instance) readResource(args []uint64) {
	switch b, ret := in.system.readable(args[0]), args[1]; {
	case b == nil || !b.resource:
		in.returnNone(ret)
	case b.typ == nil:
		in.scratch = in.system.appendTime(in.scratch[:0])
		in.returnBytes(ret, in.scratch)
	default:
		in.returnBytes(ret, in.encode(b, b.typ.ReadOne(0)))
	}
}

func (in *instance) readComponent(args []uint64) {
	e, b, ret := store.Entity(args[0]), in.system.readable(args[1]), args[2]
	if b == nil || b.resource {
		in.returnNone(ret)
	} else if b.grant == Novel {
		value, ok := in.system.host.novel(e, b.id, &in.scratch)
		if in.charge(len(in.scratch)); ok {
			in.returnBytes(ret, value)
		} else {
			in.returnNone(ret)
		}
	} else if value := b.typ.ReadOne(e); value.Len() > 0 {
		in.returnBytes(ret, in.encode(b, value))
	} else {
		in.returnNone(ret)
	}
}

// encode returns the values as postcard, until its next call.
func (in *instance) encode(b *binding, values store.Column) []byte {
	if b.plan.Plain() {
		return values.Bytes()
	}
	in.scratch = in.appendValues(in.scratch[:0], b, values)
	return in.scratch
}

func (in *instance) appendValues(dst []byte, b *binding, values store.Column) []byte {
	for i := range values.Len() {
		var err error
		if dst, err = b.plan.Append(dst, values.At(i).Addr().UnsafePointer()); err != nil {
			in.spoil(fmt.Errorf("%w: the host's value of %s: %w", ErrUnsupported, b.name, err))
		}
		in.checkFits(uint64(len(dst)))
	}
	return dst
}

func (in *instance) queryEntities(args []uint64) {
	switch b, ret := in.system.readable(args[0]), args[1]; {
	case b == nil || b.resource:
		in.returnList(ret, 0, 8)
	case b.grant == Novel:
		in.returnNovelEntities(ret, b)
	default:
		in.selected = append(in.selected[:0], b)
		in.returnEntities(ret, in.selected)
	}
}

func (in *instance) returnNovelEntities(ret uint64, b *binding) {
	h, found := in.system.host, in.found[:0]
	for rows := range h.bagged.Tables() {
		bags := h.bags.Read(rows)
		in.charge(len(bags))
		for i, e := range rows.Entities() {
			in.scratch = bags[i].append(in.scratch[:0])
			in.charge(bagBytes + len(in.scratch))
			if _, _, _, ok := findEntry(in.scratch, b.id); ok {
				found = le.AppendUint64(found, uint64(e))
			}
		}
	}
	in.found = found
	copy(in.returnList(ret, len(found)/8, 8), found)
}
