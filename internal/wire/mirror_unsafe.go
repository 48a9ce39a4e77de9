package wire

import (
	"fmt"
	"reflect"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
)

// A Mirror decodes values whose Go type the program lacks, into one that it makes for them.
// Go cannot make a type that contains itself, so there it has an interface.
//
// The contents follow every mark, so a mirror ignores those, and its values share nothing.
type Mirror struct {
	shape *Shape
	types map[*Shape]reflect.Type // nil while one is being made
	err   error
}

var scalarTypes = [...]reflect.Type{
	kindBool: reflect.TypeFor[bool](), kindEntity: reflect.TypeFor[core.Entity](), kindString: reflect.TypeFor[string](),
	kindInt8: reflect.TypeFor[int8](), kindInt16: reflect.TypeFor[int16](), kindInt32: reflect.TypeFor[int32](), kindInt64: reflect.TypeFor[int64](),
	kindUint8: reflect.TypeFor[uint8](), kindUint16: reflect.TypeFor[uint16](), kindUint32: reflect.TypeFor[uint32](), kindUint64: reflect.TypeFor[uint64](),
	kindFloat32: reflect.TypeFor[float32](), kindFloat64: reflect.TypeFor[float64](),
}

var timeShape = sync.OnceValue(func() *Shape {
	s, _ := ShapeOf(reflect.TypeFor[time.Time]())
	return s
})

// Mirror returns the mirror of the outermost shape s.
func (s *Shape) Mirror() (m *Mirror) {
	m = &Mirror{shape: s, types: make(map[*Shape]reflect.Type)}
	defer catch(&m.err)
	m.typeOf(s)
	return m
}

// catch makes an error of package reflect's refusal of what a file describes,
// such as a field that has no name of Go's, or a slice as a map's key.
func catch(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("its type is none of Go's: %.200v", fmt.Sprint(p))
	}
}

func (m *Mirror) typeOf(s *Shape) reflect.Type {
	if _, open := m.types[s]; open {
		return reflect.TypeFor[any]()
	}
	m.types[s] = nil
	m.types[s] = m.makeType(s)
	return m.types[s]
}

func (m *Mirror) makeType(s *Shape) reflect.Type {
	switch {
	case s.size == 0:
		return reflect.TypeFor[struct{}]()
	case s.kind <= kindString:
		return scalarTypes[s.kind]
	case s.resembles(timeShape()):
		return reflect.TypeFor[time.Time]()
	case s.resembles(zoneShape()):
		return reflect.TypeFor[time.Location]()
	case s.kind == kindArray:
		return reflect.ArrayOf(s.length, m.typeOf(s.elem))
	case s.kind == kindSlice:
		return reflect.SliceOf(m.typeOf(s.elem))
	case s.kind == kindMap:
		return reflect.MapOf(m.typeOf(s.key), m.typeOf(s.elem))
	case s.kind == kindPointer:
		return reflect.PointerTo(m.typeOf(s.elem))
	}
	fields := make([]reflect.StructField, len(s.fields))
	for i, f := range s.fields {
		fields[i] = reflect.StructField{Name: f.name, Type: m.typeOf(f.shape)}
		if first, _ := utf8.DecodeRuneInString(f.name); !unicode.IsUpper(first) {
			fields[i].PkgPath = "saved"
		}
	}
	return reflect.StructOf(fields)
}

// Decode returns a slice of the values, which have passed Check.
func (m *Mirror) Decode(values []core.Opaque) (slice reflect.Value, err error) {
	if m.err != nil {
		return reflect.Value{}, m.err
	}
	defer catch(&err)
	elem := gotype.Of(m.types[m.shape])
	slice = reflect.MakeSlice(reflect.SliceOf(elem.Go), len(values), len(values))
	for i, value := range values {
		r := m.shape.reader(value)
		m.decode(&r, m.shape, elem.At(unsafe.Add(slice.UnsafePointer(), uintptr(i)*elem.Size)))
	}
	return slice, nil
}

func (m *Mirror) decode(r *Reader, s *Shape, dst gotype.Value) {
	switch {
	case dst.Kind == gotype.Interface:
		inner := reflect.New(m.types[s]).Elem()
		m.decode(r, s, gotype.VariableOf(inner))
		dst.Reflect().Set(inner)
	case s.size == 0:
	case s.plain && littleEndian && dst.Size == uintptr(s.size):
		copy(bytesAt(dst.Address(), s.size), r.take(s.size))
	case s.kind.isNumber():
		// Only a zone's offset can be narrower than it was saved, and any real one fits.
		_ = (&Shape{memory: dst.Size}).setNumber(dst.Address(), r.Uint(s.size))
	case s.kind == kindString:
		dst.Reflect().SetString(r.Text())
	case s.kind == kindStruct:
		for i, f := range s.fields {
			m.decode(r, f.shape, dst.Part(i))
		}
	case s.kind == kindArray:
		m.decodeElements(r, s, dst)
	default:
		if n, _ := r.reference(s, 0); n >= 0 {
			m.decodeReferent(r, s, dst, n)
		}
	}
}

func (m *Mirror) decodeElements(r *Reader, s *Shape, dst gotype.Value) {
	for i := range dst.Parts() {
		m.decode(r, s.elem, dst.Part(i))
	}
}

func (m *Mirror) decodeReferent(r *Reader, s *Shape, dst gotype.Value, n int) {
	switch s.kind {
	case kindPointer:
		dst.Reflect().Set(reflect.New(dst.Elem.Go))
		m.decode(r, s.elem, dst.Inner())
	case kindSlice:
		dst.Reflect().Set(reflect.MakeSlice(dst.Go, n, n))
		m.decodeElements(r, s, dst)
	default:
		dst.Reflect().Set(reflect.MakeMapWithSize(dst.Go, n))
		for range n {
			key, value := reflect.New(dst.Key.Go), reflect.New(dst.Elem.Go)
			m.decode(r, s.key, dst.Key.At(key.UnsafePointer()))
			m.decode(r, s.elem, dst.Elem.At(value.UnsafePointer()))
			dst.Reflect().SetMapIndex(key.Elem(), value.Elem())
		}
	}
}
