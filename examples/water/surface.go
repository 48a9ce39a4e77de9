package water

import (
	"github.com/swath-ecs/swath/render"
	"github.com/swath-ecs/swath/spatial"
)

func (l *lake) draw(f *render.Frame) error {
	shallow, deep := render.RGB(0x6fd3e8), render.RGB(0x0b3d91)
	for i, depth := range l.depths {
		if depth == 0 {
			continue
		}
		x, z := float64(i%l.width), float64(i/l.width)
		style := render.Style{Color: shallow.Mix(deep, min(float32(depth)/4, 1)).WithAlpha(0.8), Blend: render.Alpha}
		near, far := render.Vec3{X: x, Z: z}, render.Vec3{X: x + 1, Z: z + 1}
		f.Triangle(near, render.Vec3{X: x + 1, Z: z}, far, style)
		f.Triangle(near, far, render.Vec3{X: x, Z: z + 1}, style)
	}
	return nil
}

// surfaceID is the object id of the lake's surface.
const surfaceID = 1

func (l *lake) objects(dst []spatial.Object) []spatial.Object {
	bounds := spatial.Box[float64]{Max: render.Vec3{X: float64(l.width), Z: float64(l.lines)}}
	return append(dst, spatial.Object{ID: surfaceID, Bounds: bounds})
}

// raycast hits water only, where the bounds would also hit the shore.
func (l *lake) raycast(dst []spatial.Hit, ray spatial.Ray) []spatial.Hit {
	o, d := ray.Origin, ray.Direction
	// A level ray makes t infinite or NaN, and such a place has no depth.
	if t := -o.Y / d.Y; t >= 0 && l.depthAt(o.X+float64(t*d.X), o.Z+float64(t*d.Z)) > 0 {
		dst = append(dst, spatial.Hit{Distance: t, Object: surfaceID})
	}
	return dst
}
