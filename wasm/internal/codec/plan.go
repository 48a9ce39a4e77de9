// Package codec turns Go values into postcard bytes and back, for the host and
// for Go guests. Package postcard is its public face and documents the mapping.
//
// It is linked into every Go guest, so it imports little. A [Plan] is immutable
// and safe for concurrent use.
package codec

import (
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/swath-ecs/swath/internal/gotype"
)

const (
	// maxDepth bounds the nesting of pointers, slices and maps.
	maxDepth = 1000
	// maxFree bounds the memory, at one byte or more each, of a value's slice
	// elements that take no room on the wire. No input length bounds them.
	maxFree = 1 << 16
)

// A Plan encodes and decodes the values of one type.
type Plan struct {
	typ   reflect.Type
	ops   []op
	size  int // in memory
	least int // the shortest encoding
	plain bool
}

// An op handles one part of a value. Nested structs are flattened, and a plan's
// ops cover its memory from end to end.
type op struct {
	kind   kind
	offset int
	size   int          // in memory
	bits   uint         // of an integer on the wire
	elem   *Plan        // of an array, pointer, slice or map
	key    *Plan        // of a map
	typ    reflect.Type // of a slice or map
}

type kind uint8

const (
	opCopy    kind = iota
	opReverse      // a float on a big-endian machine
	opHole         // padding or a blank field
	opBool
	opUint
	opInt
	opString
	opArray
	opPointer
	opSlice
	opMap
)

var plans sync.Map // reflect.Type to *Plan

// For returns the plan of t. The error names the field of an unsupported type.
func For(t reflect.Type) (*Plan, error) {
	if p, ok := plans.Load(t); ok {
		return p.(*Plan), nil
	}
	p, err := planner{}.shared(gotype.Of(t), t.String())
	if err != nil {
		return nil, err
	}
	first, _ := plans.LoadOrStore(t, p)
	return first.(*Plan), nil
}

// Plain reports whether the encoding is exactly the value's memory, and any
// bytes of that length are valid.
func (p *Plan) Plain() bool { return p.plain }

// A planner holds the plans begun so far, which ends a recursive type's walk.
type planner map[*gotype.Type]*Plan

// shared returns a plan that may be unfinished until the whole walk ends.
func (pl planner) shared(t *gotype.Type, path string) (*Plan, error) {
	if p := pl[t]; p != nil {
		return p, nil
	}
	p := new(Plan)
	pl[t] = p
	return p, pl.build(p, t, path)
}

func (pl planner) build(p *Plan, t *gotype.Type, path string) error {
	p.typ, p.size = t.Go, int(t.Size)
	err := pl.walk(p, t, 0, path)
	p.plain = len(p.ops) == 0 || len(p.ops) == 1 && p.ops[0].kind == opCopy
	return err
}

// walk adds to p the ops of a t at offset.
func (pl planner) walk(p *Plan, t *gotype.Type, offset int, path string) (err error) {
	o, least := op{offset: offset, size: int(t.Size)}, 1
	switch goKind := t.Go.Kind(); {
	case t.Kind >= gotype.Interface, goKind == reflect.Uintptr, goKind == reflect.Complex64, goKind == reflect.Complex128:
		return errors.New(path + ": " + t.Go.String() + " has no postcard encoding")
	case t.Kind == gotype.Bool:
		o.kind = opBool
	case t.Kind == gotype.Float:
		o.kind, least = opCopy, o.size
		if !littleEndian() {
			o.kind = opReverse
		}
	case t.Kind <= gotype.Entity && t.Size == 1:
		o.kind = opCopy
	case t.Kind <= gotype.Entity:
		o.kind, o.bits = opUint, uint(8*t.Size)
		if t.Kind == gotype.Int {
			o.kind = opInt
		}
		if goKind == reflect.Int || goKind == reflect.Uint {
			o.bits = 64
		}
	case t.Kind == gotype.String:
		o.kind = opString
	case t.Kind == gotype.Pointer:
		o.kind = opPointer
		o.elem, err = pl.shared(t.Elem, path)
	case t.Kind == gotype.Slice:
		o.kind, o.typ = opSlice, t.Go
		o.elem, err = pl.shared(t.Elem, path+"[]")
	case t.Kind == gotype.Map:
		if !validKey(t.Key) {
			return errors.New(path + ": a map key may hold only integers, booleans and strings, unlike " + t.Key.Go.String())
		}
		o.kind, o.typ = opMap, t.Go
		if o.key, err = pl.shared(t.Key, path+"[key]"); err == nil {
			o.elem, err = pl.shared(t.Elem, path+"[]")
		}
	case t.Kind == gotype.Array:
		// Not shared, because the element's plan must be finished now.
		o.kind, o.elem = opArray, new(Plan)
		err = pl.build(o.elem, t.Elem, path+"[]")
		least = t.Len * o.elem.least
		if o.elem.plain {
			o.kind = opCopy
		}
	default:
		return pl.walkFields(p, t, offset, path)
	}
	p.add(o)
	p.least += least
	return err
}

func (pl planner) walkFields(p *Plan, t *gotype.Type, offset int, path string) error {
	end := 0
	for _, f := range t.Fields {
		if f.Name == "_" {
			continue
		}
		start := int(f.Offset)
		p.add(op{kind: opHole, offset: offset + end, size: start - end})
		if err := pl.walk(p, f.Type, offset+start, path+"."+f.Name); err != nil {
			return err
		}
		end = start + int(f.Size)
	}
	p.add(op{kind: opHole, offset: offset + end, size: int(t.Size) - end})
	return nil
}

// add appends o, joining neighbouring copies.
func (p *Plan) add(o op) {
	last := len(p.ops) - 1
	switch {
	case o.size == 0:
	case o.kind == opCopy && last >= 0 && p.ops[last].kind == opCopy:
		p.ops[last].size += o.size
	default:
		p.ops = append(p.ops, o)
	}
}

// validKey reports whether two values of t are equal just when their encodings
// are. Floats and pointers are not.
func validKey(t *gotype.Type) bool {
	switch t.Kind {
	case gotype.Float, gotype.Pointer:
		return false
	case gotype.Array:
		return validKey(t.Elem)
	}
	return !slices.ContainsFunc(t.Fields, func(f gotype.Field) bool { return f.Name != "_" && !validKey(f.Type) })
}

// spendFree charges n elements with an empty encoding to *spent, and reports
// whether they fit in maxFree.
func (p *Plan) spendFree(spent *int, n uint64) bool {
	each := max(p.size, 1)
	if n > uint64((maxFree-*spent)/each) {
		return false
	}
	*spent += int(n) * each
	return true
}
