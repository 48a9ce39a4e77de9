package main

import (
	"fmt"
	"go/types"

	"github.com/swath-ecs/swath/swathgen/internal/backend"
	"github.com/swath-ecs/swath/swathgen/internal/compile"
	"github.com/swath-ecs/swath/swathgen/internal/front"
	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
	"github.com/swath-ecs/swath/swathgen/internal/vectorize"
)

// A plain kernel is a generic function of package item.
type plain struct {
	items    *front.Package
	function string
	dim      int // of its rows, if it has a second type parameter for them
}

func (p plain) Name() string {
	if p.dim == 0 {
		return p.function
	}
	return fmt.Sprint(p.function, p.dim)
}

func (p plain) build(r *routine, lane vec.Type, target *backend.Target) (*backend.Routine, error) {
	typeArgs := []types.Type{types.Universe.Lookup(fmt.Sprint("float", lane.Bits())).Type()}
	if p.dim > 0 {
		typeArgs = append(typeArgs, types.NewArray(typeArgs[0], int64(p.dim)))
	}
	k, err := p.items.Instance(p.function, typeArgs...)
	if err != nil {
		return nil, err
	}
	compile.Simplify(k, compile.Dump{})
	r.Params, r.Group = vectorize.Params(k.Params)[:len(k.Params)], target.Lanes(vec.I32)
	for _, root := range k.Params {
		stride := 0
		if root.Role == ir.Row {
			stride = root.Shape.Size
		}
		r.Strides = append(r.Strides, stride)
	}
	for s := range ir.Walk(k.Body) {
		if _, panics := s.(*ir.Panic); panics {
			r.Stops = true
		}
	}
	return compile.BriefKernel(k, r.Name, target), nil
}
