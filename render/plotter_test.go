package render_test

import (
	"math"
	"testing"

	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/render"
	"github.com/swath-ecs/swath/store"
)

// lit counts the pixels that are not the colour of the top left corner.
func lit(c *render.Canvas) (n int) {
	img := c.Image()
	for i := range len(img.Pix) / 4 {
		if img.RGBAAt(i%img.Rect.Dx(), i/img.Rect.Dx()) != img.RGBAAt(0, 0) {
			n++
		}
	}
	return n
}

func shows(c *render.Canvas, p render.Vec3) bool {
	x, y, _ := c.Project(p)
	img := c.Image()
	got := img.RGBAAt(int(x), int(y))
	return got.A != 0 && got != img.RGBAAt(0, 0)
}

func TestPlotterDrawsNothingOfNothing(t *testing.T) {
	bare, empty, lost := store.NewWorld(), store.NewWorld(), store.NewWorld()
	motion.Register[float32](empty)
	lost.Spawn(motion.Register[float64](lost).Position.Of(at(math.NaN(), 0, 0)))
	for i, w := range []*store.World{bare, empty, lost} {
		c, p := newCanvas(20, 20), render.NewPlotter(w.View())
		p.Track()
		p.Track()
		p.Draw(c)
		if n := lit(c); n != 0 {
			t.Errorf("world %d lights %d pixels", i, n)
		}
	}
}

func TestPlotterLeavesTrailsAndOnlyWidensItsFrame(t *testing.T) {
	w := store.NewWorld()
	m := motion.Register[float64](w)
	e := w.Spawn(m.Position.Of(at(0, 0, 0)))
	c, p := newCanvas(80, 60), render.NewPlotter(w.View())
	for i := range 10_000 {
		m.Position.Set(e, at(float64(i), float64(i), 0))
		p.Track()
	}
	p.Draw(c)
	if !shows(c, at(9, 9, 0)) || !shows(c, at(5000, 5000, 0)) || !shows(c, at(9999, 9999, 0)) || shows(c, at(9000, 0, 0)) {
		t.Errorf("no diagonal trail in %s", sketch(c))
	}
	camera := c.Camera()
	w.Destroy(e)
	w.Spawn(m.Position.Of(at(9000, 0, 0)))
	p.Track()
	p.Draw(c)
	if c.Camera() != camera || shows(c, at(5000, 5000, 0)) || !shows(c, at(9000, 0, 0)) {
		t.Errorf("with a new entity the camera went from %v to %v, and shows %s", camera, c.Camera(), sketch(c))
	}
}

func TestPlotterColoursACloudBySpeedAndIgnoresStrays(t *testing.T) {
	type vec = motion.Vec3[float32]
	w := store.NewWorld()
	m := motion.Register[float32](w)
	for i := range 10_000 {
		x, y := float32(i%100), float32(i/100)
		w.Spawn(m.Position.Of(vec{X: x, Y: y}), m.Velocity.Of(vec{X: x}))
	}
	w.Spawn(m.Position.Of(vec{X: 1e30}))
	before := w.Checksum()
	c, p := newCanvas(40, 40), render.NewPlotter(w.View())
	if allocs := testing.AllocsPerRun(2, func() { p.Track(); p.Draw(c) }); allocs != 0 {
		t.Errorf("%v allocations a picture", allocs)
	}
	if n := lit(c); n < 36*36 {
		t.Errorf("the cloud covers %d pixels of 1600", n)
	}
	if slow, fast := c.Image().RGBAAt(1, 20), c.Image().RGBAAt(38, 20); slow.B <= slow.R || fast.R <= fast.B {
		t.Errorf("slow is %v and fast is %v, want blue and orange", slow, fast)
	}
	if w.Checksum() != before {
		t.Error("drawing changed the world")
	}
}
