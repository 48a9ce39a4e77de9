// Package game is Asteroids without a screen or a keyboard.
//
// A host makes a [Game], schedules its systems, and sets its Input before each
// frame. What moves every frame is done by systems, and what happens now and
// then, such as scoring, by transactions, which the HUD observes.
//
// Products are rounded by a conversion before they are added, so that no
// compiler fuses the two and a recording replays to the same bits everywhere.
package game

import (
	"fmt"

	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/index"
	"github.com/swath-ecs/swath/store/txn"
)

// The rules, in pixels, seconds and radians.
const (
	Width  = 640 // of the field, which wraps around
	Height = 480

	ShipRadius   = 8
	TurnRate     = 4
	Acceleration = 128
	ShieldTime   = 2 // after a crash, and at the start of a wave
	StartLives   = 3

	BulletSpeed = 384
	BulletLife  = 1
	ReloadTime  = 0.25

	LargestRock = 3
	RockSpeed   = 32  // of the largest
	WaveRadius  = 200 // of the ring on which a wave begins
)

// A Ship is the player.
type Ship struct {
	Angle          float32 // from the x axis towards the y axis
	Reload, Shield float32 // time left
}

// A Bullet is the tag of a shot in flight.
type Bullet struct{}

// A Rock is an asteroid. One of Size 1 is too small to split.
type Rock struct{ Size int32 }

// Radius returns 8, 16 or 32.
func (r Rock) Radius() float32 { return float32(int32(4) << r.Size) }

// Points returns the score for shooting r.
func (r Rock) Points() int32 { return 200 >> r.Size }

// Keys is the set of keys that are held.
type Keys uint8

// The keys.
const (
	Left Keys = 1 << iota
	Right
	Thrust
	Fire
)

// Status is what the HUD shows.
type Status struct{ Wave, Score, Lives int32 }

// Over reports whether the game has ended.
func (s Status) Over() bool { return s.Lives == 0 }

func (s Status) String() string {
	if s.Over() {
		return fmt.Sprintf("wave %d  score %5d  game over", s.Wave, s.Score)
	}
	return fmt.Sprintf("wave %d  score %5d  lives %d", s.Wave, s.Score, s.Lives)
}

// A Game holds the handles to one world's game.
type Game struct {
	motion.Components[float32]
	Ship   store.Component[Ship]
	Bullet store.Component[Bullet]
	Rock   store.Component[Rock]
	Input  store.Resource[Keys]
	Status store.Resource[Status]

	ships *store.Query
	cells *index.Index[cell] // of rocks

	transactions    *txn.Manager
	start, nextWave *txn.Transaction[struct{}]
	strike          *txn.Transaction[Hit]
}

// New registers the game with w.
func New(w *store.World) *Game {
	g := &Game{
		Components: motion.Register[float32](w),
		Ship:       store.Register[Ship](w, "asteroids.ship"),
		Bullet:     store.Register[Bullet](w, "asteroids.bullet"),
		Rock:       store.Register[Rock](w, "asteroids.rock"),
		Input:      store.RegisterResource(w, "asteroids.input", Keys(0)),
		Status:     store.RegisterResource(w, "asteroids.status", Status{}),

		transactions: txn.New(w, txn.Options{}),
	}
	g.ships = w.Query(store.With(g.Ship))
	g.cells = index.ByKey(g.Position, cellOf, index.Where(store.With(g.Rock)))
	g.start = txn.Register(g.transactions, "asteroids.start", g.startGame)
	g.nextWave = txn.Register(g.transactions, "asteroids.wave", g.startWave)
	g.strike = txn.Register(g.transactions, "asteroids.strike", g.applyHit)
	return g
}

// OnStatus calls hud after each transaction that changed the status.
func (g *Game) OnStatus(hud func(Status)) (stop func()) {
	return txn.OnResource(g.transactions, g.Status, func(_ store.View, _, now Status) { hud(now) })
}
