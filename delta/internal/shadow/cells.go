package shadow

import (
	"bytes"

	"github.com/swath-ecs/swath/internal/wire"
)

// Cells is the copy of a lattice's field, or of a resource as a field of one cell.
type Cells struct {
	Log Log

	encoded, scratch []byte
	n                int
}

// Len returns the number of cells.
func (c *Cells) Len() int { return c.n }

// Update compares all cells, and logs those that differ. Only a single cell may vary in size.
func (c *Cells) Update(codec *wire.Codec, values wire.Values) error {
	c.n = values.Len()
	if size, fixed := codec.Size(); fixed {
		c.encoded = Resized(c.encoded, c.n*size)
		c.Log.Keys = overwriteValues(codec, c.encoded, values, 0, c.n, c.Log.Keys, &c.scratch)
		return nil
	}
	now, err := codec.Encoded(values, &c.scratch)
	if !bytes.Equal(now, c.encoded) {
		c.encoded = append(c.encoded[:0], now...)
		c.Log.Keys = append(c.Log.Keys, 0)
	}
	return err
}

// AppendValues appends the encoded value of each cell.
func (c *Cells) AppendValues(b []byte, cells []uint32) []byte {
	size := len(c.encoded) / c.n
	for _, cell := range cells {
		b = append(b, c.encoded[int(cell)*size:][:size]...)
	}
	return b
}
