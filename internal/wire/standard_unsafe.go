package wire

import (
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"sync"
	"time"
	"unique"
	"unsafe"

	"github.com/swath-ecs/swath/internal/gotype"
)

// Time zones and unique handles are saved by content like any other pointer.
// But their packages compare them by address, so a load trades what it has
// decoded for the process's own pointer.

// interners give the process's pointer to a value, by the type that a
// unique.Handle holds. No other can be made from a type known only at run time.
var interners = map[reflect.Type]func(value reflect.Value) unsafe.Pointer{
	reflect.TypeFor[string](): func(value reflect.Value) unsafe.Pointer {
		return pointerOf(reflect.ValueOf(unique.Make(value.String())))
	},
	familyOf(netip.Addr{}).Field(0).Type().Elem(): func(family reflect.Value) unsafe.Pointer {
		addr := netip.IPv4Unspecified()
		if family.FieldByName("isV6").Bool() {
			addr = netip.IPv6Unspecified().WithZone(family.FieldByName("zoneV6").String())
		}
		return pointerOf(familyOf(addr))
	},
}

// familyOf returns the handle that holds an address's family and zone.
func familyOf(addr netip.Addr) reflect.Value { return reflect.ValueOf(addr).FieldByName("z") }

func pointerOf(handle reflect.Value) unsafe.Pointer { return handle.Field(0).UnsafePointer() }

func (s *Shape) checkInterned() error {
	if interners[s.elem.goType] == nil {
		return fmt.Errorf("a unique.Handle[%v] would not load as equal", s.elem.goType)
	}
	return nil
}

// decodeInterned decodes the target of a unique.Handle.
func (d *decoder) decodeInterned(p *Plan) (unsafe.Pointer, error) {
	target, err := d.decodeNew(p)
	if intern := interners[p.to.goType]; intern != nil && err == nil {
		target = intern(p.to.valueAt(target))
	}
	return target, err
}

// decodeZone decodes a time.Location. Equal ones become one.
func (d *decoder) decodeZone(p *Plan) (unsafe.Pointer, error) {
	zones, ahead := d.referents.zones, d.Reader
	ahead.skip(p.from, 0)
	encoded := ahead.since(d.data)
	if zone := zones[string(encoded)]; zone != nil {
		d.Reader = ahead
		return unsafe.Pointer(zone), nil
	}
	target, err := d.decodeNew(p)
	if err != nil {
		return nil, err
	}
	// The same zone has other bytes in a type with marks.
	unmarked := string(p.to.encode(nil, target, nil))
	if zones[unmarked] == nil {
		zone, err := gotype.OwnZone((*time.Location)(target))
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
		}
		zones[unmarked] = zone
	}
	zones[string(encoded)] = zones[unmarked]
	return unsafe.Pointer(zones[unmarked]), d.budget.Spend(len(encoded)+len(unmarked), 1)
}

var zoneShape = sync.OnceValue(func() *Shape {
	s, _ := ShapeOf(reflect.TypeFor[time.Location]())
	return s
})

// resembles reports whether s has the description of model, which has no cycle or map.
func (s *Shape) resembles(model *Shape) bool {
	return s.kind == model.kind && s.length == model.length && (model.elem == nil || s.elem.resembles(model.elem)) &&
		slices.EqualFunc(s.fields, model.fields, func(f, g field) bool { return f.name == g.name && f.shape.resembles(g.shape) })
}

// zoneName is gotype.Value.ZoneName for the encoded zone that comes next. It reads nothing.
func (r *Reader) zoneName(s *Shape) (name string, alone bool) {
	ahead, offsets, extend := *r, 0, ""
	for _, f := range s.fields {
		switch field := ahead; f.name {
		case "name":
			name = field.Text()
		case "zone":
			offsets = field.length(f.shape)
		case "extend":
			extend = field.Text()
		}
		ahead.skip(f.shape, 0)
	}
	return name, gotype.NamedAlone(name, offsets, extend)
}
