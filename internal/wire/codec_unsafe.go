package wire

import (
	"reflect"

	"github.com/swath-ecs/swath/internal/core"
)

// Values are consecutive Go values.
type Values = core.Array

// A Codec encodes the values of one Go type each by itself, so what two of them share is decoded as two copies.
type Codec struct {
	*Shape
	plan     *Plan
	unshared Sharing
}

// NewCodec fails for a type whose values would not be decoded as equal.
func NewCodec(t reflect.Type) (*Codec, error) {
	s, err := ShapeOf(t)
	if err != nil {
		return nil, err
	}
	if err := s.checkHandles(map[*Shape]bool{}); err != nil {
		return nil, err
	}
	plan, err := Match(s, s)
	return &Codec{Shape: s, plan: plan}, err
}

func (s *Shape) checkHandles(seen map[*Shape]bool) error {
	if s == nil || seen[s] {
		return nil
	}
	seen[s] = true
	if s.described.IsInterned() {
		return s.checkInterned()
	}
	for _, f := range s.fields {
		if err := f.shape.checkHandles(seen); err != nil {
			return inField(f.name, err)
		}
	}
	if err := s.key.checkHandles(seen); err != nil {
		return err
	}
	return s.elem.checkHandles(seen)
}

// Values returns n values of the codec's type, of which first is the first. It must be addressable.
func (c *Codec) Values(first reflect.Value, n int) Values {
	return core.ArrayAt(first.Addr().UnsafePointer(), c.memory, n)
}

// Encoded returns the encoding of the values, which is in scratch or is their own memory.
func (c *Codec) Encoded(values Values, scratch *[]byte) ([]byte, error) {
	if c.verbatim {
		return values.Bytes(), nil
	}
	if err := c.CheckDepth(values); err != nil {
		return nil, err
	}
	*scratch = c.plan.Encode((*scratch)[:0], values, &c.unshared)
	return *scratch, nil
}

// Admit returns an error unless data is n valid values, for which the budget has room.
func (c *Codec) Admit(data []byte, n int, budget *Budget) error {
	if c.size > 0 && n > len(data)/c.size {
		return errShort
	}
	if err := budget.Spend(n, c.memory); err != nil {
		return err
	}
	return c.plan.Check(data, n)
}

// Decode fills values, which must be zero if they hold pointers, from data that Admit has passed.
func (c *Codec) Decode(values Values, data []byte, budget *Budget) error {
	var referents *Referents
	if c.refers {
		referents = NewReferents(0)
	}
	return c.plan.Decode(values, data, budget, referents)
}

// Bytes reads n bytes, in place.
func (r *Reader) Bytes(n uint64) []byte { return r.take(r.fitting(n, 1)) }
