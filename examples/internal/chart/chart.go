// Package chart draws the examples' line charts as SVG.
package chart

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"strconv"
)

// A Chart plots counts against time, or another quantity.
type Chart struct {
	Title, XLabel, YLabel string
	XStep                 float64   // from one count to the next
	X                     []float64 // or else where each count is, from zero up
	Lines                 []Line
}

// A Line is a named series of counts, none negative, of which the first is at zero.
type Line struct {
	Name, Color string
	Counts      []int
}

// Colors that readers who are colour-blind can tell apart.
const (
	Blue  = "#0072b2"
	Red   = "#d55e00"
	Green = "#009e73"
)

const (
	width, height            = 760, 400
	left, right, top, bottom = 90, 730, 60, 345 // of the plot
)

// SVG returns the picture.
func (c Chart) SVG() []byte {
	var last float64
	var most int
	for _, line := range c.Lines {
		for i, n := range line.Counts {
			last, most = max(last, c.x(i)), max(most, n)
		}
	}
	x, y := newAxis(last, 10, left, right), newAxis(float64(most), 6, bottom, top)

	var b bytes.Buffer
	text := func(x, y float64, attributes, s string) {
		fmt.Fprintf(&b, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes, html.EscapeString(s))
	}
	stroke := func(color string, thickness int, path string) {
		fmt.Fprintf(&b, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"%d\" stroke-linejoin=\"round\" d=\"%s\"/>\n",
			html.EscapeString(color), thickness, path)
	}
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="sans-serif" font-size="13" fill="#333">`+"\n"+`<rect width="100%%" height="100%%" fill="#fff"/>`+"\n", width, height)
	text(left, 24, `font-size="16" font-weight="bold"`, c.Title)
	text((left+right)/2, height-12, `text-anchor="middle"`, c.XLabel)
	text(-(top+bottom)/2.0, 20, `text-anchor="middle" transform="rotate(-90)"`, c.YLabel)
	for v := 0.0; v <= y.end; v += y.tick {
		stroke("#e4e4e4", 1, fmt.Sprintf("M%d %.1fH%d", left, y.at(v), right))
		text(left-8, y.at(v)+4, `text-anchor="end"`, label(v))
	}
	for v := 0.0; v <= x.end; v += x.tick {
		stroke("#666", 1, fmt.Sprintf("M%.1f %dv5", x.at(v), bottom))
		text(x.at(v), bottom+20, `text-anchor="middle"`, label(v))
	}
	stroke("#666", 1, fmt.Sprintf("M%d %dV%dH%d", left, top, bottom, right))
	for k, line := range c.Lines {
		key := left + 140*k
		stroke(line.Color, 3, fmt.Sprintf("M%d 42h20", key))
		text(float64(key+26), 46, `text-anchor="start"`, line.Name)
		var path []byte
		for i, n := range line.Counts {
			path = fmt.Appendf(path, "%c%.1f %.1f", "ML"[min(i, 1)], x.at(c.x(i)), y.at(float64(n)))
		}
		stroke(line.Color, 2, string(path))
	}
	b.WriteString("</svg>\n")
	return b.Bytes()
}

func (c Chart) x(i int) float64 {
	if c.X != nil {
		return c.X[i]
	}
	return float64(i) * c.XStep
}

// An axis runs from zero to end, and in the picture from one coordinate to another.
type axis struct{ tick, end, from, to float64 }

// newAxis returns an axis that reaches most in at most so many whole, round ticks.
func newAxis(most, ticks, from, to float64) axis {
	tick := 1.0
	for i := 0; tick*ticks < most; i++ {
		tick *= [...]float64{2, 2.5, 2}[i%3]
	}
	return axis{tick, max(math.Ceil(most/tick), 1) * tick, from, to}
}

func (a axis) at(v float64) float64 { return a.from + float64((a.to-a.from)*(v/a.end)) }

// label writes a whole number with commas between thousands.
func label(v float64) string {
	s := strconv.FormatFloat(v, 'f', 0, 64)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}
