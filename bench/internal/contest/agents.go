package contest

import (
	"math"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// Agents wander until they tire, rest, and now and then dash.
type (
	body struct {
		X, Y, VX, VY float32
		Steps        int32
	}
	mind struct {
		Energy       float32
		Timer, State int32
	}
)

const (
	resting = iota
	wandering
	dashing
)

//swath:kernel
func think(b *body, m *mind) {
	if m.Timer--; m.Timer > 0 {
		return
	}
	m.State, m.Timer = (m.State+1)%3, 20+b.Steps&31
	b.VX, b.VY = -b.VY, b.VX
}

//swath:kernel
func walk(b *body, m *mind) {
	if m.State != resting {
		step := float32(m.State) * dt
		b.X, b.Y = b.X+b.VX*step, b.Y+b.VY*step
		b.Steps++
	}
}

//swath:kernel
func tire(m *mind) {
	switch m.State {
	case resting:
		m.Energy = min(m.Energy+0.5, 100)
	case dashing:
		if m.Energy -= 0.75; m.Energy < 0 {
			m.Energy, m.Timer = 0, 1
		}
	}
}

//swath:kernel
func live(b *body, m *mind) {
	think(b, m)
	walk(b, m)
	tire(m)
}

// The same as loops. They are not inlined, so that plain steps and bare slices
// run the same machine code.
//
//go:noinline
func thinkLoop(bodies []body, minds []mind) {
	bodies = bodies[:len(minds)]
	for i := range minds {
		m := &minds[i]
		if m.Timer--; m.Timer > 0 {
			continue
		}
		b := &bodies[i]
		m.State, m.Timer = (m.State+1)%3, 20+b.Steps&31
		b.VX, b.VY = -b.VY, b.VX
	}
}

//go:noinline
func walkLoop(bodies []body, minds []mind) {
	bodies = bodies[:len(minds)]
	for i := range minds {
		if state := minds[i].State; state != resting {
			b, step := &bodies[i], float32(state)*dt
			b.X, b.Y = b.X+b.VX*step, b.Y+b.VY*step
			b.Steps++
		}
	}
}

//go:noinline
func tireLoop(minds []mind) {
	for i := range minds {
		switch m := &minds[i]; m.State {
		case resting:
			m.Energy = min(m.Energy+0.5, 100)
		case dashing:
			if m.Energy -= 0.75; m.Energy < 0 {
				m.Energy, m.Timer = 0, 1
			}
		}
	}
}

// An agentWorld is a store with its two columns.
type agentWorld struct {
	*store.World
	body   store.Component[body]
	mind   store.Component[mind]
	bodies []body
	minds  []mind
}

func newAgentWorld(n int) agentWorld {
	w := agentWorld{World: store.NewWorld()}
	w.body, w.mind = store.Register[body](w.World, "bench.body"), store.Register[mind](w.World, "bench.mind")
	rows := w.SpawnBatch(n, w.body.Of(body{}), w.mind.Of(mind{}))
	w.bodies, w.minds = w.body.Write(rows), w.mind.Write(rows)
	for i := range n {
		w.bodies[i] = body{uniform(i, 0, -50, 50), uniform(i, 1, -50, 50), uniform(i, 2, -5, 5), uniform(i, 3, -5, 5), 0}
		w.minds[i] = mind{float32(hash(i, 4) % 100), int32(hash(i, 5) % 50), int32(hash(i, 6) % 3)}
	}
	return w
}

func (w agentWorld) digest() (d Digest) {
	for i, b := range w.bodies {
		d = Digest{d[0] + 1, d[1] + math.Abs(float64(b.X)) + math.Abs(float64(b.Y)), d[2] + float64(w.minds[i].Energy) + float64(b.Steps)}
	}
	return d
}

func (w agentWorld) threeKernels() []scheduler.System {
	return scheduler.Chain(thinkSystem(w.body, w.mind), walkSystem(w.body, w.mind), tireSystem(w.mind))
}

func (w agentWorld) oneKernel() []scheduler.System {
	return []scheduler.System{liveSystem(w.body, w.mind)}
}

func (w agentWorld) plainSteps() []scheduler.System {
	return scheduler.Chain(
		scheduler.System{Name: "think", Create: func(s *scheduler.Setup) scheduler.Step {
			bodies, minds := scheduler.Writes(s, w.body), scheduler.Writes(s, w.mind)
			return s.EachTile(func(t scheduler.Tile) { thinkLoop(bodies.In(t), minds.In(t)) })
		}},
		scheduler.System{Name: "walk", Create: func(s *scheduler.Setup) scheduler.Step {
			bodies, minds := scheduler.Writes(s, w.body), scheduler.Reads(s, w.mind)
			return s.EachTile(func(t scheduler.Tile) { walkLoop(bodies.In(t), minds.In(t)) })
		}},
		scheduler.System{Name: "tire", Create: func(s *scheduler.Setup) scheduler.Step {
			minds := scheduler.Writes(s, w.mind)
			return s.EachTile(func(t scheduler.Tile) { tireLoop(minds.In(t)) })
		}},
	)
}

func agentContenders() []Contender {
	swath := func(options scheduler.Options, systems func(agentWorld) []scheduler.System) func(int) Trial {
		return func(n int) Trial {
			w := newAgentWorld(n)
			return scheduled(w.World, options, w.digest, systems(w)...)
		}
	}
	passes := func(think, walk func([]body, []mind), tire func([]mind)) func(int) Trial {
		return func(n int) Trial {
			w := newAgentWorld(n)
			return looping(func() {
				think(w.bodies, w.minds)
				walk(w.bodies, w.minds)
				tire(w.minds)
			}, w.digest)
		}
	}
	return []Contender{
		{"swath", swath(oneWorker, agentWorld.threeKernels)},
		{"swath2", swath(twoWorkers, agentWorld.threeKernels)},
		{"kernel", swath(oneWorker, agentWorld.oneKernel)},
		{"steps", swath(oneWorker, agentWorld.plainSteps)},
		{"go", passes(thinkLoop, walkLoop, tireLoop)},
		{"twin", scalar(passes(thinkRows, walkRows, tireRows))},
	}
}

// burn is about the least that a kernel can do, which makes any cost for each row show.
//
//swath:kernel
func burn(fuel *float32) { *fuel -= dt }
