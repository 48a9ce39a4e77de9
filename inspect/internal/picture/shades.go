package picture

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/swath-ecs/swath/store"
)

// shades hold the parts of a measure for many values, so that roots and angles
// can be computed when the world has gone on.
type shades struct {
	measure Measure
	parts   [3][]float64
}

func (s *shades) reset(m Measure) {
	s.measure = m
	for i := range s.parts {
		s.parts[i] = s.parts[i][:0]
	}
}

// extend returns room for n more of one part.
func (s *shades) extend(part, n int) []float64 {
	old := len(s.parts[part])
	s.parts[part] = slices.Grow(s.parts[part], n)[:old+n]
	return s.parts[part][old:]
}

func (s *shades) add(values array, rows []int32) {
	for i, part := range s.measure.parts {
		values.gather(s.extend(i, len(rows)), part, rows)
	}
}

// addRows adds some rows of a component. Where that is absent, a tag measures 0 and anything else NaN.
func (s *shades) addRows(t *store.Type, rows store.Rows, which []int32) {
	has, tag := rows.Has(t), len(s.measure.parts) == 0
	if has && !tag {
		column := t.Read(rows)
		s.add(arrayAt(column.At(0), column.Len()), which)
		return
	}
	value := math.NaN()
	if has {
		value = 1
	} else if tag {
		value = 0
	}
	for part := range max(len(s.measure.parts), 1) {
		room := s.extend(part, len(which))
		for i := range room {
			room[i] = value
		}
	}
}

func (s *shades) appendTo(b []byte) []byte {
	for i, x := range s.parts[0] {
		var y, z float64
		if len(s.parts[1]) > 0 {
			y = s.parts[1][i]
		}
		if len(s.parts[2]) > 0 {
			z = s.parts[2][i]
		}
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(float32(s.measure.combine(x, y, z))))
	}
	return b
}
