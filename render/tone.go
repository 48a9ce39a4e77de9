package render

import (
	"image/color"
	"math"
)

// A tone maps the weight of a pixel's pile to its brightness, as
// log(1 + weight·gain) / log(1 + contrast).
type tone struct{ gain float64 }

// contrast is how far below full density the curve turns from linear to logarithmic.
const contrast = 40

// tone exposes the picture so that one piled pixel in 200 is at full density.
func (c *Canvas) tone() tone {
	if !c.piled {
		return tone{}
	}
	if c.FullDensity > 0 {
		return tone{contrast / float64(c.FullDensity)}
	}
	// The top bits of a float are its logarithm, here in 16 steps to the octave.
	const shift = 19
	var histogram [1 << (31 - shift)]int32
	var piled int32
	for i := range c.pixels {
		if weight := c.pixels[i].pile.A; weight > 0 {
			histogram[math.Float32bits(weight)>>shift]++
			piled++
		}
	}
	bin := len(histogram) - 1
	for above := histogram[bin]; bin > 0 && above <= piled/200; above += histogram[bin] {
		bin--
	}
	// A sparse picture keeps its colours instead of burning out.
	return tone{contrast / float64(max(math.Float32frombits(uint32(bin)<<shift), 2))}
}

func (t tone) apply(p *pixel) color.RGBA {
	weight := p.pile.A
	if weight <= 0 {
		return p.color
	}
	level := float32(math.Log1p(float64(weight)*t.gain) / math.Log1p(contrast))
	mean := Color{p.pile.R / weight, p.pile.G / weight, p.pile.B / weight, 1}
	// The densest parts go towards white, which leaves them room to differ.
	glare := unit((level - 0.7) * 1.5)
	hot := mean.Mix(Color{1, 1, 1, 1}, glare*glare*2.5/(1+1.5*glare*glare))
	return colorOf(p.color).Mix(hot, unit(level*1.15)).clamped().bytes()
}

// flatten turns the piles into plain colour, for shaders to see.
func (c *Canvas) flatten() {
	if !c.piled {
		return
	}
	t := c.tone()
	for i := range c.pixels {
		p := &c.pixels[i]
		p.color, p.pile, p.pileDepth = t.apply(p), Color{}, float32(math.Inf(1))
	}
	c.piled = false
}
