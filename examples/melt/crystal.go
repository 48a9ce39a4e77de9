package main

import (
	"math"
	"math/rand/v2"
)

const (
	spacing     = 1.6795961913825073 // of the lattice, for a density of 0.8442
	temperature = 1.44
)

// A crystal is the state that a melt starts from.
type crystal struct {
	side                  float64
	positions, velocities []vec
}

// newCrystal fills a cube of face-centred cells with atoms that move at random, and not as a whole.
// Its conversions forbid fused multiply-adds, so every machine starts alike.
func newCrystal(cells int, seed uint64) crystal {
	c, random := crystal{side: float64(cells) * spacing}, rand.New(rand.NewPCG(seed, 0))
	speed := func() float64 { return float64(random.Int32()) }
	var sum vec
	for i := range 8 * cells * cells * cells {
		x, y, z := i%(2*cells), i/(2*cells)%(2*cells), i/(4*cells*cells)
		if (x+y+z)%2 == 0 {
			v := vec{X: speed(), Y: speed(), Z: speed()}
			c.positions = append(c.positions, vec{X: float64(x) * (spacing / 2), Y: float64(y) * (spacing / 2), Z: float64(z) * (spacing / 2)})
			c.velocities, sum = append(c.velocities, v), vec{X: sum.X + v.X, Y: sum.Y + v.Y, Z: sum.Z + v.Z}
		}
	}
	n, squares := float64(len(c.positions)), 0.0
	for i, v := range c.velocities {
		v = vec{X: v.X - sum.X/n, Y: v.Y - sum.Y/n, Z: v.Z - sum.Z/n}
		c.velocities[i], squares = v, squares+float64(v.X*v.X)+float64(v.Y*v.Y)+float64(v.Z*v.Z)
	}
	scale := math.Sqrt(temperature * 3 * (n - 1) / squares)
	for i, v := range c.velocities {
		c.velocities[i] = vec{X: v.X * scale, Y: v.Y * scale, Z: v.Z * scale}
	}
	return c
}
