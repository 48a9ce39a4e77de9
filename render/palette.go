package render

import (
	"cmp"
	"image"
	"image/color"
	"slices"
)

// A quantizer chooses a picture's palette. It counts colours in cells of six
// bits a channel, and splits the group of cells with the greatest error until
// there are enough groups.
type quantizer struct {
	place []int32 // by key: one more than the cell's index, and later its group
	cells []cell
}

type cell struct {
	key   int
	count float64
	sum   [3]float64
}

func keyOf(rgb []uint8) int { return int(rgb[0]>>2)<<12 | int(rgb[1]>>2)<<6 | int(rgb[2]>>2) }

// A group is the cells that share a colour of the palette.
type group struct {
	cells []cell
	mean  [3]float64
	axis  int     // the channel with the greatest error
	error float64 // squared, in that channel
}

func groupOf(cells []cell) group {
	g := group{cells: cells}
	for axis := range g.mean {
		var count, sum, squared float64
		for _, c := range cells {
			count, sum = count+c.count, sum+c.sum[axis]
		}
		g.mean[axis] = sum / count
		for _, c := range cells {
			d := c.sum[axis]/c.count - g.mean[axis]
			squared += c.count * d * d
		}
		if squared > g.error {
			g.axis, g.error = axis, squared
		}
	}
	return g
}

// split parts a group of several cells at its mean.
func (g group) split() (low, high group) {
	n := 0
	for i, c := range g.cells {
		if c.sum[g.axis]/c.count < g.mean[g.axis] {
			g.cells[n], g.cells[i] = c, g.cells[n]
			n++
		}
	}
	n = min(max(n, 1), len(g.cells)-1)
	return groupOf(g.cells[:n]), groupOf(g.cells[n:])
}

func (q *quantizer) count(src *image.RGBA) {
	if q.place == nil {
		q.place = make([]int32, 1<<18)
	}
	for _, c := range q.cells {
		q.place[c.key] = 0
	}
	q.cells = q.cells[:0]
	for rgb := range slices.Chunk(src.Pix, 4) {
		key := keyOf(rgb)
		if q.place[key] == 0 {
			q.cells = append(q.cells, cell{key: key})
			q.place[key] = int32(len(q.cells))
		}
		c := &q.cells[q.place[key]-1]
		c.count++
		for axis := range c.sum {
			c.sum[axis] += float64(rgb[axis])
		}
	}
}

// reduce gives dst the picture in src, in at most that many colours.
func (q *quantizer) reduce(dst *image.Paletted, src *image.RGBA, colors int) {
	q.count(src)
	groups := []group{groupOf(q.cells)}
	for len(groups) < colors {
		slices.SortFunc(groups, func(a, b group) int { return cmp.Compare(b.error, a.error) })
		if groups[0].error == 0 {
			break
		}
		low, high := groups[0].split()
		groups[0] = low
		groups = append(groups, high)
	}
	for i, g := range groups {
		dst.Palette = append(dst.Palette, color.RGBA{uint8(g.mean[0] + 0.5), uint8(g.mean[1] + 0.5), uint8(g.mean[2] + 0.5), 255})
		for _, c := range g.cells {
			q.place[c.key] = int32(i)
		}
	}
	for i := range dst.Pix {
		dst.Pix[i] = uint8(q.place[keyOf(src.Pix[4*i:])])
	}
}
