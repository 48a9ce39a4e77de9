package scene

import (
	"fmt"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A Scene is a loaded world and what is needed to run it.
type Scene struct {
	World     *store.World
	Dt        float64   // the time that a frame lasts
	Precision Precision // of the motion components

	// Systems are those of the file, in its order. Saving writes them as they
	// were loaded, whatever has become of this list.
	Systems []scheduler.System

	// Name is the component "scene.name". Names need not be unique.
	Name store.Component[string]

	components []component // in the order in which they are written
	systems    [][]byte    // as JSON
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
