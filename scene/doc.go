// Package scene reads and writes scenes: files that hold a world's entities and
// the systems that move them. A scene is JSON, a CSV table or a snapshot, as
// docs/scenes.md describes.
//
//	s, err := scene.Load("fountain.json")
//	...
//	sched, err := scheduler.New(s.World, scheduler.Options{}, s.Systems...)
//	...
//	err = sched.Step(s.Dt)
//	...
//	err = s.Save("later.json")
//
// # By task
//
//   - Read: [Load], or a [Loader] to change limits or parse bytes.
//   - Extend the format: [RegisterComponent], [RegisterSystem].
//   - Write: [Scene.Save], [Scene.WriteJSON], [Scene.WriteCSV],
//     [Scene.WriteSnapshot], [CheckSave].
//   - Record trajectories: [Scene.NewRecorder].
//   - See what a file holds: [Loader.Inspect].
//   - Find the fault in a file: [Error].
//
// # Go types in a file
//
// Booleans, numbers, strings, arrays and slices are what they are in JSON. A
// struct of the floats X and Y, and perhaps Z and W, is a list. Any other struct
// is an object whose keys are its field names in lower case, unless a tag says
// otherwise:
//
//	Top   float32 `scene:"top_speed"`
//	Range float32 `scene:",required"`
//	cache []int   `scene:"-"`
//
// Other types, unexported fields and entity handles could not be saved, and are
// refused at registration.
package scene
