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

// cloneCase returns deep copies of a state and arguments, which share with each
// other what the originals do.
func (k *kit[S, A]) cloneCase(state S, args A, rename func(store.Entity) store.Entity) (S, A) {
	k.model.separate(reflect.ValueOf(&state).Elem())
	both := clone(Case[S, A]{Before: state, Args: args}, rename)
	return both.Before, both.Args
}

// separate gives a state lists and optional components of its own. Those slices
// and pointers are only notation: a world holds their targets by value.
func (m *model) separate(state reflect.Value) {
	own := func(index int) reflect.Value {
		list := field(state, index)
		list.Set(reflect.AppendSlice(list.Slice3(0, 0, 0), list))
		return list
	}
	for _, index := range m.events {
		own(index)
	}
	for _, k := range m.kinds {
		for _, entity := range own(k.index).Seq2() {
			for _, b := range k.components {
				if v := field(entity, b.index); b.optional && v.Kind() == reflect.Pointer && !v.IsNil() {
					fresh := reflect.New(v.Type().Elem())
					fresh.Elem().Set(v.Elem())
					v.Set(fresh)
				}
			}
		}
	}
}

// field returns a field of an addressable struct, settable even if unexported.
// Components are free to have such fields.
func field(v reflect.Value, i int) reflect.Value { return gotype.VariableOf(v).Part(i).Reflect() }
