package scene

import (
	"slices"

	"github.com/swath-ecs/swath/internal/jsoncodec"
	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

const (
	version   = 1
	defaultDt = 1.0 / 60
)

var sceneKeys = []string{"version", "dt", "seed", "precision", "entities", "spawn", "systems"}

// A decoder builds one scene. Its methods fail by way of jsonread.Fail.
type decoder struct {
	*Scene
	loader  *Loader
	doc     *jsonread.Document
	kinds   []kind
	advance scheduler.System // for a scene that lists no systems
	room    int              // entities left within the limit
}

// fields are the members of an object, which may come in any order.
type fields []jsonread.Field

func (fs fields) find(key string) (f jsonread.Field, ok bool) {
	if i := slices.IndexFunc(fs, func(f jsonread.Field) bool { return f.Key == key }); i >= 0 {
		return fs[i], true
	}
	return f, false
}

// allow fails if there is a key other than the known ones.
func (fs fields) allow(known []string) {
	for _, f := range fs {
		if !slices.Contains(known, f.Key) {
			jsonread.Unknown(f.KeyOffset, "key", f.Key, known)
		}
	}
}

// misspelling fails if the key is absent and another looks meant for it.
func (fs fields) misspelling(key string) {
	if _, ok := fs.find(key); ok {
		return
	}
	for _, f := range fs {
		// A key of another length, such as "min" for "kind", may be a parameter.
		if len(f.Key) == len(key) && suggest.Hint(f.Key, []string{key}) != "" {
			jsonread.Unknown(f.KeyOffset, "key", f.Key, []string{key})
		}
	}
}

// require returns the member with the key, of the object at the offset.
func (fs fields) require(offset int, key string) jsonread.Field {
	f, ok := fs.find(key)
	if !ok {
		jsonread.Missing(offset, key)
	}
	return f
}

// decode reads what is cheap first, so that a fault there is not kept waiting
// behind a million entities.
func decode(l *Loader, doc *jsonread.Document, top fields) *Scene {
	s := &Scene{World: store.NewWorld(), Dt: defaultDt, Precision: Float32}
	d := &decoder{Scene: s, loader: l, doc: doc, room: l.maxEntities()}
	d.settings(top)
	d.register()

	if f, ok := top.find("systems"); ok {
		d.readSystems(f)
	} else {
		d.Systems, d.systems = []scheduler.System{d.advance}, [][]byte{[]byte(`{"name": "advance"}`)}
	}
	listed, hasListed := top.find("entities")
	d.admit(listed.Offset, uint64(listed.Len))
	var groups []group
	if f, ok := top.find("spawn"); ok {
		groups = d.readGroups(f)
	}
	if hasListed {
		d.readEntities(listed)
	}
	if !l.SkipSpawn {
		d.spawn(groups)
	}
	return s
}

func (d *decoder) settings(top fields) {
	// The version goes first: a later one may well have keys that this has not.
	if f, ok := top.find("version"); ok {
		if v := jsoncodec.ReadUint(d.doc.At(f.Offset), 64); v != version {
			jsonread.Fail(f.Offset, "unknown version %d; this program reads version %d", v, version)
		}
	}
	top.allow(sceneKeys)
	if f, ok := top.find("precision"); ok {
		switch name := string(d.doc.At(f.Offset).Text()); name {
		case Float32.String():
		case Float64.String():
			d.Precision = Float64
		default:
			jsonread.Fail(f.Offset, "expected %q or %q, found %s", Float32, Float64, jsonread.Quote(name))
		}
	}
	if f, ok := top.find("dt"); ok {
		// The systems will round it to the scene's precision.
		if d.doc.At(f.Offset).Float(int(d.Precision)) <= 0 {
			jsonread.Fail(f.Offset, "must be greater than zero as a %v", d.Precision)
		}
		d.Dt = d.doc.At(f.Offset).Float(64)
	}
	if f, ok := top.find("seed"); ok {
		d.World.SetSeed(jsoncodec.ReadUint(d.doc.At(f.Offset), 64))
	}
}

// register gives the scene its components and the decoder its system kinds.
func (d *decoder) register() {
	d.Name = store.Register[string](d.World, "scene.name")
	d.components = []component{builtin("name", d.Name)}
	if d.Precision == Float32 {
		registerMotion[float32](d)
	} else {
		registerMotion[float64](d)
	}
	for _, c := range d.loader.components {
		d.components = append(d.components, component{c.key, c.register(d.World), c.codec})
	}
	d.kinds = append(d.kinds, d.loader.kinds...)
}

// admit counts n more entities against the limit.
func (d *decoder) admit(offset int, n uint64) {
	if n > uint64(d.room) {
		jsonread.Fail(offset, "%w: %d more would pass the limit of %d", ErrTooMany, n, d.loader.maxEntities())
	}
	d.room -= int(n)
}

// each calls read with the offset of every element of a list.
func (d *decoder) each(list jsonread.Field, read func(offset int)) {
	d.doc.Each(list, false, func(r jsonread.Reader) {
		read(r.Offset())
		jsonread.Skip(r)
	})
}
