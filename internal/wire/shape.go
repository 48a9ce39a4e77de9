// Package wire describes Go values independently of the platform, and encodes
// and decodes them by that description. docs/files.md specifies the
// encoding.
package wire

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/gotype"
)

// A kind is written to files, so its values never change.
type kind uint8

const (
	kindBool kind = iota + 1
	kindInt8
	kindInt16
	kindInt32
	kindInt64
	kindUint8
	kindUint16
	kindUint32
	kindUint64
	kindFloat32
	kindFloat64
	kindEntity
	kindString
	kindArray
	kindStruct
	kindSlice
	kindMap
	kindPointer
	kindBack   // in a file only: a shape that encloses this one
	kindMarked // in a file only, before the outermost shape: its values have marks
)

// scalars names the kinds up to kindString, and gives their least sizes.
var scalars = [...]struct {
	name string
	size int
}{
	kindBool: {"bool", 1}, kindEntity: {"entity", 8}, kindString: {"string", 1},
	kindInt8: {"int8", 1}, kindInt16: {"int16", 2}, kindInt32: {"int32", 4}, kindInt64: {"int64", 8},
	kindUint8: {"uint8", 1}, kindUint16: {"uint16", 2}, kindUint32: {"uint32", 4}, kindUint64: {"uint64", 8},
	kindFloat32: {"float32", 4}, kindFloat64: {"float64", 8},
}

var kinds = map[reflect.Kind]kind{
	reflect.Bool: kindBool, reflect.String: kindString, reflect.Float32: kindFloat32, reflect.Float64: kindFloat64,
	reflect.Int8: kindInt8, reflect.Int16: kindInt16, reflect.Int32: kindInt32, reflect.Int64: kindInt64,
	reflect.Uint8: kindUint8, reflect.Uint16: kindUint16, reflect.Uint32: kindUint32, reflect.Uint64: kindUint64,
	reflect.Int: kindInt64, reflect.Uint: kindUint64, reflect.Uintptr: kindUint64,
	reflect.Array: kindArray, reflect.Complex64: kindArray, reflect.Complex128: kindArray, reflect.Struct: kindStruct,
	reflect.Slice: kindSlice, reflect.Map: kindMap, reflect.Pointer: kindPointer,
}

func (k kind) isNumber() bool    { return k <= kindEntity }
func (k kind) isSigned() bool    { return kindInt8 <= k && k <= kindInt64 }
func (k kind) isReference() bool { return k >= kindSlice }

const (
	maxNesting = 100     // of shapes
	maxDepth   = 10_000  // of references within a value
	maxSize    = 1 << 30 // of the least encoding of a value
)

// A Shape describes values. Those of a recursive type form a cycle.
type Shape struct {
	kind      kind
	length    int // of an array
	key, elem *Shape
	fields    []field

	measured bool
	size     int  // of the shortest encoding
	varies   bool // in size
	plain    bool // any bytes of that size are a value
	refers   bool // by slices, maps or pointers

	goType    reflect.Type // nil if the shape comes from a file
	described *gotype.Type // likewise
	recursive bool         // set on the outermost shape alone
	marked    bool         // likewise, and only if it comes from a file
	verbatim  bool         // a value in memory is its encoding
	memory    uintptr      // goType's size
}

type field struct {
	name   string
	shape  *Shape
	offset uintptr
}

// A fieldError is a fault at some place inside a value.
type fieldError struct {
	path []string
	err  error
}

func (e *fieldError) Error() string {
	return fmt.Sprintf("field %s: %v", strings.Join(e.path, "."), e.err)
}

func (e *fieldError) Unwrap() error { return e.err }

// inField says that err arose in the named field. A path into a cycle stays short.
func inField(name string, err error) error {
	inner, ok := errors.AsType[*fieldError](err)
	if !ok {
		return &fieldError{[]string{name}, err}
	}
	if i := slices.Index(inner.path, name); i >= 0 && errors.Is(err, errTooDeep) {
		inner.path = inner.path[i+1:]
	}
	inner.path = slices.Insert(inner.path, 0, name)
	return inner
}

// blame says that err arose at part, which lies within s.
func (s *Shape) blame(part *Shape, err error) error {
	seen := make(map[*Shape]bool)
	var find func(s *Shape) bool
	find = func(s *Shape) bool {
		if s == nil || seen[s] {
			return false
		}
		seen[s] = true
		for _, f := range s.fields {
			if find(f.shape) {
				err = inField(f.name, err)
				return true
			}
		}
		return s == part || find(s.key) || find(s.elem)
	}
	find(s)
	return err
}

var (
	errTooDeep   = fmt.Errorf("references form a cycle, or a chain of more than %d", maxDepth)
	errTooNested = fmt.Errorf("types nest more than %d deep", maxNesting)
)

// ShapeOf describes a Go type. It fails if that can hold a function, a channel,
// an interface or an unsafe pointer.
func ShapeOf(t reflect.Type) (*Shape, error) {
	var b builder
	s, err := b.describe(gotype.Of(t))
	if err != nil {
		return nil, err
	}
	return s, b.finish(s)
}

// A builder makes the shapes of one type.
type builder struct {
	all, open []*Shape
	recursive bool
}

func (b *builder) begin(s *Shape) error {
	if len(b.open) == maxNesting {
		return errTooNested
	}
	b.all, b.open = append(b.all, s), append(b.open, s)
	return nil
}

func (b *builder) end() { b.open = b.open[:len(b.open)-1] }

func (b *builder) finish(root *Shape) error {
	root.recursive = b.recursive
	for _, s := range b.all {
		if err := s.measure(); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) describe(t *gotype.Type) (s *Shape, err error) {
	if i := slices.IndexFunc(b.open, func(s *Shape) bool { return s.goType == t.Go && !t.IsInterned() && !s.described.IsInterned() }); i >= 0 {
		b.recursive = true
		return b.open[i], nil
	}
	s = &Shape{kind: kinds[t.Go.Kind()], goType: t.Go, described: t, memory: t.Size}
	if err := b.begin(s); err != nil {
		return nil, err
	}
	defer b.end()
	switch {
	case t.Size == 0:
		s.kind = kindStruct
	case t.Kind == gotype.Entity:
		s.kind = kindEntity
	case t.Kind >= gotype.Interface, t.IsLive():
		err = fmt.Errorf("a value of type %v cannot be stored", t.Go)
	case t.Kind == gotype.Struct:
		err = b.describeFields(s, t)
	case t.Kind == gotype.Map:
		if s.key, err = b.describe(t.Key); err == nil {
			s.elem, err = b.describe(t.Elem)
		}
	case t.Elem != nil:
		s.length = t.Len
		s.elem, err = b.describe(t.Elem)
	}
	return s, err
}

func (b *builder) describeFields(s *Shape, t *gotype.Type) error {
	for _, f := range t.Fields {
		if f.Name == "_" || f.Size == 0 {
			continue
		}
		shape, err := b.describe(f.Type)
		if err != nil {
			return inField(f.Name, err)
		}
		s.fields = append(s.fields, field{f.Name, shape, f.Offset})
	}
	return nil
}

// measure derives the properties of s from what it contains by value, which
// never leads back to s.
func (s *Shape) measure() error {
	if s.measured {
		return nil
	}
	s.measured, s.plain, s.verbatim = true, true, littleEndian
	var size int64
	include := func(part *Shape, count int) error {
		err := part.measure()
		size += int64(part.size) * int64(count)
		s.varies, s.refers = s.varies || part.varies, s.refers || part.refers
		s.plain, s.verbatim = s.plain && part.plain, s.verbatim && part.verbatim
		if err == nil && size > maxSize {
			err = fmt.Errorf("a value has more than %d bytes", maxSize)
		}
		return err
	}
	switch {
	case s.kind.isNumber():
		size, s.plain = int64(scalars[s.kind].size), s.kind != kindBool
	case s.kind == kindArray:
		if err := include(s.elem, s.length); err != nil {
			return err
		}
	case s.kind == kindStruct:
		for _, f := range s.fields {
			if err := include(f.shape, 1); err != nil {
				return err
			}
		}
	default:
		size, s.varies, s.plain, s.refers = 1, true, false, s.kind.isReference()
	}
	s.size = int(size)
	s.verbatim = s.verbatim && !s.varies && s.memory == uintptr(size)
	return nil
}

// Size returns the length of the shortest encoding of a value, and whether all
// have that length.
func (s *Shape) Size() (size int, fixed bool) { return s.size, !s.varies }

// Refers reports whether values can hold slices, maps or pointers.
func (s *Shape) Refers() bool { return s.refers }

// IsEntity reports whether the values are entity handles.
func (s *Shape) IsEntity() bool { return s.kind == kindEntity }

// String describes the shape in the manner of Go. Where a type contains itself
// it has "...".
func (s *Shape) String() string {
	var text strings.Builder
	s.format(&text, nil)
	return text.String()
}

func (s *Shape) format(text *strings.Builder, open []*Shape) {
	// Seen from inside a cycle, a short description can unfold to any length.
	if slices.Contains(open, s) || text.Len() > 1<<16 {
		text.WriteString("...")
		return
	}
	open = append(open, s)
	switch s.kind {
	case kindStruct:
		text.WriteString("struct{")
		for i, f := range s.fields {
			if i > 0 {
				text.WriteString("; ")
			}
			text.WriteString(f.name + " ")
			f.shape.format(text, open)
		}
		text.WriteString("}")
	case kindArray:
		fmt.Fprintf(text, "[%d]", s.length)
	case kindSlice:
		text.WriteString("[]")
	case kindPointer:
		text.WriteString("*")
	case kindMap:
		text.WriteString("map[")
		s.key.format(text, open)
		text.WriteString("]")
	default:
		text.WriteString(scalars[s.kind].name)
	}
	if s.elem != nil {
		s.elem.format(text, open)
	}
}
