package conformance

import (
	"reflect"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/store"
)

var entityType = reflect.TypeFor[store.Entity]()

// machinery lists the packages whose pointers are handles rather than data.
var machinery = []string{
	"time", "reflect",
	"github.com/swath-ecs/swath/store", "github.com/swath-ecs/swath/scheduler", "github.com/swath-ecs/swath/internal",
}

// opaque reports whether a pointer of type t is not to be followed.
func opaque(t *gotype.Type) bool {
	pkg := t.Elem.Go.PkgPath()
	return t.Elem.Kind == gotype.Struct && slices.ContainsFunc(machinery, func(m string) bool {
		rest, ok := strings.CutPrefix(pkg, m)
		return ok && (rest == "" || rest[0] == '/')
	})
}

// clone returns a deep copy of v. If rename is not nil, it maps each entity.
func clone[T any](v T, rename func(store.Entity) store.Entity) T {
	copier := gotype.Copier{Keep: opaque}
	if rename != nil {
		copier.Rename = func(e uint64) uint64 { return uint64(rename(store.Entity(e))) }
	}
	copier.Detach(gotype.VariableOf(reflect.ValueOf(&v).Elem()))
	return v
}

// field returns a field of an addressable struct, settable even if unexported.
// Components are free to have such fields.
func field(v reflect.Value, i int) reflect.Value { return gotype.VariableOf(v).Part(i).Reflect() }
