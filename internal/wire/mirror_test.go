package wire_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/compare"
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/internal/wire"
)

type tree struct {
	Kids  map[int8]*tree
	Names []string
	When  time.Time
	Pair  [2]struct {
		on bool
		Of core.Entity
	}
}

// FuzzMirror takes a description and one value. What it decodes twice must be equal, and printable.
func FuzzMirror(f *testing.F) {
	shape, err := wire.ShapeOf(reflect.TypeFor[tree]())
	check.OK(f, err)
	zero, _ := shape.Size()
	f.Add(shape.Append(nil, false), make([]byte, zero))
	f.Add(shape.Append(nil, true), append([]byte{2, 0, 7, 1, 0}, make([]byte, 2*zero-1)...))
	f.Fuzz(func(t *testing.T, description, value []byte) {
		shape := wire.NewReader(description).Shape()
		if shape == nil || shape.Check(value, 1) != nil {
			return
		}
		values, err := shape.Mirror().Decode([]core.Opaque{value, value})
		if err != nil {
			check.Error(t, err, "none of Go's")
			return
		}
		a, b := gotype.VariableOf(values.Index(0)), gotype.VariableOf(values.Index(1))
		new(compare.Comparer).Each(a, b, func(site compare.Site) bool {
			t.Errorf("%s differs from itself at %q", compare.Show(a), site.Path())
			return false
		})
		check.Equal(t, "it prints as nothing", compare.Brief(a) == "", false)
	})
}
