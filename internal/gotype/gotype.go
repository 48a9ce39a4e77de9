// Package gotype is the one description of a Go type. The checksum, snapshots,
// rewind, the conformance kit and mods all learn from it what a value consists of.
//
// Every Go guest links it, so it imports little.
package gotype

import (
	"reflect"
	"sync"
	"time"
)

// A Kind says how a value is to be treated.
type Kind uint8

// The kinds. Those up to Entity are numbers, and those from Slice on can be nil.
const (
	Bool Kind = iota
	Int
	Uint
	Float
	Entity
	String
	Array // or a complex number, as two floats
	Struct
	Slice
	Map
	Pointer
	Interface
	Opaque // a function, a channel, an unsafe pointer, or a pointer to [Machinery]
)

// Machinery is the first field of a struct that is part of a world, not data in
// one. Pointers to such a struct are handles, and are never followed.
type Machinery struct{}

// A Type describes a Go type. Those of a recursive type form a cycle. It never changes.
type Type struct {
	Go        reflect.Type
	Kind      Kind
	Size      uintptr
	Len       int // of an array
	Key, Elem *Type
	Fields    []Field // blank ones too

	HasPointers bool // the garbage collector must see its values
	Refers      bool // its copies can share memory that may change

	handle, live, interned, time bool
}

// A Field is a part of a struct.
type Field struct {
	*Type
	Name   string
	Offset uintptr
	// Uncounted fields are left out of the checksum. Swath's own structs mark
	// with `checksum:"-"` what says how they work rather than what they stand for.
	Uncounted bool
}

var (
	mu    sync.Mutex // guards known, and the types in it until they are complete
	known = make(map[reflect.Type]*Type)
)

// Of describes t.
func Of(t reflect.Type) *Type {
	mu.Lock()
	defer mu.Unlock()
	// References are followed last, so a type is complete before anything that holds it by value.
	var references []*Type
	described := describe(t, &references)
	for i := 0; i < len(references); i++ {
		r := references[i]
		if r.Elem = describe(r.Go.Elem(), &references); r.Kind == Map {
			r.Key = describe(r.Go.Key(), &references)
		}
	}
	for _, r := range references {
		if r.Kind == Pointer {
			r.classify()
		}
	}
	return described
}

func describe(goType reflect.Type, references *[]*Type) *Type {
	if t := known[goType]; t != nil {
		return t
	}
	t := &Type{Go: goType, Kind: kindOf(goType), Size: goType.Size()}
	known[goType] = t
	if goType == reflect.TypeFor[time.Location]() {
		_ = time.Local.String() // which fills it in, so that no later use changes it
	}
	include := func(goType reflect.Type) *Type {
		part := describe(goType, references)
		if t.Size > 0 {
			t.HasPointers, t.Refers = t.HasPointers || part.HasPointers, t.Refers || part.Refers
		}
		return part
	}
	switch {
	case goType.Kind() == reflect.Complex64:
		t.Len, t.Elem = 2, include(reflect.TypeFor[float32]())
	case goType.Kind() == reflect.Complex128:
		t.Len, t.Elem = 2, include(reflect.TypeFor[float64]())
	case t.Kind == Array:
		t.Len, t.Elem = goType.Len(), include(goType.Elem())
	case t.Kind == Struct:
		for f := range goType.Fields() {
			part := include(f.Type)
			if f.PkgPath == "unique" && f.Name == "value" {
				// Other pointers of the same Go type are ordinary ones.
				interned := *part
				interned.interned, part = true, &interned
				*references = append(*references, part)
			}
			t.time = t.time || f.PkgPath == "time" && f.Name == "wall"
			t.Fields = append(t.Fields, Field{part, f.Name, f.Offset, f.Tag.Get("checksum") == "-" && isForeign(f.PkgPath)})
		}
	default:
		t.HasPointers, t.Refers = t.Kind >= String, Slice <= t.Kind && t.Kind <= Interface
		if Slice <= t.Kind && t.Kind <= Pointer {
			*references = append(*references, t)
		}
	}
	return t
}

func kindOf(t reflect.Type) Kind {
	switch kind := t.Kind(); {
	case t.Name() == "Entity" && t.PkgPath() == "github.com/swath-ecs/swath/internal/core":
		return Entity
	case kind == reflect.Bool:
		return Bool
	case kind <= reflect.Int64:
		return Int
	case kind <= reflect.Uintptr:
		return Uint
	case kind <= reflect.Float64:
		return Float
	case kind <= reflect.Array:
		return Array
	case kind == reflect.Pointer && !isMachinery(t.Elem()):
		return Pointer
	}
	if kind, ok := map[reflect.Kind]Kind{
		reflect.String: String, reflect.Struct: Struct, reflect.Slice: Slice, reflect.Map: Map, reflect.Interface: Interface,
	}[t.Kind()]; ok {
		return kind
	}
	return Opaque
}

func isMachinery(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Type == reflect.TypeFor[Machinery]()
}

// Leaves visits the parts of a value that are neither structs nor arrays, in
// the order of memory.
func (t *Type) Leaves(offset uintptr, visit func(leaf *Type, offset uintptr)) {
	switch {
	case t.Size == 0:
	case t.Kind == Struct:
		for _, f := range t.Fields {
			f.Leaves(offset+f.Offset, visit)
		}
	case t.Kind == Array:
		for i := range uintptr(t.Len) {
			t.Elem.Leaves(offset+i*t.Elem.Size, visit)
		}
	default:
		visit(t, offset)
	}
}
