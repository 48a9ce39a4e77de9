package scene

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/scene/internal/jsoncodec"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

const (
	version   = 1
	defaultDt = 1.0 / 60
)

var sceneKeys = []string{"version", "dt", "seed", "precision", "entities", "tables", "spawn", "systems"}

// A decoder builds one scene. Its methods that read JSON fail by way of
// jsonread.Fail.
type decoder struct {
	*Scene
	loader  *Loader
	doc     *jsonread.Document
	kinds   []kind
	advance scheduler.System // for a scene that lists no systems
	room    int              // entities left within the limit
	memory  float64          // the bytes that the entities so far need at least
	growth  growth
	folder  string // of the scene's tables, or "" if it may have none
}

func (l *Loader) newDecoder() *decoder {
	s := &Scene{World: store.NewWorld(), Dt: defaultDt, Precision: Float32}
	return &decoder{Scene: s, loader: l, room: l.maxEntities()}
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
func (d *decoder) decode(top fields) {
	d.settings(top, sceneKeys)
	failAt(0, d.override())
	d.register()
	d.systemsOf(top)
	listed, hasListed := top.find("entities")
	failAt(listed.Offset, d.take(uint64(listed.Len), nil))
	if f, ok := top.find("spawn"); ok {
		d.groups = d.readGroups(f)
	}
	if hasListed {
		d.readEntities(listed)
	}
	if f, ok := top.find("tables"); ok {
		d.readTables(f)
	}
	if !d.loader.options.SkipSpawn {
		d.spawn(d.groups)
		d.groups = nil
	}
}

func failAt(offset int, err error) {
	if err != nil {
		jsonread.Fail(offset, "%w", err)
	}
}

// systemsOf reads the scene's list of systems or, without one, gives the default.
func (d *decoder) systemsOf(top fields) {
	if f, ok := top.find("systems"); ok {
		d.readSystems(f)
		return
	}
	d.Systems, d.systems = []scheduler.System{d.advance}, [][]byte{[]byte(`{"name": "advance"}`)}
}

// override puts the loader's settings in place of the file's.
func (d *decoder) override() error {
	d.Dt, d.Precision = cmp.Or(d.loader.options.Dt, d.Dt), cmp.Or(d.loader.options.Precision, d.Precision)
	rounded := d.Dt
	if d.Precision == Float32 {
		rounded = float64(float32(d.Dt))
	}
	if rounded == 0 || math.IsInf(rounded, 0) {
		return fmt.Errorf("a dt of %v is out of the range of %v", d.Dt, d.Precision)
	}
	return nil
}

func (d *decoder) settings(top fields, keys []string) {
	// The version goes first: a later one may well have keys that this has not.
	if f, ok := top.find("version"); ok {
		if v := jsoncodec.ReadUint(d.doc.At(f.Offset), 64); v != version {
			jsonread.Fail(f.Offset, "unknown version %d; this program reads version %d", v, version)
		}
	}
	top.allow(keys)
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
		precision := cmp.Or(d.loader.options.Precision, d.Precision)
		if d.loader.options.Dt == 0 && d.doc.At(f.Offset).Float(int(precision)) <= 0 {
			jsonread.Fail(f.Offset, "must be greater than zero as a %v", precision)
		}
		d.Dt = d.doc.At(f.Offset).Float(64)
	}
	if f, ok := top.find("seed"); ok {
		d.World.SetSeed(jsoncodec.ReadUint(d.doc.At(f.Offset), 64))
	}
}

// register gives the scene its components and the decoder its system kinds.
func (d *decoder) register() {
	d.loaded, d.clock = d.World, scheduler.ClockOf(d.World)
	d.Name = store.Register[string](d.World, "scene.name")
	d.components = []component{builtin("name", d.Name)}
	if d.Precision == Float32 {
		registerMotion[float32](d)
	} else {
		registerMotion[float64](d)
	}
	for _, c := range d.loader.components {
		d.components = append(d.components, component{key: c.key, typ: c.register(d.World), codec: c.codec})
	}
	for i := range d.components {
		d.components[i].index = i
	}
	d.kinds = append(d.kinds, d.loader.kinds...)
}

// each calls read with the offset of every element of a list.
func (d *decoder) each(list jsonread.Field, read func(offset int)) {
	d.doc.Each(list, false, func(r jsonread.Reader) {
		read(r.Offset())
		jsonread.Skip(r)
	})
}
