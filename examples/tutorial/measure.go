package main

import (
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// heights returns the same handle each time, as registering a name again does.
func (s snow) heights() store.Resource[float64] {
	return store.RegisterResource(s.world, "snow.heights", 0.0)
}

//swath:kernel
func measure(pos *vec, heights *scheduler.Total[float64]) {
	heights.Add(float64(pos.Y))
}
