package game

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/swath-ecs/swath/conformance"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestMain(m *testing.M) { check.MainSeeded(m, 50) }

type example = conformance.Case[state, frame]

func TestConformance(t *testing.T) {
	conformance.Test(t, conformance.Suite[state, frame]{
		Build: func(w *store.World) []scheduler.System { return New(w).Systems() },
		Args: func(w *store.World, a frame) float64 {
			store.RegisterResource(w, "asteroids.input", Keys(0)).Set(a.Keys)
			return float64(a.Dt)
		},
		Events:   []conformance.Event[state]{conformance.EventIn(Hits, func(s *state) *[]Hit { return &s.Hits })},
		Specs:    specs,
		Cases:    append(frames(), geometries()...),
		Generate: crowd,
		NoAllocs: []string{"control", "fire", "advance", "age", "wrap", "collide"},
	})
}

func at(x, y float32) Vec { return Vec{X: x, Y: y} }

var (
	playing = Status{Wave: 1, Lives: 3}
	// bystander keeps the next wave from coming.
	bystander = rock{ID: 9, P: at(500, 400), Rock: Rock{1}}
)

func frames() []example {
	return []example{{
		Name: "a bullet is fired, advanced and aged in one frame", Args: frame{Fire, 0.125},
		Before: state{Status: playing, Rocks: []rock{bystander}, Ships: []ship{{ID: 1, P: at(100, 100)}}},
		After: &state{
			Status: playing, Rocks: []rock{bystander}, Ships: []ship{{P: at(100, 100), Ship: Ship{Reload: 0.25}}},
			Bullets: []bullet{{P: at(156, 100), V: at(384, 0), Life: 0.875}},
		},
	}, {
		Name: "thrust carries a reloading ship over the edge", Args: frame{Thrust | Fire | Left | Right, 0.125},
		Before: state{Status: playing, Rocks: []rock{bystander}, Ships: []ship{{ID: 1, P: at(639, 100), Ship: Ship{Reload: 0.25}}}},
		After:  &state{Status: playing, Rocks: []rock{bystander}, Ships: []ship{{P: at(1, 100), V: at(16, 0), Ship: Ship{Reload: 0.125}}}},
	}, {
		Name: "a bullet expires as it arrives", Args: frame{Dt: 0.125},
		Before: state{Status: playing, Rocks: []rock{bystander}, Bullets: []bullet{{ID: 1, P: at(490, 400), V: at(80, 0), Life: 0.125}}},
		After:  &state{Status: playing, Rocks: []rock{bystander}},
	}, {
		Name: "two bullets split one rock once",
		Before: state{
			Status: playing, Rocks: []rock{{ID: 1, P: at(100, 100), V: at(3, 1), Rock: Rock{3}}},
			Bullets: []bullet{{ID: 2, P: at(90, 100), Life: 1}, {ID: 3, P: at(110, 100), Life: 1}},
		},
		After: &state{Status: Status{1, 25, 3}, Rocks: []rock{
			{P: at(100, 100), V: at(2, 4), Rock: Rock{2}}, {P: at(100, 100), V: at(4, -2), Rock: Rock{2}},
		}},
	}, {
		Name: "one bullet takes two rocks in one place",
		Before: state{
			Status: playing, Bullets: []bullet{{ID: 3, P: at(100, 100), Life: 1}},
			Rocks: []rock{bystander, {ID: 1, P: at(100, 100), Rock: Rock{1}}, {ID: 2, P: at(100, 100), Rock: Rock{1}}},
		},
		After: &state{Status: Status{1, 200, 3}, Rocks: []rock{bystander}},
	}, {
		Name: "two rocks cost one life",
		Before: state{
			Status: playing, Ships: []ship{{ID: 3, P: at(100, 100)}},
			Rocks: []rock{bystander, {ID: 1, P: at(90, 100), Rock: Rock{1}}, {ID: 2, P: at(110, 100), Rock: Rock{1}}},
		},
		After: &state{Status: Status{1, 200, 2}, Rocks: []rock{bystander}, Ships: []ship{newShip}},
	}, {
		Name:   "no wave follows a last life lost on the last rock",
		Before: state{Status: Status{1, 0, 1}, Rocks: []rock{bystander}, Ships: []ship{{ID: 1, P: bystander.P}}},
		After:  &state{Status: Status{1, 100, 0}},
	}, {
		Name:   "the last rock brings a wave",
		Before: state{Status: playing, Rocks: []rock{bystander}, Ships: []ship{{ID: 1}}, Bullets: []bullet{{ID: 2, P: bystander.P, Life: 1}}},
	}, {
		Name: "game over", NoOp: true, Args: frame{Fire | Thrust | Left, 0.125},
		Before: state{
			Ships: []ship{{ID: 1, P: at(-5, 100), V: at(1, 1)}}, Rocks: []rock{bystander},
			Bullets: []bullet{{ID: 2, P: bystander.P, Life: 0.1}}, Hits: []Hit{{9, 2}},
		},
	}, {
		Name: "at rest", NoOp: true, Args: frame{Dt: 0.125},
		Before: state{Status: playing, Rocks: []rock{bystander}, Ships: []ship{{ID: 1, P: at(100, 100)}}},
	}}
}

// geometries puts one rock against one bullet or ship.
func geometries() (cases []example) {
	for _, g := range []struct {
		name     string
		size     int32
		rock, by Vec
		ship     *Ship
		hit      bool
	}{
		{"dead centre", 1, at(100, 100), at(100, 100), nil, true},
		{"tangent", 2, at(100, 100), at(116, 100), nil, false},
		{"a hair inside", 2, at(100, 100), at(115.99999, 100), nil, true},
		{"in the corner of the bounding box", 3, at(100, 100), at(123, 123), nil, false},
		{"over a cell's side", 1, at(39.5, 100), at(40, 100), nil, true},
		{"over a cell's corner", 1, at(80, 80), at(79, 79), nil, true},
		{"over the field's side", 1, at(639, 100), at(0, 100), nil, true},
		{"over the field's top", 1, at(100, 1), at(100, 479), nil, true},
		{"over the field's corner", 3, at(630, 470), at(10, 10), nil, true},
		{"tangent over the field's side", 1, at(636, 100), at(4, 100), nil, false},
		{"half a field apart", 3, at(0, 0), at(320, 240), nil, false},
		{"the longest reach", 3, at(39.75, 100), at(79.5, 100), &Ship{}, true},
		{"tangent to the ship on a diagonal", 3, at(100, 100), at(124, 132), &Ship{}, false},
		{"shielded", 3, at(100, 100), at(100, 100), &Ship{Shield: 1}, false},
	} {
		before := state{Status: playing, Rocks: []rock{{ID: 1, P: g.rock, Rock: Rock{g.size}}}}
		if g.ship != nil {
			before.Ships = []ship{{ID: 2, P: g.by, Ship: *g.ship}}
		} else {
			before.Bullets = []bullet{{ID: 2, P: g.by, Life: 1}}
		}
		after := before
		if g.hit {
			after.Hits = []Hit{{Rock: 1, By: 2}}
		}
		cases = append(cases, example{Name: g.name, System: "collide", Before: before, After: &after})
	}
	return cases
}

// crowd draws states around a corner of the field, where things often touch.
func crowd(t *rapid.T) example {
	number := func(lo, hi int) int { return rapid.IntRange(lo, hi).Draw(t, "n") }
	quarters := func(lo, hi int) float32 { return float32(number(4*lo, 4*hi)) / 4 }
	place := func() Vec {
		return at(float32((number(-200, 200)+4*Width)%(4*Width))/4, float32((number(-200, 200)+4*Height)%(4*Height))/4)
	}
	speed := func() Vec { return at(quarters(-99, 99), quarters(-99, 99)) }
	s := state{Status: Status{Wave: int32(number(1, 5)), Lives: int32(number(1, 3))}}
	s.Ships = []ship{{ID: 1, P: place(), V: speed(), Ship: Ship{quarters(-3, 3), quarters(0, 1), quarters(0, 1)}}}
	for i := range number(0, 4) {
		s.Rocks = append(s.Rocks, rock{store.Entity(10 + i), place(), speed(), Rock{int32(number(1, 3))}})
	}
	for i := range number(0, 3) {
		s.Bullets = append(s.Bullets, bullet{ID: store.Entity(20 + i), P: place(), V: speed(), Life: quarters(0, 1)})
	}
	return example{Before: s, Args: frame{Keys(number(0, 15)), rapid.SampledFrom([]float32{Dt, 0.125}).Draw(t, "dt")}}
}
