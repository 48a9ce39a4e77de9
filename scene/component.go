package scene

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/scene/internal/jsoncodec"
	"github.com/swath-ecs/swath/store"
)

// A component is a component of one world under its key in the file.
type component struct {
	key   string
	typ   *store.Type
	codec *jsoncodec.Codec
	index int // among the scene's
}

// A customComponent is a program's component, not yet tied to a world.
type customComponent struct {
	key, name string
	register  func(*store.World) *store.Type
	codec     *jsoncodec.Codec
}

var reservedKeys = []string{"", "count", "name", "position", "velocity", "mass", "lifetime"}

// RegisterComponent lets the entities, spawn groups and tables that l reads have
// the key, whose value is a T. Every world that l makes then has the component
// that [store.Register] returns for the same name and options. A tag, which is a
// T of size zero, has the value true.
//
// RegisterComponent panics if the key or name is taken, or if T is not among
// the types that the package documentation lists.
func RegisterComponent[T any](l *Loader, key, name string, options ...store.Option) {
	if slices.Contains(reservedKeys, key) {
		panic(fmt.Sprintf("scene: the key %q is reserved; pick another", key))
	}
	for _, c := range l.components {
		if c.key == key || c.name == name {
			panic(fmt.Sprintf("scene: the key %q is already registered for the component %q", c.key, c.name))
		}
	}
	register := func(w *store.World) *store.Type { return store.Register[T](w, name, options...).Type() }
	register(store.NewWorld()) // a bad name panics here, not at some later load
	l.components = append(slices.Clip(l.components), customComponent{key, name, register, codecFor[T]()})
}

func builtin[T any](key string, c store.Component[T]) component {
	return component{key: key, typ: c.Type(), codec: codecFor[T]()}
}

func codecFor[T any]() *jsoncodec.Codec {
	t := reflect.TypeFor[T]()
	c, err := jsoncodec.For(t)
	if err != nil {
		panic(fmt.Sprintf("scene: cannot read and write %v: %v", t, err))
	}
	return c
}

func (s *Scene) keys() []string {
	keys := make([]string, len(s.components))
	for i, c := range s.components {
		keys[i] = c.key
	}
	return keys
}

func (c *component) isTag() bool { return c.typ.GoType().Size() == 0 }

// A cell holds one value of a component on its way into the world.
type cell struct {
	*component
	value reflect.Value
	ref   store.Value // points at value
	tag   bool
}

func (c *component) newCell() cell {
	one := c.typ.Make(1)
	return cell{c, one.At(0), one.Value(0), c.isTag()}
}

func (c *cell) read(r jsonread.Reader) {
	if !c.tag {
		c.value.SetZero()
		c.codec.Decode(r, c.value)
	} else if at := r.Offset(); !r.Bool() {
		jsonread.Fail(at, "a tag can only be true; leave the key out instead")
	}
}
