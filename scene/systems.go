package scene

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// systemKeys are the keys that a system of any kind may have.
var systemKeys = []string{"name", "kind", "before", "after", "during"}

// A kind makes a system from the object at a reader.
type kind struct {
	name  string
	keys  []string // of its parameters
	build func(*Scene, jsonread.Reader) (scheduler.System, error)
}

// RegisterSystem lets the scenes that l reads have systems of a new kind.
//
// The system's keys fill a copy of defaults, a struct, for build to check and
// make the system from. It is called before the scene has entities. Its error
// is reported at the system, or at one key if it comes from [BadParam]. The file
// gives the system its name, and adds to its Before, After and During.
//
// RegisterSystem panics if the kind is taken, if P is not among the types that
// the package documentation lists, or if it has a key that all systems have.
func RegisterSystem[P any](l *Loader, kind string, defaults P, build func(*Scene, P) (scheduler.System, error)) {
	if kind == "" || slices.Contains(builtinKinds, kind) || slices.Contains(kindNames(l.kinds), kind) {
		panic(fmt.Sprintf("scene: the system kind %q is taken; pick another", kind))
	}
	l.kinds = append(slices.Clip(l.kinds), newKind(kind, defaults, build))
}

func newKind[P any](name string, defaults P, build func(*Scene, P) (scheduler.System, error)) kind {
	codec := codecFor[P]()
	if !codec.IsObject() {
		panic(fmt.Sprintf("scene: the parameters of %q must be a struct other than a vector, not %T", name, defaults))
	}
	for _, key := range codec.Keys() {
		if slices.Contains(systemKeys, key) {
			panic(fmt.Sprintf("scene: every system has the key %q; tag that field of %T with another", key, defaults))
		}
	}
	return kind{name, codec.Keys(), func(s *Scene, r jsonread.Reader) (scheduler.System, error) {
		params := defaults
		codec.DecodeAmong(r, reflect.ValueOf(&params).Elem(), systemKeys)
		return build(s, params)
	}}
}

func kindNames(kinds []kind) []string {
	names := make([]string, len(kinds))
	for i, k := range kinds {
		names[i] = k.name
	}
	return names
}

// A declaration is where a system and its constraints are in the file.
type declaration struct {
	offset        int
	before, after map[string]int // the offset of each name
}

func (d *decoder) readSystems(list jsonread.Field) {
	declared := make(map[string]declaration)
	d.each(list, func(offset int) {
		members := fields(d.doc.Fields(offset))
		name, at := d.systemName(members, offset)
		if _, taken := declared[name]; taken {
			jsonread.Fail(at, `another system is named %s; give each its own "name" and the same "kind"`, jsonread.Quote(name))
		}
		k := d.kindOf(members)
		system := d.build(k, members, offset)
		system.Name = name
		declared[name] = declaration{
			offset: offset,
			before: d.appendNames(&system.Before, members, "before"),
			after:  d.appendNames(&system.After, members, "after"),
		}
		d.appendNames(&system.During, members, "during")
		d.Systems = append(d.Systems, system)
		d.systems = append(d.systems, d.spell(k, members))
	})
	d.checkOrder(list.Offset, declared)
}

func (d *decoder) systemName(members fields, offset int) (name string, at int) {
	members.misspelling("name")
	at = members.require(offset, "name").Offset
	name = string(d.doc.At(at).Text())
	// Names reach terminals, in plans and profiles.
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		jsonread.Fail(at, "a system's name must be printable and not empty, found %s", jsonread.Quote(name))
	}
	return name, at
}

func (d *decoder) kindOf(members fields) kind {
	f, ok := members.find("kind")
	if !ok {
		f, _ = members.find("name")
	}
	name, names := string(d.doc.At(f.Offset).Text()), kindNames(d.kinds)
	i := slices.Index(names, name)
	if i < 0 {
		members.misspelling("kind")
		jsonread.Unknown(f.Offset, "system kind", name, names)
	}
	return d.kinds[i]
}

func (d *decoder) build(k kind, members fields, offset int) scheduler.System {
	system, err := k.build(d.Scene, d.doc.At(offset))
	if bad, ok := errors.AsType[*Error](err); ok && bad.File == "" {
		if f, ok := members.find(bad.Path); ok {
			offset, err = f.Offset, bad.Err
		}
	}
	if err == nil && system.Create == nil {
		err = fmt.Errorf("the kind %q made a system without a Create function", k.name)
	}
	if err != nil {
		jsonread.Fail(offset, "%w", err)
	}
	return system
}

// spell returns a system as it is to be saved: on one line, with its keys in a
// fixed order.
func (d *decoder) spell(k kind, members fields) []byte {
	b := []byte("{")
	for _, key := range slices.Concat(systemKeys[:2], k.keys, systemKeys[2:]) {
		if f, ok := members.find(key); ok {
			if len(b) > 1 {
				b = append(b, ", "...)
			}
			b = slices.Concat(b, d.doc.Line(f.KeyOffset), []byte(": "), d.doc.Line(f.Offset))
		}
	}
	return append(b, '}')
}

// appendNames adds the names listed under the key, and returns their offsets.
func (d *decoder) appendNames(names *[]string, members fields, key string) map[string]int {
	list, ok := members.find(key)
	if !ok {
		return nil
	}
	offsets := make(map[string]int)
	*names = slices.Clip(*names)
	d.each(list, func(at int) {
		name := string(d.doc.At(at).Text())
		*names, offsets[name] = append(*names, name), at
	})
	return offsets
}

// checkOrder asks the scheduler to order stand-ins for the systems, while their
// places in the file are still known.
func (d *decoder) checkOrder(offset int, declared map[string]declaration) {
	standIns := slices.Clone(d.Systems)
	for i, s := range standIns {
		standIns[i] = scheduler.System{
			Name: s.Name, Before: s.Before, After: s.After,
			Create: func(*scheduler.Setup) scheduler.Step { return nil },
		}
	}
	trial, err := scheduler.New(store.NewWorld(), scheduler.Options{Workers: 1}, standIns...)
	if err == nil {
		trial.Close()
		return
	}
	if unknown, ok := errors.AsType[*scheduler.UnknownSystemError](err); ok {
		at := declared[unknown.System]
		offset = cmp.Or(at.before[unknown.Name], at.after[unknown.Name], at.offset)
	} else if cycle, ok := errors.AsType[*scheduler.CycleError](err); ok {
		// Point at the constraint behind the loop's first link.
		first, second := cycle.Loop[0], cycle.Loop[1%len(cycle.Loop)]
		offset = cmp.Or(declared[second].after[first], declared[first].before[second], declared[first].offset)
	}
	jsonread.Fail(offset, "%w", err)
}
