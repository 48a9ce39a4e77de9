package spatial_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

// A stage is an engine with a tree, and a picker over both.
type stage struct {
	*plugin.Engine
	spatial.Picker[float64]
	bounds store.Component[spatial.Box[float64]]
}

func newStage(t *testing.T) *stage {
	e, err := plugin.NewEngine(store.NewWorld(), plugin.Options{})
	check.OK(t, err)
	t.Cleanup(func() { check.OK(t, e.Close()) })
	s := &stage{Engine: e, bounds: store.Register[spatial.Box[float64]](e.World(), "test.bounds")}
	s.Tree, s.Providers = spatial.NewTree[float64](s.bounds), spatial.ProvidersOf(e)
	s.Tree.Refresh()
	return s
}

func listing(name string, objects ...spatial.Object) spatial.Provider {
	return spatial.Provider{Name: name, Objects: func(dst []spatial.Object) []spatial.Object { return append(dst, objects...) }}
}

// providing returns a plugin that adds p, ignores any error, and ends with result.
func providing(id string, p spatial.Provider, result error) *plugin.Plugin {
	return &plugin.Plugin{ID: id, API: plugin.Version{Major: 1}, Install: func(s *plugin.Scope) error {
		_ = spatial.AddProvider(s, p)
		return result
	}}
}

var alongX = spatial.Ray{Direction: vec64{X: 1}}

func TestPicksAgreeWithBruteForce(t *testing.T) {
	draw := rarely(lattice, nan, inf, -inf)
	for seed := range trials(80) {
		rng, s := rand.New(rand.NewPCG(seed, 3)), newStage(t)
		w := s.World()
		var all []spatial.Object // the tree's entities too, without a provider
		for range 60 {
			box := randomBox[float64](rng, draw)
			all = append(all, spatial.Object{Bounds: box, Entity: w.Spawn(s.bounds.Of(box))})
		}
		for _, owner := range []string{"test.b", "test.a"} {
			objects := make([]spatial.Object, 40)
			for i := range objects {
				like := oneOf(rng, all...)
				o := spatial.Object{ID: rng.Uint64N(9), Bounds: oneOf(rng, like.Bounds, randomBox[float64](rng, draw))}
				o.Entity = oneOf(rng, 0, like.Entity, w.Spawn())
				objects[i] = o
				o.Owner, o.Provider = plugin.Owner(owner), owner+".things"
				all = append(all, o)
			}
			check.OK(t, s.Install(providing(owner, listing(owner+".things", objects...), nil)))
		}
		s.Tree.Refresh()
		for range 20 {
			w.Destroy(oneOf(rng, all...).Entity)
		}
		// A quarter turn, a doubling and a shift, all of which leave a lattice exact.
		s.Root = spatial.Transform{X: vec64{Y: 2}, Y: vec64{X: -2}, Z: vec64{Z: 2}, Offset: vec64{X: 100, Z: -3}}
		turned := func(v vec64) vec64 { return vec64{X: -2 * v.Y, Y: 2 * v.X, Z: 2 * v.Z} }
		for range 40 {
			ray := randomRay(rng, oneOf(rng, all...).Bounds)
			shown := spatial.Ray{Origin: turned(ray.Origin), Direction: turned(ray.Direction), MaxDistance: ray.MaxDistance}
			shown.Origin.X, shown.Origin.Z = shown.Origin.X+100, shown.Origin.Z-3
			var objects, entities []spatial.Hit
			for _, o := range all {
				hit, ok := touch(ray, o.Bounds)
				hit.Owner, hit.Provider, hit.Object = o.Owner, o.Provider, o.ID
				if ok && w.Alive(o.Entity) {
					hit.Entity = o.Entity
					entities = append(entities, hit)
				}
				if ok && o.Provider != "" {
					objects = append(objects, hit)
				}
			}
			what := fmt.Sprintf("seed %d, ray %v", seed, ray)
			check.Slice(t, what+": objects", s.Objects(nil, shown), inOrder(objects)...)
			hit, found := s.Entity(shown)
			checkFirst(t, what, hit, found, inOrder(entities))
		}
	}
}

func TestBothPicksUndoTheRootAlike(t *testing.T) {
	s := newStage(t)
	e := s.World().Spawn(s.bounds.Of(cube(4, 0, 0)))
	provide(t, s.Engine, listing("twin", spatial.Object{Bounds: cube(4, 0, 0), Entity: e}))
	s.Tree.Refresh()
	s.Root = spatial.Transform{
		X: vec64{X: 0.3, Y: 0.7, Z: -0.1}, Y: vec64{X: -1.1, Y: 0.2, Z: 0.5}, Z: vec64{X: 0.2, Z: 3}, Offset: vec64{X: 9, Y: 8, Z: 7},
	}
	// This is the image of the ray from (0, 0.5, 0.5) along X.
	ray := spatial.Ray{Origin: vec64{X: 8.55, Y: 8.1, Z: 8.75}, Direction: s.Root.X}
	hit, _ := s.Entity(ray)
	if p := hit.Point; math.Abs(hit.Distance-4)+math.Abs(p.X-4)+math.Abs(p.Y-0.5)+math.Abs(p.Z-0.5) > 1e-12 {
		t.Errorf("hit %v, want one in world space", hit)
	}
	check.Slice(t, "objects", s.Objects(nil, ray), spatial.Hit{Distance: hit.Distance, Point: hit.Point, Entity: e, Provider: "twin"})

	s.Root = spatial.Transform{X: vec64{X: 1}, Y: vec64{Y: 1}}
	_, found := s.Entity(alongX)
	check.Equal(t, "found under a flat root", found, false)
	check.Slice(t, "objects under a flat root", s.Objects(nil, alongX))
}

func TestRootMayScaleByAnything(t *testing.T) {
	s := newStage(t)
	e := s.World().Spawn(s.bounds.Of(cube(4, 0, 0)))
	s.Tree.Refresh()
	for _, unit := range []float64{0x1p-1000, 0x1p-400, 0x1p400, 0x1p1000} {
		s.Root = spatial.Transform{X: vec64{Y: unit}, Y: vec64{X: -unit}, Z: vec64{Z: unit}}
		hit, _ := s.Entity(spatial.Ray{Origin: vec64{X: -unit / 2, Z: unit / 2}, Direction: vec64{Y: 1}})
		check.Equal(t, "hit", hit, spatial.Hit{Distance: 4, Point: vec64{X: 4, Y: 0.5, Z: 0.5}, Entity: e})
	}
}

func TestProviderBringsItsOwnRaycast(t *testing.T) {
	s := newStage(t)
	e, dead := s.World().Spawn(), s.World().Spawn()
	s.World().Destroy(dead)
	p := listing("test.a.exact", spatial.Object{ID: 99, Bounds: cube(0, 0, 0), Entity: e})
	p.Raycast = func(dst []spatial.Hit, ray spatial.Ray) []spatial.Hit {
		check.Equal(t, "ray", ray, spatial.Ray{Origin: vec64{X: -1}, Direction: vec64{X: 1}, MaxDistance: 10})
		return append(dst, spatial.Hit{Distance: 5, Object: 1, Entity: e, Owner: "someone.else"},
			spatial.Hit{Distance: 2, Object: 2, Entity: dead},
			spatial.Hit{Distance: nan, Entity: e}, spatial.Hit{Distance: -1, Entity: e}, spatial.Hit{Distance: 11, Entity: e})
	}
	check.OK(t, s.Install(providing("test.a", p, nil)))
	s.Root.Offset.X = 1
	ray := spatial.Ray{Direction: vec64{X: 3}, MaxDistance: 10}
	far := spatial.Hit{Distance: 5, Point: vec64{X: 4}, Entity: e, Owner: "test.a", Provider: p.Name, Object: 1}
	near := spatial.Hit{Distance: 2, Point: vec64{X: 1}, Owner: "test.a", Provider: p.Name, Object: 2}
	check.Slice(t, "objects", s.Objects([]spatial.Hit{far}, ray), far, near, far)
	hit, _ := s.Entity(ray)
	check.Equal(t, "entity", hit, far)
}

func TestProvidersGoWithTheirOwner(t *testing.T) {
	s := newStage(t)
	e, box := s.World().Spawn(), cube(1, 0, 0)
	p := listing("test.a.things", spatial.Object{ID: 7, Bounds: box, Entity: e}, spatial.Object{Bounds: cube(nan, 0, 0)})
	failure := errors.New("no water")
	check.Equal(t, "failed", errors.Is(s.Install(providing("test.a", p, failure)), failure), true)
	check.Slice(t, "after a failure", s.Providers.Objects(nil))

	check.OK(t, s.Install(providing("test.a", p, nil)))
	want := spatial.Object{ID: 7, Bounds: box, Entity: e, Owner: "test.a", Provider: p.Name}
	check.Slice(t, "installed", s.Providers.Objects(nil), want)
	s.World().Destroy(e)
	want.Entity = 0
	check.Slice(t, "with a dead entity", s.Providers.Objects(nil), want)

	check.OK(t, s.Uninstall("test.a"))
	check.Slice(t, "uninstalled", s.Providers.Objects(nil))
	check.Slice(t, "picked", s.Objects(nil, alongX))
}

func TestBadProviderFailsItsPlugin(t *testing.T) {
	s := newStage(t)
	provide(t, s.Engine, listing("test.a.taken"))
	for want, p := range map[string]spatial.Provider{
		"no Objects function": {Name: "test.a.idle"},
		"namespace":           listing("test.b.things"),
		"registered already":  listing("test.a.taken"),
	} {
		if err := s.Install(providing("test.a", p, nil)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one that says %q", err, want)
		}
	}
}

func TestPicksAreConcurrentAndDoNotAllocate(t *testing.T) {
	s := newStage(t)
	e := s.World().Spawn(s.bounds.Of(cube(5, 0, 0)))
	s.Tree.Refresh()
	provide(t, s.Engine, listing("things", spatial.Object{Bounds: cube(1, 0, 0)}))
	pick := func() {
		var buffer [4]spatial.Hit
		if hit, _ := s.Entity(alongX); hit.Entity != e || len(s.Objects(buffer[:0], alongX)) != 1 {
			t.Errorf("picked %v, and the objects %v", hit, slices.Clone(buffer[:]))
		}
	}
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(pick)
	}
	wg.Wait()
	check.NoAllocs(t, "picking", pick)
}

func TestZeroPickerFindsNothing(t *testing.T) {
	var p spatial.Picker[float32]
	_, found := p.Entity(alongX)
	check.Equal(t, "found", found, false)
	check.Slice(t, "objects", p.Objects(nil, alongX))
}

// provide adds a provider of the host's.
func provide(t *testing.T, e *plugin.Engine, p spatial.Provider) {
	t.Helper()
	_, err := e.Register(func(s *plugin.Scope) error { return spatial.AddProvider(s, p) })
	check.OK(t, err)
}
