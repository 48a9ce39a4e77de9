package conformance

import (
	"reflect"
	"unsafe"

	"github.com/swath-ecs/swath/internal/core"
)

// field returns a field of an addressable struct, settable even if unexported.
// Components are free to have such fields.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// resource returns the value of the resource t, in place.
func resource(t *core.Type) reflect.Value {
	return reflect.NewAt(t.Layout().GoType(), unsafe.Pointer(core.ResourceValue[struct{}](t))).Elem()
}
