// Package water is a Swath plugin that adds a lake.
package water

import (
	_ "embed" // for Pond
	"errors"

	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/render"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

// ID is the plugin's id.
const ID = "example.water"

// Pond is a small map with an island.
//
//go:embed resources/pond.txt
var Pond string

// Density is an entity's density over that of water. Entities with a positive
// one are pushed up while they are in the lake.
type Density float32

// DensityOf returns the density component of a world that has the plugin.
func DensityOf(w *store.World) store.Component[Density] {
	return store.Register[Density](w, ID+".density")
}

// Plugin returns the plugin for the lake of a map.
func Plugin(shore string) *plugin.Plugin {
	return &plugin.Plugin{
		ID:      ID,
		Version: plugin.Version{Major: 1},
		API:     plugin.Version{Major: 1, Minor: 0},
		Install: func(s *plugin.Scope) error { return install(s, shore) },
	}
}

func install(s *plugin.Scope, shore string) error {
	// Made here, so that each engine has a lake of its own.
	l, err := cook(shore)
	if err != nil {
		return err
	}
	return errors.Join(
		s.AddExtension(plugin.Extension{ID: s.Name("lake"), FixedUpdate: l.buoyancy(s.World())}),
		s.AddChunk(plugin.Chunk{Kind: 1, Version: 1, Save: l.save, Load: l.load}),
		render.AddPass(s, render.Pass{Name: s.Name("surface"), Stage: render.Transparent, Draw: l.draw}),
		spatial.AddProvider(s, spatial.Provider{Name: s.Name("surface"), Objects: l.objects, Raycast: l.raycast}),
	)
}

const (
	gravity   = 9.81
	thickness = 2 // the share of its speed that a body loses in a second
)

func (l *lake) buoyancy(w *store.World) func(*store.World, scheduler.Task) error {
	m, density := motion.Register[float32](w), DensityOf(w)
	bodies := w.Query(store.With(m.Position, m.Velocity, density))
	return func(_ *store.World, t scheduler.Task) error {
		dt := float32(t.Dt())
		// The conversion keeps the product from being fused with the subtraction.
		keep := max(0, 1-float32(thickness*dt))
		for rows := range bodies.Tables() {
			velocities, densities := m.Velocity.Write(rows), density.Read(rows)
			for i, p := range m.Position.Read(rows) {
				if depth := l.depthAt(float64(p.X), float64(p.Z)); p.Y < 0 && -p.Y <= float32(depth) && densities[i] > 0 {
					v := &velocities[i]
					v.Y += gravity * dt / float32(densities[i])
					v.X, v.Y, v.Z = v.X*keep, v.Y*keep, v.Z*keep
				}
			}
		}
		return nil
	}
}
