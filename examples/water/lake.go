package water

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
)

const maxSide = 1024

// A lake is a cooked map: a depth for each cell, zero on land.
type lake struct {
	width, lines int
	depths       []uint8
}

func cook(shore string) (*lake, error) {
	lines := strings.Fields(shore)
	if len(lines) == 0 || len(lines) > maxSide || len(lines[0]) > maxSide {
		return nil, fmt.Errorf("water: a map must have 1 to %d cells each way", maxSide)
	}
	l := &lake{width: len(lines[0]), lines: len(lines)}
	for z, line := range lines {
		if len(line) != l.width || strings.Trim(line, "~.") != "" {
			return nil, fmt.Errorf("water: row %d of the map is not %d cells of '~' or '.'", z+1, l.width)
		}
		for _, cell := range line {
			l.depths = append(l.depths, map[rune]uint8{'~': math.MaxUint8}[cell])
		}
	}
	// The distance to land comes from one sweep in each direction.
	deepen := func(i, step int) {
		x, z := i%l.width, i/l.width
		l.depths[i] = uint8(min(int(l.depths[i]), l.depth(x-step, z)+1, l.depth(x, z-step)+1))
	}
	for i := range l.depths {
		deepen(i, 1)
	}
	for i := range slices.Backward(l.depths) {
		deepen(i, -1)
	}
	return l, nil
}

func (l *lake) depth(x, z int) int {
	if x < 0 || x >= l.width || z < 0 || z >= l.lines {
		return 0
	}
	return int(l.depths[z*l.width+x])
}

func (l *lake) depthAt(x, z float64) int {
	if x >= 0 && x < maxSide && z >= 0 && z < maxSide {
		return l.depth(int(x), int(z))
	}
	return 0
}

func (l *lake) save() ([]byte, error) {
	data := binary.LittleEndian.AppendUint16(nil, uint16(l.width))
	data = binary.LittleEndian.AppendUint16(data, uint16(l.lines))
	return append(data, l.depths...), nil
}

func (l *lake) load(version uint32, data []byte) (apply func(), err error) {
	if version == 0 {
		return nil, nil // saved without the plugin, so the present lake stays
	}
	if len(data) < 4 {
		return nil, fmt.Errorf("water: the lake is cut short at %d bytes", len(data))
	}
	saved := lake{int(binary.LittleEndian.Uint16(data)), int(binary.LittleEndian.Uint16(data[2:])), slices.Clone(data[4:])}
	if saved.width > maxSide || saved.lines > maxSide || len(saved.depths) != saved.width*saved.lines {
		return nil, fmt.Errorf("water: a lake of %d by %d has %d depths", saved.width, saved.lines, len(saved.depths))
	}
	return func() { *l = saved }, nil
}
