package main

import "math"

// A plainMelt is the model on bare slices, with half lists that it builds from cells.
type plainMelt struct {
	side      float64
	x, v, f   []vec   // x and f go on with the ghosts, which are images of atoms near the faces
	owner     []int32 // of each ghost
	shift     []vec
	ends      []int32 // of each atom's part of list
	list      []int32
	cellEnds  []int32
	byCell    []int32
	cellPlace []vec
	steps     int
}

func addScaled(v, w vec, k float64) vec { return vec{X: v.X + w.X*k, Y: v.Y + w.Y*k, Z: v.Z + w.Z*k} }

func newPlainMelt(c crystal) *plainMelt {
	p := &plainMelt{side: c.side, x: append([]vec(nil), c.positions...), v: append([]vec(nil), c.velocities...)}
	p.rebuild()
	p.forces()
	return p
}

func (p *plainMelt) step() {
	for i := range p.v {
		p.v[i] = addScaled(p.v[i], p.f[i], dt/2)
		p.x[i] = addScaled(p.x[i], p.v[i], dt)
	}
	if p.steps++; p.steps%rebuildEvery == 0 {
		p.rebuild()
	}
	p.forces()
	for i := range p.v {
		p.v[i] = addScaled(p.v[i], p.f[i], dt/2)
	}
}

func (p *plainMelt) forces() {
	n, x, f := len(p.v), p.x, p.f[:len(p.x)]
	for g, i := range p.owner {
		x[n+g] = addScaled(x[i], p.shift[g], 1)
	}
	clear(f)
	start := int32(0)
	for i, end := range p.ends {
		at, sum := x[i], vec{}
		for _, j := range p.list[start:end] {
			dx, dy, dz := x[j].X-at.X, x[j].Y-at.Y, x[j].Z-at.Z
			if d2 := dx*dx + dy*dy + dz*dz; d2 <= cutoff*cutoff {
				r2 := 1 / d2
				r6 := r2 * r2 * r2
				k, other := r6*r2*(24-48*r6), &f[j]
				dx, dy, dz = dx*k, dy*k, dz*k
				sum = vec{X: sum.X + dx, Y: sum.Y + dy, Z: sum.Z + dz}
				other.X, other.Y, other.Z = other.X-dx, other.Y-dy, other.Z-dz
			}
		}
		f[i], start = addScaled(f[i], sum, 1), end
	}
	for g, i := range p.owner {
		f[i] = addScaled(f[i], f[n+g], 1)
	}
}

const reach = cutoff + skin

// addGhosts wraps the atoms into the box, and copies those near a face to the other side.
func (p *plainMelt) addGhosts() {
	wrap := func(x float64) float64 { return x - p.side*math.Floor(x/p.side) }
	images := func(x float64) []float64 {
		switch {
		case x < reach:
			return []float64{0, p.side}
		case x > p.side-reach:
			return []float64{0, -p.side}
		}
		return []float64{0}
	}
	p.x, p.owner, p.shift = p.x[:len(p.v)], p.owner[:0], p.shift[:0]
	for i := range p.v {
		at := vec{X: wrap(p.x[i].X), Y: wrap(p.x[i].Y), Z: wrap(p.x[i].Z)}
		p.x[i] = at
		for _, z := range images(at.Z) {
			for _, y := range images(at.Y) {
				for _, x := range images(at.X) {
					if shift := (vec{X: x, Y: y, Z: z}); shift != (vec{}) {
						p.x, p.owner, p.shift = append(p.x, addScaled(at, shift, 1)), append(p.owner, int32(i)), append(p.shift, shift)
					}
				}
			}
		}
	}
	p.f = append(p.f[:0], p.x...)
}

// rebuild gives each atom the neighbours that are above it, so each pair is listed once.
func (p *plainMelt) rebuild() {
	p.addGhosts()
	const size = reach / 2
	n := int(p.side/size) + 6
	cell := func(at vec) int { return (int(at.Z/size+2.5)*n+int(at.Y/size+2.5))*n + int(at.X/size+2.5) }
	p.cellEnds = append(p.cellEnds[:0], make([]int32, n*n*n+2)...)
	for _, at := range p.x {
		p.cellEnds[cell(at)+2]++
	}
	for c := range n*n*n + 1 {
		p.cellEnds[c+1] += p.cellEnds[c]
	}
	p.byCell, p.cellPlace = append(p.byCell[:0], make([]int32, len(p.x))...), append(p.cellPlace[:0], p.x...)
	for i, at := range p.x {
		next := &p.cellEnds[cell(at)+1]
		p.byCell[*next], p.cellPlace[*next] = int32(i), at
		*next++
	}
	p.list, p.ends = p.list[:0], p.ends[:0]
	for _, at := range p.x[:len(p.v)] {
		home := cell(at)
		for line := range 15 {
			c := home + (line/5*n+line%5-2)*n
			for k := p.cellEnds[c-2]; k < p.cellEnds[c+3]; k++ {
				dx, dy, dz := p.cellPlace[k].X-at.X, p.cellPlace[k].Y-at.Y, p.cellPlace[k].Z-at.Z
				if dx*dx+dy*dy+dz*dz <= reach*reach && (dz > 0 || dz == 0 && (dy > 0 || dy == 0 && dx > 0)) {
					p.list = append(p.list, p.byCell[k])
				}
			}
		}
		p.ends = append(p.ends, int32(len(p.list)))
	}
}
