package conformance

import (
	"reflect"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/store"
)

var entityType = reflect.TypeFor[store.Entity]()

// machinery lists the packages whose pointers are handles rather than data.
var machinery = []string{
	"time", "reflect",
	"github.com/swath-ecs/swath/store", "github.com/swath-ecs/swath/scheduler", "github.com/swath-ecs/swath/internal",
}

// opaque reports whether a pointer of type t is not to be followed.
func opaque(t reflect.Type) bool {
	pkg := t.Elem().PkgPath()
	return t.Elem().Kind() == reflect.Struct && slices.ContainsFunc(machinery, func(m string) bool {
		rest, ok := strings.CutPrefix(pkg, m)
		return ok && (rest == "" || rest[0] == '/')
	})
}

// clone returns a deep copy of v. If rename is not nil, it maps each entity.
func clone[T any](v T, rename func(store.Entity) store.Entity) T {
	(&copier{rename: rename}).detach(reflect.ValueOf(&v).Elem())
	return v
}

type copier struct {
	rename func(store.Entity) store.Entity
	// The pointers being followed, and their copies. Cycles are kept, but other
	// sharing is not, so that a case may use one pointer for many entities.
	originals, copies []reflect.Value
}

// detach replaces all that v refers to by copies.
func (c *copier) detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.Uint64:
		if c.rename != nil && v.Type() == entityType {
			v.SetUint(uint64(c.rename(store.Entity(v.Uint()))))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			c.detach(field(v, i))
		}
	case reflect.Slice:
		if !v.IsNil() {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		}
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			c.detach(v.Index(i))
		}
	case reflect.Map:
		if !v.IsNil() {
			m := reflect.MakeMap(v.Type())
			for key, value := range v.Seq2() {
				m.SetMapIndex(c.copyOf(key), c.copyOf(value))
			}
			v.Set(m)
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(c.copyOf(v.Elem()))
		}
	case reflect.Pointer:
		if !v.IsNil() && !opaque(v.Type()) {
			v.Set(c.follow(v))
		}
	}
}

func (c *copier) follow(p reflect.Value) reflect.Value {
	if i := slices.IndexFunc(c.originals, p.Equal); i >= 0 {
		return c.copies[i]
	}
	n, q := len(c.copies), addressable(p.Elem()).Addr()
	c.originals, c.copies = append(c.originals, p), append(c.copies, q)
	c.detach(q.Elem())
	c.originals, c.copies = c.originals[:n], c.copies[:n]
	return q
}

func (c *copier) copyOf(v reflect.Value) reflect.Value {
	v = addressable(v)
	c.detach(v)
	return v
}

// addressable returns a shallow copy of v that can be set.
func addressable(v reflect.Value) reflect.Value {
	p := reflect.New(v.Type()).Elem()
	p.Set(v)
	return p
}
