package gotype

import (
	"errors"
	"reflect"
	"sync"
	"time"
)

// Times and their zones hold facts about the process: a reading of its monotonic
// clock, the zone of its machine, and a cache of the rule now in force. This
// file tells those from the value.

const localName = "Local"

// local is the machine's zone, even if the program assigns to time.Local.
var local = time.Local

// IsTime reports whether t is time.Time, or is defined as that.
func (t *Type) IsTime() bool { return t.time }

// IsZone reports whether t is a pointer to a time.Location.
func (t *Type) IsZone() bool {
	return t.handle && t.Elem.Go == reflect.TypeFor[time.Location]()
}

// WallTime returns the time v without its monotonic reading.
func (v Value) WallTime() Value {
	t := *(*time.Time)(v.address)
	if wall := t.Round(0); wall != t { // Equal would not see the reading
		return v.copyOf(reflect.ValueOf(wall).Convert(v.Go))
	}
	return v
}

// ZoneName returns the name of the zone that v points to, and whether that
// counts alone, as it does for a zone whose rules come from the machine.
func (v Value) ZoneName() (name string, alone bool) {
	zone := PortableZone((*time.Location)(v.Target()))
	name = zone.String()
	return name, NamedAlone(name, zoneField(zone, "zone").Len(), zoneField(zone, "extend").String())
}

// NamedAlone is ZoneName's decision, from the fields of a time.Location.
func NamedAlone(name string, offsets int, extend string) bool {
	return name == localName || offsets > 1 || extend != ""
}

// PortableZone returns zone, or for the machine's own a copy that is named so.
func PortableZone(zone *time.Location) *time.Location {
	if zone == local {
		return portableLocal()
	}
	return zone
}

var portableLocal = sync.OnceValue(func() *time.Location {
	_ = local.String() // which fills it in
	zone := *local
	zoneField(&zone, "name").SetString(localName)
	return &zone
})

// OwnZone returns this process's pointer to a zone that was read from a file,
// or zone itself if the process has none with that name and those rules.
func OwnZone(zone *time.Location) (*time.Location, error) {
	offsets, changes := zoneField(zone, "zone"), zoneField(zone, "tx")
	for _, change := range changes.Seq2() {
		if change.FieldByName("index").Uint() >= uint64(offsets.Len()) {
			return nil, errors.New("a time zone changes to an offset that it lacks")
		}
	}
	candidates := []*time.Location{time.UTC, local, time.Local}
	if offsets.Len() == 1 {
		candidates = append(candidates, time.FixedZone(zone.String(), int(offsets.Index(0).FieldByName("offset").Int())))
	}
	for _, own := range candidates {
		if sameZone(PortableZone(own), zone) {
			return own, nil
		}
	}
	return zone, nil
}

func sameZone(a, b *time.Location) bool {
	for _, name := range []string{"name", "zone", "tx", "extend"} {
		if !reflect.DeepEqual(zoneField(a, name).Interface(), zoneField(b, name).Interface()) {
			return false
		}
	}
	return true
}

func zoneField(zone *time.Location, name string) reflect.Value {
	f := reflect.ValueOf(zone).Elem().FieldByName(name)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}
