// Package hierarchy times a compiled kernel on trees of entities, and checks it against brute force.
package hierarchy

import "github.com/swath-ecs/swath/scheduler"

//go:generate go run -C ../../swathgen . ../bench/hierarchy

// A pose is a place in the plane, and the cosine and sine of a heading.
type pose struct{ X, Y, Cos, Sin float32 }

// carry returns where a pose that is relative to p lies.
func (p pose) carry(local pose) pose {
	return pose{
		X:   p.X + float32(p.Cos*local.X) - float32(p.Sin*local.Y),
		Y:   p.Y + float32(p.Sin*local.X) + float32(p.Cos*local.Y),
		Cos: float32(p.Cos*local.Cos) - float32(p.Sin*local.Sin),
		Sin: float32(p.Sin*local.Cos) + float32(p.Cos*local.Sin),
	}
}

//swath:kernel
func place(world, local *pose, parent *scheduler.Parent[pose]) {
	if parent.Found {
		*world = parent.Value.carry(*local)
	} else {
		*world = *local
	}
}
