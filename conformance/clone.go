package conformance

import (
	"reflect"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/store"
)

var entityType = reflect.TypeFor[store.Entity]()

// clone returns a deep copy of v. If rename is not nil, it maps each entity.
func clone[T any](v T, rename func(store.Entity) store.Entity) T {
	var copier gotype.Copier
	if rename != nil {
		copier.Rename = func(e uint64) uint64 { return uint64(rename(store.Entity(e))) }
	}
	copier.Detach(gotype.VariableOf(reflect.ValueOf(&v).Elem()))
	return v
}

// field returns a field of an addressable struct, settable even if unexported.
// Components are free to have such fields.
func field(v reflect.Value, i int) reflect.Value { return gotype.VariableOf(v).Part(i).Reflect() }
