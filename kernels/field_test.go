package kernels_test

import (
	"slices"
	"testing"

	"github.com/swath-ecs/swath/kernels"
)

type Body struct {
	Flags    uint8
	Velocity struct{ X, Y, Z float32 }
}

type Extra struct{ Far float32 }

type agent struct {
	Name   string
	Health float32
	Body
	Heading [2]float32
	Colour  [2][2]float32
	Wealth  float64
	Padded  struct {
		X float32
		_ struct{}
	}
	*Extra
	hidden float32
}

func TestFieldMovesOnlyItsOwnLanes(t *testing.T) {
	for name, set := range map[string]func(a *agent, v []float32){
		"Health":          func(a *agent, v []float32) { a.Health = v[0] },
		"Heading":         func(a *agent, v []float32) { a.Heading = [2]float32(v) },
		"Velocity":        func(a *agent, v []float32) { a.Velocity.X, a.Velocity.Y, a.Velocity.Z = v[0], v[1], v[2] },
		"Body.Velocity.Y": func(a *agent, v []float32) { a.Velocity.Y = v[0] },
		"Colour":          func(a *agent, v []float32) { a.Colour = [2][2]float32{{v[0], v[1]}, {v[2], v[3]}} },
	} {
		field := kernels.FieldOf[agent, float32](name)
		for n := range 4 {
			got := slices.Repeat([]agent{{Name: "a", Health: 9, Wealth: 9, Extra: new(Extra), hidden: 9}}, n)
			want := slices.Clone(got)
			lanes, back := ordinary[float32](n*field.Dim()), make([]float32, n*field.Dim())
			for i := range want {
				set(&want[i], lanes[i*field.Dim():])
			}
			allocs := testing.AllocsPerRun(1, func() {
				field.Scatter(got, lanes)
				field.Gather(back, got)
			})
			if !slices.Equal(got, want) || !slices.Equal(back, lanes) || allocs != 0 {
				t.Errorf("%s: scattered %v to %v and gathered %v, with %v allocations", name, lanes, got, back, allocs)
			}
		}
	}
}

func TestFieldOfFloat64(t *testing.T) {
	var lanes [2]float64
	kernels.FieldOf[agent, float64]("Wealth").Gather(lanes[:], []agent{{Wealth: 1}, {Wealth: 2}})
	if lanes != [2]float64{1, 2} {
		t.Errorf("gathered %v", lanes)
	}
}
