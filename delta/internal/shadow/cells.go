package shadow

import (
	"bytes"

	"github.com/swath-ecs/swath/internal/wire"
)

// Cells is the copy of a lattice's field, or of a resource as a field of one cell.
type Cells struct {
	Log Log

	encoded []byte
	n       int
	scratch scratch
}

// Len returns the number of cells.
func (c *Cells) Len() int { return c.n }

// Update compares all cells, and logs those that differ. Only a single cell may vary in size.
func (c *Cells) Update(codec *wire.Codec, values wire.Values) error {
	c.n = values.Len()
	if size, fixed := codec.Size(); fixed {
		c.encoded = Resized(c.encoded, c.n*size)
		overwrite(codec, c.encoded, values, 0, c.n, &c.scratch, c.logDiffering)
		return nil
	}
	now, err := codec.Encoded(values, &c.scratch.encoded)
	if !bytes.Equal(now, c.encoded) {
		c.encoded = append(c.encoded[:0], now...)
		c.Log.Keys = append(c.Log.Keys, 0)
	}
	return err
}

func (c *Cells) logDiffering(differences []difference) {
	c.Log.Keys = appendIndexes(c.Log.Keys, differences)
}

// All returns the encoded values of all cells.
func (c *Cells) All() []byte { return c.encoded }

// AppendValues appends the encoded values of some runs of cells.
func (c *Cells) AppendValues(b []byte, runs []Run) []byte {
	return AppendValues(b, c.encoded, len(c.encoded)/c.n, runs)
}
