package game

import (
	"math"
	"slices"

	"github.com/swath-ecs/swath/store"
)

// The game as plain data and functions, with no index and no transactions. It
// shares only constants, Direction and along with the implementation.

type state struct {
	Ships   []ship   `swath:"entities"`
	Bullets []bullet `swath:"entities"`
	Rocks   []rock   `swath:"entities"`
	Status  Status   `swath:"asteroids.status"`
	Hits    []Hit
}

type ship struct {
	ID   store.Entity `swath:"id"`
	P    Vec          `swath:"motion.position"`
	V    Vec          `swath:"motion.velocity"`
	Ship `swath:"asteroids.ship"`
}

type bullet struct {
	ID     store.Entity `swath:"id"`
	P      Vec          `swath:"motion.position"`
	V      Vec          `swath:"motion.velocity"`
	Life   float32      `swath:"motion.lifetime"`
	Bullet `swath:"asteroids.bullet"`
}

type rock struct {
	ID   store.Entity `swath:"id"`
	P    Vec          `swath:"motion.position"`
	V    Vec          `swath:"motion.velocity"`
	Rock `swath:"asteroids.rock"`
}

type frame struct {
	Keys Keys
	Dt   float32
}

type spec = func(state, frame) state

var specs = map[string]spec{
	"level":   level,
	"control": guarded(control),
	"fire":    guarded(fire),
	"advance": guarded(advance),
	"age":     guarded(age),
	"wrap":    guarded(wrap),
	"collide": guarded(collide),
	"resolve": guarded(resolve),
	"wave":    guarded(wave),
}

func guarded(f spec) spec {
	return func(s state, a frame) state {
		if s.Status.Lives == 0 {
			return s
		}
		return f(s, a)
	}
}

var newShip = ship{P: Vec{X: 320, Y: 240}, Ship: Ship{Shield: ShieldTime}}

func level(s state, a frame) state {
	return wave(state{Ships: []ship{newShip}, Status: Status{Lives: 3}, Hits: s.Hits}, a)
}

func control(s state, a frame) state {
	turn := map[Keys]float32{Left: -TurnRate, Right: TurnRate}[a.Keys&(Left|Right)]
	for i := range s.Ships {
		p := &s.Ships[i]
		if turn != 0 {
			p.Angle += float32(turn * a.Dt)
		}
		if angle := float64(p.Angle); math.Abs(angle) > math.Pi {
			p.Angle = float32(angle - math.Copysign(2*math.Pi, angle))
		}
		if a.Keys&Thrust != 0 {
			p.V = along(p.V, Direction(p.Angle), Acceleration*a.Dt)
		}
		p.Reload -= min(p.Reload, a.Dt)
		p.Shield -= min(p.Shield, a.Dt)
	}
	return s
}

func fire(s state, a frame) state {
	for i, p := range s.Ships {
		if aim := Direction(p.Angle); a.Keys&Fire != 0 && p.Reload == 0 {
			s.Ships[i].Reload = ReloadTime
			s.Bullets = append(s.Bullets, bullet{P: along(p.P, aim, ShipRadius), V: along(p.V, aim, BulletSpeed), Life: BulletLife})
		}
	}
	return s
}

// move replaces every position.
func (s state) move(to func(p, v Vec) Vec) state {
	for i, e := range s.Ships {
		s.Ships[i].P = to(e.P, e.V)
	}
	for i, e := range s.Bullets {
		s.Bullets[i].P = to(e.P, e.V)
	}
	for i, e := range s.Rocks {
		s.Rocks[i].P = to(e.P, e.V)
	}
	return s
}

func advance(s state, a frame) state {
	return s.move(func(p, v Vec) Vec { return along(p, v, a.Dt) })
}

func wrap(s state, _ frame) state {
	axis := func(x, size float32) float32 {
		for x < 0 {
			x += size
		}
		for x >= size {
			x -= size
		}
		return x
	}
	return s.move(func(p, _ Vec) Vec { return Vec{X: axis(p.X, Width), Y: axis(p.Y, Height)} })
}

func age(s state, a frame) state {
	for i := range s.Bullets {
		s.Bullets[i].Life -= a.Dt
	}
	s.Bullets = slices.DeleteFunc(s.Bullets, func(b bullet) bool { return b.Life <= 0 })
	return s
}

// collide tries every pair, and the nine copies of each rock on a tiled field.
func collide(s state, _ frame) state {
	// A bullet fired in this frame has no id yet.
	for i, b := range s.Bullets {
		if b.ID == 0 {
			s.Bullets[i].ID = store.Entity(1000 + i)
		}
	}
	for _, r := range s.Rocks {
		touch := func(by store.Entity, p Vec, radius float32) {
			reach := radius + map[int32]float32{1: 8, 2: 16, 3: 32}[r.Size]
			for _, x := range []float32{-Width, 0, Width} {
				for _, y := range []float32{-Height, 0, Height} {
					if dx, dy := p.X-r.P.X+x, p.Y-r.P.Y+y; float32(dx*dx)+float32(dy*dy) < reach*reach {
						s.Hits = append(s.Hits, Hit{Rock: r.ID, By: by})
					}
				}
			}
		}
		for _, b := range s.Bullets {
			touch(b.ID, b.P, 0)
		}
		for _, p := range s.Ships {
			if p.Shield == 0 {
				touch(p.ID, p.P, ShipRadius)
			}
		}
	}
	return s
}

func resolve(s state, _ frame) state {
	hit := func(e store.Entity) bool {
		return slices.ContainsFunc(s.Hits, func(h Hit) bool { return h.Rock == e || h.By == e })
	}
	s.Bullets = slices.DeleteFunc(s.Bullets, func(b bullet) bool { return hit(b.ID) })
	if len(s.Ships) > 0 && hit(s.Ships[0].ID) {
		s.Ships = []ship{newShip}
		if s.Status.Lives--; s.Status.Lives == 0 {
			s.Ships = nil
		}
	}
	var rocks []rock
	for _, r := range s.Rocks {
		if !hit(r.ID) {
			rocks = append(rocks, r)
			continue
		}
		s.Status.Score += map[int32]int32{1: 100, 2: 50, 3: 25}[r.Size]
		if r.Size > 1 {
			rocks = append(rocks,
				rock{P: r.P, V: Vec{X: r.V.X - r.V.Y, Y: r.V.Y + r.V.X}, Rock: Rock{r.Size - 1}},
				rock{P: r.P, V: Vec{X: r.V.X + r.V.Y, Y: r.V.Y - r.V.X}, Rock: Rock{r.Size - 1}})
		}
	}
	s.Rocks = rocks
	return s
}

func wave(s state, _ frame) state {
	if len(s.Rocks) > 0 {
		return s
	}
	s.Status.Wave++
	n := float32(s.Status.Wave + 1)
	for i := float32(0); i < n; i++ {
		angle := 2 * math.Pi * i / n
		s.Rocks = append(s.Rocks, rock{
			P: along(newShip.P, Direction(angle), WaveRadius), V: along(Vec{}, Direction(angle+2), RockSpeed), Rock: Rock{3},
		})
	}
	for i := range s.Ships {
		s.Ships[i].Shield = ShieldTime
	}
	return s
}
