package record_test

import (
	"log"
	"os"

	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/record"
	"github.com/swath-ecs/swath/store"
)

func Example() {
	w := store.NewWorld()
	m := motion.Register[float32](w)
	w.Spawn(m.Position.Of(motion.Vec3[float32]{X: 1.5}))
	w.Spawn(m.Position.Of(motion.Vec3[float32]{Y: 2}), m.Mass.Of(10))

	r, err := record.New(os.Stdout, record.CSV, w.View(), record.Options{},
		record.Func("alive", w.Len), record.Of(m.Position).As(""), record.Of(m.Mass))
	if err != nil {
		log.Fatal(err)
	}
	if err := r.Record(); err != nil {
		log.Fatal(err)
	}
	if err := r.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// frame,alive,entity,x,y,z,mass
	// 0,2,1,0.0,2.0,0.0,10.0
	// 0,2,0,1.5,0.0,0.0,
}
