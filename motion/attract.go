package motion

import (
	"math"
	"slices"

	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/kernels/fmath"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// Attract returns the system v += dt·g·Σ m·d/(d² + softening²)^1.5, for each
// entity with position, velocity and mass, summed over all with position and
// mass. One without velocity therefore attracts and stays put. A zero
// denominator adds nothing. The cost is quadratic, and softening must not be
// negative. A change of velocity that fits F is found even if the sum or dt·g
// does not fit.
func (m Components[F]) Attract(g, softening F) scheduler.System {
	needFinite("Attract", "g", g)
	needNonNegative("Attract", "softening", softening)
	return scheduler.System{Name: "attract", Create: func(s *scheduler.Setup) scheduler.Step {
		p, v := scheduler.ReadsLanes[F](s, m.Position), scheduler.WritesLanes[F](s, m.Velocity)
		s.Where(store.With(m.Mass))
		bodies := s.Query(store.With(m.Position, m.Mass))
		positions, masses := store.LanesOf[F](scheduler.LooksUp(s, m.Position)), scheduler.LooksUp(s, m.Mass)
		from := attractors[F]{bodies, positions, masses, softening}
		scratch := scheduler.Scratch[F](s, 3)
		return s.EachTile(func(t scheduler.Tile) {
			pull, targets := scratch.In(t), p.In(t)
			clear(pull)
			for rows := range bodies.Tables() {
				kernels.Attract(pull, targets, positions.Read(rows), masses.Read(rows), softening)
			}
			dt, velocities := F(t.Dt()), v.In(t)
			if g != 0 && dt != 0 && !inRange(pull, g*dt) {
				from.addWidely(velocities, pull, targets, g, dt)
				return
			}
			kernels.AddScaled(velocities, pull, g*dt)
		})
	}}
}

// inRange reports whether pull·scale has lost nothing to an overflow or underflow of its factors.
func inRange[F kernels.Float](pull []F, scale F) bool {
	if !normal(scale) {
		return false
	}
	for row := range slices.Chunk(pull, 3) {
		if size := longest(row); !normal(size) && (!floats.Finite(size) || fmath.Abs(scale) > 1) {
			return false
		}
	}
	return true
}

func normal[F kernels.Float](x F) bool {
	return floats.Finite(x) && fmath.Abs(x) >= floats.By[F](0x1p-126, 0x1p-1022)
}

func longest[F kernels.Float](row []F) F {
	return max(fmath.Abs(row[0]), fmath.Abs(row[1]), fmath.Abs(row[2]))
}

// attractors are the bodies that pull.
type attractors[F kernels.Float] struct {
	bodies    *store.Query
	positions store.Lanes[F]
	masses    store.Reader[F]
	softening F
}

// addWidely adds pull·g·dt to the velocities, and finds each row that is out of range anew.
func (a *attractors[F]) addWidely(velocities, pull, targets []F, g, dt F) {
	for i := 0; i < len(pull); i += 3 {
		v, row := velocities[i:i+3], pull[i:i+3]
		if !inRange(row, g*dt) {
			change := a.change(targets[i:i+3], float64(g), float64(dt))
			// Pulls that cancel are small too, but they keep their bits.
			cancelled := normal(g*dt) && floats.Finite(longest(row)) && normal(F(longest(change[:])/float64(g*dt)))
			if !cancelled {
				v[0], v[1], v[2] = v[0]+F(change[0]), v[1]+F(change[1]), v[2]+F(change[2])
				continue
			}
		}
		kernels.AddScaled(v, row, g*dt)
	}
}

// change returns one target's change of velocity. It works in float64, with g and dt in the masses.
func (a *attractors[F]) change(target []F, g, dt float64) (sum [3]float64) {
	gFraction, gPower := math.Frexp(g)
	dtFraction, dtPower := math.Frexp(dt)
	at := [3]float64{float64(target[0]), float64(target[1]), float64(target[2])}
	var places [3 * 64]float64
	var weights [64]float64
	for rows := range a.bodies.Tables() {
		positions := a.positions.Read(rows)
		for masses := range slices.Chunk(a.masses.Read(rows), len(weights)) {
			n := len(masses)
			for i, mass := range masses {
				weights[i] = math.Ldexp(float64(mass)*gFraction*dtFraction, gPower+dtPower)
			}
			for i, x := range positions[:3*n] {
				places[i] = float64(x)
			}
			kernels.Attract(sum[:], at[:], places[:3*n], weights[:n], float64(a.softening))
			positions = positions[3*n:]
		}
	}
	return sum
}
