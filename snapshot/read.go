package snapshot

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/wire"
	"github.com/swath-ecs/swath/snapshot/internal/image"
)

// This file reads the single chunks of a world. A long one is used piece by
// piece, before its checksum is known, which is safe because everything is
// validated and the image is thrown away on any error.

// pieces calls use with the chunk's records, of size bytes, a few at a time.
// They are read into dst if that is not nil.
func (l *loader) pieces(s section, size int, dst []byte, use func(data []byte, lo, hi int) error) error {
	r := sectionReader{src: l.src, section: s}
	n, step := int(s.length)/size, max(1, pieceSize/size)
	for lo := 0; lo < n; lo += step {
		hi := min(lo+step, n)
		var data []byte
		if dst != nil {
			data = dst[lo*size : hi*size]
		} else {
			l.buffer = slices.Grow(l.buffer[:0], (hi-lo)*size)
			data = l.buffer[:(hi-lo)*size]
		}
		if err := r.read(data); err != nil {
			return err
		}
		if err := use(data, lo, hi); err != nil {
			return err
		}
	}
	return nil
}

// damaged makes an ErrCorrupt of a failed validation.
func damaged(err error) error {
	if err == nil {
		return nil
	}
	return corrupt("%w", err)
}

func handleAt(data []byte, i int) core.Entity {
	return core.Entity(binary.LittleEndian.Uint64(data[8*i:]))
}

func (l *loader) readHandles(s section, add func(core.Entity) error) error {
	return l.pieces(s, 8, nil, func(data []byte, lo, hi int) error {
		for i := range hi - lo {
			if err := add(handleAt(data, i)); err != nil {
				return damaged(err)
			}
		}
		return nil
	})
}

// readPart reads the handles and disabled rows of a table, from row first on.
func (l *loader) readPart(part *fileTable, entities []core.Entity, first int) error {
	entities = entities[first:][:part.rows]
	err := l.pieces(part.entities, 8, core.ArrayOf(entities).Bytes(), func(data []byte, lo, hi int) error {
		for i := 0; !wire.LittleEndian() && i < hi-lo; i++ {
			entities[lo+i] = handleAt(data, i)
		}
		return damaged(l.image.PlaceRows(first+lo, first+hi))
	})
	if err != nil {
		return err
	}
	return l.pieces(part.disabled, 1, nil, func(data []byte, lo, _ int) error {
		for i, b := range data {
			for ; b != 0; b &= b - 1 {
				row := 8*(lo+i) + bits.TrailingZeros8(b)
				if row >= part.rows {
					return corrupt("row %d of %d is disabled", row, part.rows)
				}
				l.image.Disable(first + row)
			}
		}
		return nil
	})
}

// readValues reads n values into dst or, if their type is dropped, checks them.
func (l *loader) readValues(t *target, s section, dst core.Array, n int) error {
	use := func(data []byte, lo, hi int) error {
		if t.plan == nil {
			return damaged(t.shape.Check(data, hi-lo))
		}
		if err := t.plan.Check(data, hi-lo); err != nil || t.verbatim() {
			return damaged(err)
		}
		return t.decode(dst.Slice(lo, hi), data, &l.budget, l.referents)
	}
	size, fixed := t.shape.Size()
	kept := t.entry != nil && t.plan == nil
	switch {
	case size == 0:
		return use(nil, 0, n)
	case t.plan != nil && t.verbatim():
		return l.pieces(s, size, dst.Bytes(), use)
	case fixed && !kept:
		return l.pieces(s, size, nil, use)
	}
	data, err := s.readAll(l.src)
	if err == nil {
		err = use(data, 0, n)
	}
	if err == nil && kept {
		t.shape.Split(core.Elements[core.Opaque](dst), data)
		err = l.budget.Spend(len(data), 1)
	}
	return err
}

func (l *loader) readResource(t *target, s section) error {
	var value core.Array
	if t.entry != nil {
		value = t.entry.Layout.NewArray(1)
		t.entry.Value = value
	}
	if err := l.readValues(t, s, value, 1); err != nil || t.registered == nil {
		return err
	}
	return t.registered.Admit(value)
}

// addLoose makes room for the values that some entities have outside their table, unless the type is dropped.
func (l *loader) addLoose(t *target, owners []core.Entity, values *core.Array) error {
	if t.entry == nil {
		return nil
	}
	if err := l.budget.Spend(len(owners), 2*t.entry.Layout.Size()); err != nil {
		return err
	}
	*values = t.entry.Layout.NewArray(len(owners))
	t.entry.Loose = append(t.entry.Loose, image.Loose{Owners: owners, Values: *values})
	return nil
}

func (l *loader) readSwitchable(t *target, ownersAt, valuesAt section) error {
	if err := l.budget.Spend(int(ownersAt.length), 1); err != nil {
		return err
	}
	owners := make([]core.Entity, 0, ownersAt.length/8)
	err := l.readHandles(ownersAt, func(e core.Entity) error {
		owners = append(owners, e)
		return nil
	})
	if err != nil {
		return err
	}
	if err := l.image.CheckOwners(owners); err != nil {
		return damaged(err)
	}
	if t.entry != nil && t.entry.Traits&core.Switchable != 0 {
		// Every row of an owner's table gets room for a value.
		if err := l.budget.Spend(l.image.RowsBeside(owners), t.entry.Layout.Size()+1); err != nil {
			return err
		}
	}
	var values core.Array
	if err := l.addLoose(t, owners, &values); err != nil {
		return err
	}
	return l.readValues(t, valuesAt, values, len(owners))
}

func (l *loader) readLinks(t *target, s, valuesAt section) error {
	if err := l.budget.Spend(int(s.length), 1); err != nil {
		return err
	}
	var last core.Link
	err := l.pieces(s, 16, nil, func(data []byte, lo, hi int) error {
		for i := range hi - lo {
			link := core.Link{Source: handleAt(data, 2*i), Target: handleAt(data, 2*i+1)}
			if !l.image.Alive(link.Source) || !l.image.Alive(link.Target) || core.CompareLinks(last, link) >= 0 {
				return damaged(errors.New("a link is out of order or has a dead end"))
			}
			if t.role == undirected && link.Source.Index() >= link.Target.Index() {
				return damaged(errors.New("an undirected edge does not lead from its lower end"))
			}
			if last = link; t.entry != nil {
				t.entry.Links = append(t.entry.Links, link)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	n := int(s.length / 16)
	var values core.Array
	if t.entry != nil {
		if err := l.budget.Spend(n, 2*t.entry.Layout.Size()); err != nil {
			return err
		}
		values = t.entry.Layout.NewArray(n)
		t.entry.Value = values
	}
	return l.readValues(t, valuesAt, values, n)
}
