package snapshot

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/wire"
)

// An Option changes how a file is loaded.
type Option struct {
	migration   *migration
	dropUnknown bool
}

// DropUnknown discards the file's chunks, and the components, resources and
// relations that the world has not registered, which it would otherwise keep.
func DropUnknown() Option { return Option{dropUnknown: true} }

// Migrate loads the component or resource of that name, whose type is now New,
// from files in which it was Old. A name may have several migrations.
//
// One is used if Old is exactly the saved type and New is not, which is how to
// rename a field or give a new one a value. Otherwise it is used if the saved
// fields cannot be matched with New but can with Old.
func Migrate[Old, New any](name string, convert func(Old) New) Option {
	return Option{migration: &migration{
		name: name, from: core.LayoutOf[Old](), to: reflect.TypeFor[New](),
		convert: func(dst, src core.Array) {
			for i, old := range core.Elements[Old](src) {
				core.Elements[New](dst)[i] = convert(old)
			}
		},
	}}
}

type migration struct {
	name    string
	from    core.Layout
	to      reflect.Type
	convert func(dst, src core.Array)
}

// A converter turns saved values into those of a Go type.
type converter struct {
	plan      *wire.Plan
	migration *migration // nil if the plan leads to the type itself
}

// converterFor chooses the way from a saved type to a Go type.
func converterFor(d *declaration, to reflect.Type, options []Option) (converter, error) {
	shape, err := wire.ShapeOf(to)
	if err != nil {
		return converter{}, d.refusal(err)
	}
	plan, mismatch := wire.Match(d.shape, shape)
	if shape.Equal(d.shape) {
		return converter{plan: plan}, nil
	}
	var loose converter
	for _, o := range options {
		m := o.migration
		if m == nil || m.name != d.name {
			continue
		}
		old, err := wire.ShapeOf(m.from.GoType())
		if m.to != to {
			err = fmt.Errorf("it gives %v, but the registered type is %v", m.to, to)
		}
		if err != nil {
			return converter{}, d.fault(fmt.Errorf("migration from %v: %w", m.from.GoType(), err))
		}
		switch p, err := wire.Match(d.shape, old); {
		case old.Equal(d.shape):
			return converter{p, m}, nil
		case err == nil && loose.plan == nil:
			loose = converter{p, m}
		}
	}
	switch {
	case mismatch == nil:
		return converter{plan: plan}, nil
	case loose.plan != nil:
		return loose, nil
	}
	return converter{}, d.fault(fmt.Errorf("%w; load it with snapshot.Migrate", mismatch))
}

// verbatim reports whether saved values may be read straight into their places.
func (c converter) verbatim() bool { return c.migration == nil && c.plan.Verbatim() }

// decode fills values, which are zero, from data that has passed Check.
func (c converter) decode(values core.Array, data []byte, budget *wire.Budget, referents *wire.Referents) error {
	if c.migration == nil {
		return invalid(c.plan.Decode(values, data, budget, referents))
	}
	// The old values last no longer than this call, but must fit meanwhile.
	if spare := *budget; spare.Spend(values.Len(), c.migration.from.Size()) != nil {
		return wire.ErrBudget
	}
	old := c.migration.from.NewArray(values.Len())
	err := c.plan.Decode(old, data, budget, referents)
	if err == nil {
		c.migration.convert(values, old)
	}
	return invalid(err)
}

// invalid makes an ErrCorrupt of an error that is the file's fault.
func invalid(err error) error {
	if errors.Is(err, wire.ErrInvalid) {
		return damaged(err)
	}
	return err
}

// An encoding is the [core.Encoding] of a type that was loaded but not registered.
type encoding struct {
	declaration
	options   []Option
	limits    Limits
	referents *wire.Referents // of its load, so that a late registration shares with the rest
	mirror    func() *wire.Mirror
}

func (e *encoding) Hash(h uint64, value core.Opaque) uint64 { return e.shape.Hash(h, value) }

func (e *encoding) Reflect(values []core.Opaque) (reflect.Value, error) {
	return e.mirror().Decode(values)
}

func (e *encoding) Decode(dst core.Array, layout *core.Layout, values []core.Opaque) error {
	c, err := converterFor(&e.declaration, layout.GoType(), e.options)
	if err != nil {
		return err
	}
	budget := wire.Budget(e.limits.MaxMemory)
	return c.decode(dst, slices.Concat(values...), &budget, e.referents)
}
