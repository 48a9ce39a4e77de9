package contest

import (
	"math"

	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

const diffusivity = 0.2

//swath:kernel
func diffuse(t *float32, near *lattice.Near[float32]) {
	*t += diffusivity * (near.At(-1, 0) + near.At(1, 0) + near.At(0, -1) + near.At(0, 1) - 4**t)
}

func digestHeat(d Digest, temperatures []float32) Digest {
	for _, t := range temperatures {
		d = Digest{d[0] + 1, d[1] + float64(t), d[2] + float64(t)*float64(t)}
	}
	return d
}

// heatContenders spread heat over a square plate whose surroundings stay at zero.
func heatContenders() []Contender {
	compiled := func(f *lattice.Field[float32]) scheduler.System { return diffuseSystem(f, f) }
	plain := func(f *lattice.Field[float32]) scheduler.System { return lattice.Stencil("diffuse", f, 1, diffuse) }
	return []Contender{
		{"swath", heatField(oneWorker, compiled)},
		{"swath2", heatField(twoWorkers, compiled)},
		{"steps", heatField(oneWorker, plain)},
		{"twin", scalar(heatField(oneWorker, compiled))},
		{"go", heatLoop},
	}
}

func heatField(options scheduler.Options, system func(*lattice.Field[float32]) scheduler.System) func(int) Trial {
	return func(n int) Trial {
		w, side := store.NewWorld(), int(math.Sqrt(float64(n)))
		plate, err := lattice.Register(w, "bench.heat", lattice.Shape{Width: side, Height: side}, float32(0))
		if err != nil {
			panic(err)
		}
		cells := plate.Write()
		for i := range cells {
			cells[i] = uniform(i, 0, 0, 100)
		}
		return scheduled(w, options, func() Digest { return digestHeat(Digest{}, plate.Read()) }, system(plate))
	}
}

func heatLoop(n int) Trial {
	side := int(math.Sqrt(float64(n)))
	stride := side + 2
	now, next := make([]float32, stride*stride), make([]float32, stride*stride)
	line := func(plate []float32, x, y int) []float32 { return plate[(y+1)*stride+x+1:][:side] }
	for i := range side * side {
		line(now, 0, i/side)[i%side] = uniform(i, 0, 0, 100)
	}
	frame := func() {
		for y := range side {
			left, right, up, down, out := line(now, -1, y), line(now, 1, y), line(now, 0, y-1), line(now, 0, y+1), line(next, 0, y)
			for x, t := range line(now, 0, y) {
				out[x] = t + diffusivity*(left[x]+right[x]+up[x]+down[x]-4*t)
			}
		}
		now, next = next, now
	}
	return looping(frame, func() (d Digest) {
		for y := range side {
			d = digestHeat(d, line(now, 0, y))
		}
		return d
	})
}
