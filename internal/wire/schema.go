package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Append appends the description of s, as Reader.Shape reads it, for values with or without marks.
func (s *Shape) Append(b []byte, marked bool) []byte {
	if marked {
		b = append(b, byte(kindMarked))
	}
	return s.append(b, nil)
}

func (s *Shape) append(b []byte, open []*Shape) []byte {
	if i := slices.Index(open, s); i >= 0 {
		return binary.AppendUvarint(append(b, byte(kindBack)), uint64(len(open)-i))
	}
	b, open = append(b, byte(s.kind)), append(open, s)
	switch s.kind {
	case kindStruct:
		b = binary.AppendUvarint(b, uint64(len(s.fields)))
		for _, f := range s.fields {
			b = f.shape.append(AppendText(b, f.name), open)
		}
	case kindArray:
		b = binary.AppendUvarint(b, uint64(s.length))
	case kindMap:
		b = s.key.append(b, open)
	}
	if s.elem != nil {
		b = s.elem.append(b, open)
	}
	return b
}

// Equal reports whether two shapes have the same description, marked or not.
func (s *Shape) Equal(t *Shape) bool { return bytes.Equal(s.append(nil, nil), t.append(nil, nil)) }

// Shape reads a description. The result is nil if the reader has failed.
func (r *Reader) Shape() *Shape {
	var b builder
	marked := len(r.data) > 0 && kind(r.data[0]) == kindMarked
	if marked {
		r.take(1)
	}
	s := b.read(r)
	if r.err == nil {
		if err := b.finish(s); err != nil {
			r.Fail(err)
		}
		if s.marked = marked; marked && !s.refers {
			r.Fail(errors.New("a type without references has marks"))
		}
	}
	if r.err != nil {
		return nil
	}
	return s
}

func (b *builder) read(r *Reader) *Shape {
	s := &Shape{kind: kind(r.Uint(1))}
	switch {
	case s.kind == kindBack:
		return b.readBack(r)
	case s.kind == 0 || s.kind > kindBack:
		r.Fail(fmt.Errorf("a type has the unknown kind %d", s.kind))
		return nil
	}
	if err := b.begin(s); err != nil {
		r.Fail(err)
		return nil
	}
	defer b.end()
	switch s.kind {
	case kindStruct:
		b.readFields(r, s)
	case kindArray:
		length := r.Uvarint()
		if length == 0 || length > maxSize {
			r.Fail(fmt.Errorf("an array has the length %d", length))
		}
		s.length, s.elem = int(length), b.read(r)
	case kindMap:
		s.key = b.read(r)
		s.elem = b.read(r)
	case kindSlice, kindPointer:
		s.elem = b.read(r)
	}
	return s
}

func (b *builder) readFields(r *Reader, s *Shape) {
	seen := make(map[string]bool)
	for n := r.Count(3); n > 0 && r.err == nil; n-- {
		name := r.Text()
		if name == "" || seen[name] || strings.ContainsFunc(name, func(c rune) bool { return !unicode.IsPrint(c) }) {
			r.Fail(fmt.Errorf("the field name %q is invalid or repeated", name))
		}
		seen[name] = true
		s.fields = append(s.fields, field{name: name, shape: b.read(r)})
	}
}

func (b *builder) readBack(r *Reader) *Shape {
	if up := r.Uvarint(); up <= uint64(len(b.open)) {
		loop := b.open[len(b.open)-int(up):]
		if slices.ContainsFunc(loop, func(s *Shape) bool { return s.kind.isReference() }) {
			b.recursive = true
			return loop[0]
		}
	}
	r.Fail(errors.New("a type contains itself other than by reference"))
	return nil
}
