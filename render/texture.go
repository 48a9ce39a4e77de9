package render

// A Texture is a grid of colours that passes and shaders share. Make one with
// [NewTexture].
type Texture struct {
	width, height int
	texels        []Color
}

// NewTexture returns a transparent texture, of at most [MaxSize] each way.
func NewTexture(width, height int) (*Texture, error) {
	if err := checkSize("texture", width, height); err != nil {
		return nil, err
	}
	return &Texture{width, height, make([]Color, width*height)}, nil
}

// Size returns the width and height in texels.
func (t *Texture) Size() (width, height int) { return t.width, t.height }

// At returns a texel or, outside the texture, the nearest one.
func (t *Texture) At(x, y int) Color {
	return t.texels[min(max(y, 0), t.height-1)*t.width+min(max(x, 0), t.width-1)]
}

// Set changes a texel. Outside the texture it does nothing.
func (t *Texture) Set(x, y int, c Color) {
	if x >= 0 && y >= 0 && x < t.width && y < t.height {
		t.texels[y*t.width+x] = c
	}
}

// Sample interpolates between the texels around a place, given from 0 to 1
// across and down.
func (t *Texture) Sample(u, v float32) Color {
	// One texel is added so that conversion rounds down.
	fx, fy := unit(u)*float32(t.width)+0.5, unit(v)*float32(t.height)+0.5
	x, y := int(fx), int(fy)
	fx, fy = fx-float32(x), fy-float32(y)
	return t.At(x-1, y-1).Mix(t.At(x, y-1), fx).Mix(t.At(x-1, y).Mix(t.At(x, y), fx), fy)
}
