package render

// A vertex is a corner of a shape, with its place within the shape. On the
// canvas u and v are multiplied by [Canvas.weight], which makes them linear there.
type vertex struct {
	at   Vec3
	u, v float64
}

func (c *Canvas) weight(depth float64) float64 {
	if c.projection.perspective {
		return -depth
	}
	return 1
}

func (c *Canvas) toScreen(v vertex) vertex {
	at := c.projection.screen(v.at)
	return vertex{at, v.u * c.weight(at.Z), v.v * c.weight(at.Z)}
}

// mix takes differences of halves, which cannot overflow.
func (a vertex) mix(b vertex, t float64) vertex {
	half := scale(sub(scale(b.at, 0.5), scale(a.at, 0.5)), t)
	return vertex{add(add(a.at, half), half), a.u + (b.u-a.u)*t, a.v + (b.v-a.v)*t}
}

// A plane keeps the points whose coordinate on one axis, times sign, is at
// least limit times sign.
type plane struct {
	axis        int
	limit, sign float64
}

var nearPlane = plane{2, near, 1}

func (p plane) coordinate(v *vertex) *float64 {
	return [...]*float64{&v.at.X, &v.at.Y, &v.at.Z}[p.axis]
}

// room is half the distance by which v is inside.
func (p plane) room(v vertex) float64 { return (*p.coordinate(&v)/2 - p.limit/2) * p.sign }

// cut returns where the edge from a kept vertex to a lost one meets the plane.
func (p plane) cut(kept, lost vertex) vertex {
	// Start from the nearer end, or a far one would swamp it.
	a, b := kept, lost
	if p.room(a) > -p.room(b) {
		a, b = b, a
	}
	v := a.mix(b, p.room(a)/(p.room(a)-p.room(b)))
	*p.coordinate(&v) = p.limit // rounding may have missed by more than a canvas
	return v
}

// trim cuts a line at the plane, and reports whether any of it is left.
func (p plane) trim(a, b *vertex) bool {
	keepA, keepB := p.room(*a) >= 0, p.room(*b) >= 0
	switch {
	case keepA && !keepB:
		*b = p.cut(*a, *b)
	case keepB && !keepA:
		*a = p.cut(*b, *a)
	}
	return keepA || keepB
}

// edges returns the sides of the canvas, moved out by a margin.
func (c *Canvas) edges(margin float64) [4]plane {
	return [...]plane{
		{0, -margin, 1}, {0, float64(c.width) + margin, -1},
		{1, -margin, 1}, {1, float64(c.height) + margin, -1},
	}
}

// clipLine returns the part of a line that is within a margin of the canvas.
func (c *Canvas) clipLine(from, to Vec3, margin float64) (a, b vertex, ok bool) {
	a, b = vertex{at: c.projection.view(from)}, vertex{at: c.projection.view(to), u: 1}
	if !finite(a.at) || !finite(b.at) || c.projection.perspective && !nearPlane.trim(&a, &b) {
		return a, b, false
	}
	a, b = c.toScreen(a), c.toScreen(b)
	for _, edge := range c.edges(margin) {
		if !edge.trim(&a, &b) {
			return a, b, false
		}
	}
	return a, b, finite(a.at) && finite(b.at)
}

// A polygon has room for a triangle that five planes have each cut a corner from.
type polygon [8]vertex

func (p plane) clip(in *polygon, n int) (out polygon, m int) {
	emit := func(v vertex) {
		if m < len(out) { // rounding can make a sliver concave
			out[m] = v
			m++
		}
	}
	for i, a := range in[:n] {
		b := in[(i+1)%n]
		switch keepA, keepB := p.room(a) >= 0, p.room(b) >= 0; {
		case keepA && keepB:
			emit(a)
		case keepA:
			emit(a)
			emit(p.cut(a, b))
		case keepB:
			emit(p.cut(b, a))
		}
	}
	return out, m
}

// clipTriangle returns the n corners of the part of a triangle that is near the canvas.
func (c *Canvas) clipTriangle(p, q, r Vec3) (corners polygon, n int) {
	corners, n = polygon{{c.projection.view(p), 0, 0}, {c.projection.view(q), 1, 0}, {c.projection.view(r), 0, 1}}, 3
	if !finite(corners[0].at) || !finite(corners[1].at) || !finite(corners[2].at) {
		return corners, 0
	}
	if c.projection.perspective {
		corners, n = nearPlane.clip(&corners, n)
	}
	for i := range n {
		corners[i] = c.toScreen(corners[i])
	}
	for _, edge := range c.edges(MaxSize) {
		corners, n = edge.clip(&corners, n)
	}
	return corners, n
}
