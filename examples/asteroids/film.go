package main

import (
	"math"
	"strconv"
	"time"

	"github.com/swath-ecs/swath/examples/asteroids/game"
	"github.com/swath-ecs/swath/render"
	"github.com/swath-ecs/swath/store"
)

// A film is the game's first seconds, drawn between frames.
type film struct {
	render.Animation
	canvas *render.Canvas
	frames int // of the game
}

const (
	filmEvery    = 3 // frames of the game to a picture
	filmPictures = 160
)

var (
	space       = render.RGB(0x0b0e17)
	rockStyle   = render.Style{Color: render.RGB(0xb4c0dc), Width: 1.5}
	shipStyle   = render.Style{Color: render.RGB(0x6fe3d8), Width: 1.5}
	shieldStyle = render.Style{Color: shipStyle.Color.WithAlpha(0.2), Blend: render.Alpha}
	fireStyle   = render.Style{Color: render.RGB(0xffc04a), Width: 1.5}
)

func newFilm() (*film, error) {
	c, err := render.NewCanvas(game.Width*3/4, game.Height*3/4)
	if err != nil {
		return nil, err
	}
	// From this side, y goes down the picture.
	middle := render.Vec3{X: game.Width / 2, Y: game.Height / 2}
	c.SetCamera(render.Camera{Eye: render.Vec3{X: middle.X, Y: middle.Y, Z: -1}, Target: middle, Up: render.Vec3{Y: -1}, Height: game.Height})
	return &film{Animation: render.Animation{Delay: filmEvery * time.Second / 60, Colors: 12}, canvas: c}, nil
}

// shoot is called after each frame.
func (f *film) shoot(v store.View, g *game.Game) error {
	if f.frames++; f.frames%filmEvery != 0 || f.Len() == filmPictures {
		return nil
	}
	f.canvas.Clear(space)
	for e := range v.Query(store.With(g.Position)).Entities() {
		p, _ := g.Position.Get(e)
		// What overhangs one edge of the field shows at the other.
		for tile := range 9 {
			f.entity(g, e, render.Vec3{X: float64(p.X) + float64(tile%3-1)*game.Width, Y: float64(p.Y) + float64(tile/3-1)*game.Height})
		}
	}
	status := g.Status.Get()
	f.number(render.Vec3{X: 18, Y: 18}, int(status.Score))
	for life := range status.Lives {
		f.ship(render.Vec3{X: game.Width - 24 - 22*float64(life), Y: 30}, -math.Pi/2)
	}
	return f.Add(f.canvas)
}

func polar(center render.Vec3, angle, radius float64) render.Vec3 {
	return render.Vec3{X: center.X + radius*math.Cos(angle), Y: center.Y + radius*math.Sin(angle)}
}

func (f *film) outline(style render.Style, corners ...render.Vec3) {
	for i, corner := range corners {
		f.canvas.Line(corner, corners[(i+1)%len(corners)], style)
	}
}

func (f *film) entity(g *game.Game, e store.Entity, at render.Vec3) {
	if rock, ok := g.Rock.Get(e); ok {
		var corners [9]render.Vec3
		own := float64(e.Index()) // gives each rock its shape and spin
		for i := range corners {
			angle := 2*math.Pi*float64(i)/float64(len(corners)) + math.Cos(own)*float64(f.frames)/90
			corners[i] = polar(at, angle, float64(rock.Radius())*(1+0.2*math.Sin(float64(i*i)+7*own)))
		}
		f.outline(rockStyle, corners[:]...)
	} else if ship, ok := g.Ship.Get(e); ok {
		if ship.Shield > 0 {
			f.canvas.Disc(at, 2.4*game.ShipRadius, shieldStyle)
		}
		f.ship(at, float64(ship.Angle))
	} else if g.Bullet.Has(e) {
		f.canvas.Disc(at, 2.5, fireStyle)
	}
}

func (f *film) ship(at render.Vec3, angle float64) {
	const r = 1.5 * game.ShipRadius
	f.outline(shipStyle, polar(at, angle, r), polar(at, angle+2.5, r), polar(at, angle, -r/3), polar(at, angle-2.5, r))
}

// number writes n with strokes between the points of a grid: 01 above 23 above 45.
func (f *film) number(at render.Vec3, n int) {
	strokes := [...]string{"01540", "15", "013245", "0132354", "02315", "102354", "104532", "015", "0154023", "4510231"}
	for i, digit := range strconv.Itoa(max(n, 0)) {
		point := func(c byte) render.Vec3 {
			return render.Vec3{X: at.X + float64(20*i) + 12*float64((c-'0')%2), Y: at.Y + 12*float64((c-'0')/2)}
		}
		path := strokes[digit-'0']
		for j := range len(path) - 1 {
			f.canvas.Line(point(path[j]), point(path[j+1]), fireStyle)
		}
	}
}
