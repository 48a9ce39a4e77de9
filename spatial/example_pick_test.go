package spatial_test

import (
	"fmt"
	"log"

	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

// A plugin has a lake, which is no entity, and there is a wreck at the bottom.
func ExamplePicker() {
	type Vec = motion.Vec3[float64]
	water := &plugin.Plugin{ID: "acme.water", API: plugin.Version{Major: 1}, Install: func(s *plugin.Scope) error {
		lake := spatial.Object{ID: 1, Bounds: spatial.Box[float64]{Min: Vec{X: -9, Y: -5, Z: -9}, Max: Vec{X: 9, Z: 9}}}
		return spatial.AddProvider(s, spatial.Provider{
			Name:    s.Name("lakes"),
			Objects: func(dst []spatial.Object) []spatial.Object { return append(dst, lake) },
		})
	}}
	w := store.NewWorld()
	bounds := store.Register[spatial.Box[float64]](w, "demo.bounds")
	wreck := w.Spawn(bounds.Of(spatial.Box[float64]{Min: Vec{X: -1, Y: -5, Z: -1}, Max: Vec{X: 1, Y: -4, Z: 1}}))
	engine, err := plugin.NewEngine(w, plugin.Options{})
	if err == nil {
		err = engine.Install(water)
	}
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	// The scene is shown shifted by 100 along X.
	picker := spatial.Picker[float64]{
		Tree: spatial.NewTree[float64](bounds), Providers: spatial.ProvidersOf(engine),
		Root: spatial.Transform{Offset: Vec{X: 100}},
	}
	picker.Tree.Refresh()
	down := spatial.Ray{Origin: Vec{X: 100, Y: 10}, Direction: Vec{Y: -1}}
	for _, hit := range picker.Objects(nil, down) {
		fmt.Println(hit.Owner, hit.Object, hit.Point)
	}
	hit, _ := picker.Entity(down)
	fmt.Println(hit.Entity == wreck, hit.Point)
	// Output:
	// acme.water 1 {0 0 0}
	// true {0 -4 0}
}
