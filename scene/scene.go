package scene

import (
	"fmt"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A Scene is a loaded world and what is needed to run it.
//
// One that is built by hand can be saved and recorded too. It knows the name and
// motion components, and a zero Precision is that of the world's positions. Its
// Systems have no written form, so JSON and snapshots refuse it if it has any.
type Scene struct {
	World     *store.World
	Dt        float64   // the time that a frame lasts
	Precision Precision // of the motion components

	// Systems are those of the file, in its order. Saving writes them as they
	// were loaded, whatever has become of this list.
	Systems []scheduler.System

	// Name is the component "scene.name". Names need not be unique.
	Name store.Component[string]

	Source Source

	loaded     *store.World // the world that components and clock belong to
	components []component  // in the order in which they are written
	systems    [][]byte     // as JSON
	groups     []group      // those that were not spawned
	clock      store.Resource[scheduler.Clock]
	epoch      epoch
}

// A Source is what a scene was loaded from.
type Source struct {
	Format  Format
	Tables  []string // the paths of the tables that it names
	Spawned int      // the sum of its spawn groups' counts

	// Warnings tell what was skipped or assumed, such as unknown columns.
	Warnings []*Error
}

// An epoch is the moment since which frames have had the scene's Dt.
type epoch struct {
	Frame uint64
	Time  float64
}

// Frame returns the number of frames completed, before a snapshot included.
func (s *Scene) Frame() uint64 {
	switch s.World {
	case nil:
		return 0
	case s.loaded:
		return s.clock.Get().Frame
	}
	clock, _ := store.FindResource[scheduler.Clock](s.World.View(), "swath.clock")
	return clock.Frame
}

// Time returns the time that those frames lasted, given that each since the
// scene was loaded lasted Dt.
func (s *Scene) Time() float64 { return s.timeAt(s.Frame()) }

func (s *Scene) timeAt(frame uint64) float64 {
	// The conversion keeps the compiler from fusing a multiply-add.
	return s.epoch.Time + float64((float64(frame)-float64(s.epoch.Frame))*s.Dt)
}

// Precision is the width in bits of the floats in a scene's motion components.
type Precision int

// The precisions.
const (
	Float32 Precision = 32
	Float64 Precision = 64
)

// String returns the name of the Go type.
func (p Precision) String() string { return fmt.Sprintf("float%d", int(p)) }
