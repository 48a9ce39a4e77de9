package game

import (
	"math"

	"github.com/swath-ecs/swath/store"
)

// startGame clears the field for a new ship and the first wave.
func (g *Game) startGame(w *store.World, _ struct{}) error {
	w.Clear()
	g.Status.Set(Status{Lives: StartLives})
	g.spawnShip(w)
	return g.nextWave.Run(struct{}{})
}

// startWave puts rocks on a ring, one more than last time. The ship is shielded,
// since it may be where one appears.
func (g *Game) startWave(w *store.World, _ struct{}) error {
	g.Status.Ptr().Wave++
	n := g.Status.Get().Wave + 1
	for i := range n {
		angle := 2 * math.Pi * float32(i) / float32(n)
		g.spawnRock(w, LargestRock, along(centre, Direction(angle), WaveRadius), along(Vec{}, Direction(angle+2), RockSpeed))
	}
	for e := range g.ships.Entities() {
		g.Ship.Ptr(e).Shield = ShieldTime
	}
	return nil
}

// applyHit uses up a bullet and splits the rock, or wrecks the ship. Hits may
// share either party. Each party suffers once, so their order does not matter.
func (g *Game) applyHit(w *store.World, hit Hit) error {
	crash := g.Ship.Has(hit.By)
	w.Destroy(hit.By)
	if crash {
		if g.Status.Ptr().Lives--; !g.Status.Get().Over() {
			g.spawnShip(w)
		}
	}
	if rock, ok := g.Rock.Get(hit.Rock); ok {
		g.split(w, hit.Rock, rock)
	}
	return nil
}

// split scores a rock, and sends its halves off to either side of its course.
func (g *Game) split(w *store.World, e store.Entity, rock Rock) {
	p, _ := g.Position.Get(e)
	v, _ := g.Velocity.Get(e)
	w.Destroy(e)
	g.Status.Ptr().Score += rock.Points()
	if rock.Size > 1 {
		side := Vec{X: -v.Y, Y: v.X}
		g.spawnRock(w, rock.Size-1, p, along(v, side, 1))
		g.spawnRock(w, rock.Size-1, p, along(v, side, -1))
	}
}

func (g *Game) spawnShip(w *store.World) {
	w.Spawn(g.Ship.Of(Ship{Shield: ShieldTime}), g.Position.Of(centre), g.Velocity.Of(Vec{}))
}

func (g *Game) spawnRock(w *store.World, size int32, p, v Vec) {
	w.Spawn(g.Rock.Of(Rock{size}), g.Position.Of(p), g.Velocity.Of(v))
}
