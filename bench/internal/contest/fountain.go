package contest

import (
	"sync"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func advanceContenders() []Contender {
	swath := func(options scheduler.Options) func(int) Trial {
		return func(n int) Trial {
			w := newParticleWorld(oneTable(n))
			return scheduled(w.World, options, w.digest, w.Advance())
		}
	}
	return []Contender{{"swath", swath(oneWorker)}, {"swath2", swath(twoWorkers)}, {"go", func(n int) Trial {
		// The very slices that Swath would use, alignment and huge pages included.
		w := newParticleWorld(oneTable(n))
		var s particles
		for rows := range w.Query().Tables() {
			s = particles{w.Position.Write(rows), w.Velocity.Write(rows)}
		}
		return looping(s.advance, w.digest)
	}}}
}

func fountainContenders() []Contender {
	return []Contender{
		{"swath", swathFountain(oneTable, oneWorker)},
		{"swath2", swathFountain(oneTable, twoWorkers)},
		{"kernel", func(n int) Trial {
			w := newParticleWorld(oneTable(n))
			return scheduled(w.World, oneWorker, w.digest, spraySystem(w.Position, w.Velocity))
		}},
		{"unfused", swathFountain(oneTable, unfused)},
		{"go", plainFountain(oneTable)},
		{"bare", bareFountain(1)},
		{"bare2", bareFountain(2)},
	}
}

func archetypeContenders() []Contender {
	return []Contender{
		{"swath", swathFountain(thousandTables, oneWorker)},
		{"single", swathFountain(oneTable, oneWorker)},
		{"go", plainFountain(thousandTables)},
	}
}

func tinyContenders() []Contender {
	return []Contender{
		{"swath", swathFountain(tinyTables, oneWorker)},
		{"swath2", swathFountain(tinyTables, twoWorkers)},
		{"go", plainFountain(tinyTables)},
	}
}

func swathFountain(sizes spread, options scheduler.Options) func(int) Trial {
	return func(n int) Trial {
		w := newParticleWorld(sizes(n))
		return scheduled(w.World, options, w.digest, w.fountain()...)
	}
}

func plainFountain(sizes spread) func(int) Trial {
	return func(n int) Trial {
		t := newTables(sizes(n))
		return looping(t.fountain, t.digest)
	}
}

// fountain makes one pass for each system.
func (t tables) fountain() {
	for _, s := range t {
		for i := range s.v {
			s.v[i].Y += gravity * dt
		}
	}
	for _, s := range t {
		for i := range s.v {
			v := &s.v[i]
			v.X, v.Y, v.Z = v.X*(1-drag*dt), v.Y*(1-drag*dt), v.Z*(1-drag*dt)
		}
	}
	for _, s := range t {
		s.advance()
	}
	lo, hi := boxLo, boxHi
	for _, s := range t {
		vs := s.v[:len(s.p)]
		for i := range s.p {
			p, v := &s.p[i], &vs[i]
			bounce(&p.X, &v.X, lo.X, hi.X)
			bounce(&p.Y, &v.Y, lo.Y, hi.Y)
			bounce(&p.Z, &v.Z, lo.Z, hi.Z)
		}
	}
}

func (s particles) advance() {
	vs := s.v[:len(s.p)]
	for i := range s.p {
		p, v := &s.p[i], &vs[i]
		p.X, p.Y, p.Z = p.X+v.X*dt, p.Y+v.Y*dt, p.Z+v.Z*dt
	}
}

func bounce(p, v *float32, lo, hi float32) {
	if *p < lo {
		if *p = lo; *v < 0 {
			*v *= -restitution
		}
	} else if *p > hi {
		if *p = hi; *v > 0 {
			*v *= -restitution
		}
	}
}

// spray is the whole fountain.
//
//swath:kernel
func spray(p, v *vec) {
	v.Y += gravity * dt
	v.X, v.Y, v.Z = v.X*(1-drag*dt), v.Y*(1-drag*dt), v.Z*(1-drag*dt)
	p.X, p.Y, p.Z = p.X+v.X*dt, p.Y+v.Y*dt, p.Z+v.Z*dt
	bounce(&p.X, &v.X, boxLo.X, boxHi.X)
	bounce(&p.Y, &v.Y, boxLo.Y, boxHi.Y)
	bounce(&p.Z, &v.Z, boxLo.Z, boxHi.Z)
}

// bareFountain runs the fused kernels on plain goroutines, without a scheduler.
func bareFountain(goroutines int) func(int) Trial {
	return func(n int) Trial {
		w := newParticleWorld(oneTable(n))
		var p, v []float32
		for rows := range w.Query().Tables() {
			p, v = store.LanesOf[float32](w.Position).Write(rows), store.LanesOf[float32](w.Velocity).Write(rows)
		}
		tile := 3 * 512
		if n > Size1M {
			tile = 3 * 192
		}
		lo, hi := [3]float32{boxLo.X, boxLo.Y, boxLo.Z}, [3]float32{boxHi.X, boxHi.Y, boxHi.Z}
		part := func(k int) {
			for from, to := 3*(n*k/goroutines), 3*(n*(k+1)/goroutines); from < to; from += tile {
				p, v := p[from:min(from+tile, to)], v[from:min(from+tile, to)]
				kernels.AddVec(v, v, 0, gravity*dt, 0)
				kernels.MulVec(v, v, 1-drag*dt)
				kernels.AddScaled(p, v, dt)
				kernels.Bounce(p, v, 3, lo, hi, restitution)
			}
		}
		return looping(func() {
			var wg sync.WaitGroup
			for k := 1; k < goroutines; k++ {
				wg.Go(func() { part(k) })
			}
			part(0)
			wg.Wait()
		}, w.digest)
	}
}
