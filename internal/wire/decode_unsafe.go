package wire

import (
	"errors"
	"fmt"
	"reflect"
	"time"
	"unsafe"

	"github.com/swath-ecs/swath/internal/core"
)

// ErrBudget is the error of a Budget that has run out.
var ErrBudget = errors.New("the values need more memory than allowed")

// A Budget is the number of bytes that may still be allocated.
type Budget int64

// Spend takes n times size bytes from the budget.
func (b *Budget) Spend(n int, size uintptr) error {
	if size > 0 && int64(n) > int64(*b)/int64(size) {
		return ErrBudget
	}
	*b -= Budget(n) * Budget(size)
	return nil
}

// Decode fills values, which must be zero, from data that has passed Check.
func (p *Plan) Decode(values core.Array, data []byte, budget *Budget, referents *Referents) error {
	n := values.Len()
	if n == 0 {
		return nil
	}
	if p.moves == nil {
		d := decoder{Reader: p.from.reader(data), budget: budget, referents: referents}
		return d.decodeMany(p, values.At(0), n)
	}
	data = data[:n*p.from.size]
	for _, m := range p.moves {
		copyStrided(unsafe.Add(values.At(0), m.memory), p.to.memory, unsafe.Pointer(&data[m.encoded]), uintptr(p.from.size), m.size, n)
	}
	return nil
}

type decoder struct {
	Reader
	budget    *Budget
	referents *Referents
	apart     bool // equal zones and handles get pointers of their own
}

func (d *decoder) decodeMany(p *Plan, first unsafe.Pointer, n int) error {
	if p.same {
		copy(bytesAt(first, n*p.from.size), d.take(n*p.from.size))
		return nil
	}
	for i := range n {
		if err := d.decode(p, p.to.at(first, i)); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) decode(p *Plan, dst unsafe.Pointer) error {
	if p.same {
		return d.decodeMany(p, dst, 1)
	}
	switch p.from.kind {
	case kindString:
		text := d.Text()
		*(*string)(dst) = text
		return d.budget.Spend(len(text), 1)
	case kindArray:
		return d.decodeMany(p.elem, dst, p.from.length)
	case kindStruct:
		for i, f := range p.fields {
			if saved := &p.from.fields[i]; f.plan == nil {
				d.skip(saved.shape, 0)
			} else if err := d.decode(f.plan, unsafe.Add(dst, f.offset)); err != nil {
				return inField(saved.name, err)
			}
		}
		if p.to.described.IsTime() {
			// An older file may have a reading of its writer's monotonic clock.
			*(*time.Time)(dst) = (*time.Time)(dst).Round(0)
		}
		return nil
	case kindSlice:
		return d.decodeSlice(p, dst)
	case kindMap:
		return d.decodeMap(p, dst)
	case kindPointer:
		target, err := d.decodePointer(p)
		*(*unsafe.Pointer)(dst) = target
		return err
	}
	return p.to.setNumber(dst, d.Uint(p.from.size))
}

func (s *Shape) setNumber(p unsafe.Pointer, n uint64) error {
	switch s.memory {
	case 1:
		*(*uint8)(p) = uint8(n)
	case 2:
		*(*uint16)(p) = uint16(n)
	case 4:
		if *(*uint32)(p) = uint32(n); s.size == 8 && s.number(p) != n {
			return fmt.Errorf("a number does not fit this platform's %v", s.goType.Kind())
		}
	default:
		*(*uint64)(p) = n
	}
	return nil
}

func (d *decoder) decodePointer(p *Plan) (unsafe.Pointer, error) {
	switch n, m := d.reference(p.from, 0); {
	case n < 0:
		return nil, nil
	case p.to.described.IsInterned() && !d.apart:
		return d.decodeInterned(p.elem)
	case p.to.described.IsZone() && !d.apart:
		return d.decodeZone(p.elem)
	case m.id != 0:
		return d.sharedElements(p.elem, m, 1)
	}
	return d.decodeNew(p.elem)
}

// decodeNew decodes a value into a new variable.
func (d *decoder) decodeNew(p *Plan) (unsafe.Pointer, error) {
	if err := d.budget.Spend(1, p.to.memory); err != nil {
		return nil, err
	}
	target := reflect.New(p.to.goType).UnsafePointer()
	return target, d.decode(p, target)
}

func (d *decoder) decodeSlice(p *Plan, dst unsafe.Pointer) error {
	n, m := d.reference(p.from, 0)
	if n < 0 {
		return nil
	}
	if m.id != 0 {
		first, err := d.sharedElements(p.elem, m, n)
		if err == nil {
			*(*sliceHeader)(dst) = sliceHeader{first, n, n}
		}
		return err
	}
	if err := d.budget.Spend(n, p.to.elem.memory); err != nil {
		return err
	}
	slice := reflect.MakeSlice(p.to.goType, n, n)
	p.to.valueAt(dst).Set(slice)
	return d.decodeMany(p.elem, slice.UnsafePointer(), n)
}

func (d *decoder) decodeMap(p *Plan, dst unsafe.Pointer) error {
	switch n, m := d.reference(p.from, 0); {
	case n < 0:
		return nil
	case m.id != 0:
		return d.sharedMap(p, dst, m, n)
	default:
		return d.decodeEntries(p, dst, n)
	}
}

func (d *decoder) decodeEntries(p *Plan, dst unsafe.Pointer, n int) error {
	if err := d.budget.Spend(n, p.to.key.memory+p.to.elem.memory); err != nil {
		return err
	}
	t := p.to.goType
	m, key, elem := reflect.MakeMapWithSize(t, n), reflect.New(t.Key()), reflect.New(t.Elem())
	p.to.valueAt(dst).Set(m)
	for range n {
		if err := d.decodeKey(p.key, key, m); err != nil {
			return err
		}
		if err := d.decode(p.elem, elem.UnsafePointer()); err != nil {
			return err
		}
		m.SetMapIndex(key.Elem(), elem.Elem())
		key.Elem().SetZero()
		elem.Elem().SetZero()
	}
	if m.Len() != n {
		return errors.New("two keys of a map are equal")
	}
	return nil
}

// decodeKey decodes a key for m. Two times may have differed only in their
// zones' addresses or their monotonic readings, and each keeps its entry.
func (d *decoder) decodeKey(p *Plan, key, m reflect.Value) error {
	again := *d
	err := d.decode(p, key.UnsafePointer())
	if err != nil || !p.to.refers || d.apart || !m.MapIndex(key.Elem()).IsValid() {
		return err
	}
	again.apart = true
	key.Elem().SetZero()
	return again.decode(p, key.UnsafePointer())
}
