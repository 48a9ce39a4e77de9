package contest

import (
	"github.com/swath-ecs/swath/kernels/fmath"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// oneColumn returns the contenders for a kernel on a single component.
func oneColumn[T any](start func(i int) T, sums func(T) (a, b float64), system func(store.Component[T]) scheduler.System, rows, loop func([]T)) []Contender {
	contender := func(run func(*store.World, store.Component[T], []T, func() Digest) Trial) func(int) Trial {
		return func(n int) Trial {
			w := store.NewWorld()
			c := store.Register[T](w, "bench.row")
			column := c.Write(w.SpawnBatch(n, c.Of(start(0))))
			for i := range column {
				column[i] = start(i)
			}
			return run(w, c, column, func() (d Digest) {
				for _, row := range column {
					a, b := sums(row)
					d = Digest{d[0] + 1, d[1] + a, d[2] + b}
				}
				return d
			})
		}
	}
	pass := func(f func([]T)) func(int) Trial {
		return contender(func(_ *store.World, _ store.Component[T], column []T, digest func() Digest) Trial {
			return looping(func() { f(column) }, digest)
		})
	}
	return []Contender{
		{"swath", contender(func(w *store.World, c store.Component[T], _ []T, digest func() Digest) Trial {
			return scheduled(w, oneWorker, digest, system(c))
		})},
		{"go", pass(loop)},
		{"twin", scalar(pass(rows))},
	}
}

type pixel struct {
	X, Y  float32
	Turns int32
}

//swath:kernel
func mandelbrot(p *pixel) {
	x, y, turns := p.X, p.Y, int32(0)
	for ; turns < 256 && x*x+y*y <= 4; turns++ {
		x, y = p.X+(x*x-y*y), p.Y+2*x*y
	}
	p.Turns = turns
}

func mandelbrotContenders() []Contender {
	const side = 128
	return oneColumn(
		func(i int) pixel {
			return pixel{X: float32(i%side)*(3.0/side) - 2, Y: float32(i/side%side)*(2.0/side) - 1}
		},
		func(p pixel) (_, _ float64) { return float64(p.Turns), float64(fmath.Abs(p.X)) },
		mandelbrotSystem, mandelbrotRows,
		func(pixels []pixel) {
			for i := range pixels {
				mandelbrot(&pixels[i])
			}
		})
}

type option struct{ Spot, Strike, Years, Rate, Volatility, Call, Put float32 }

// normalCDF is formula 26.2.17 of Abramowitz and Stegun.
func normalCDF(x float32) float32 {
	k := 1 / (1 + 0.2316419*fmath.Abs(x))
	tail := k * (0.31938153 + k*(-0.356563782+k*(1.781477937+k*(-1.821255978+k*1.330274429))))
	tail *= 0.39894228 * fmath.Exp(-0.5*x*x)
	if x > 0 {
		return 1 - tail
	}
	return tail
}

//swath:kernel
func price(o *option) {
	spread := o.Volatility * fmath.Sqrt(o.Years)
	d := (fmath.Log(o.Spot/o.Strike) + (o.Rate+0.5*o.Volatility*o.Volatility)*o.Years) / spread
	discounted := o.Strike * fmath.Exp(-o.Rate*o.Years)
	o.Call = o.Spot*normalCDF(d) - discounted*normalCDF(d-spread)
	o.Put = o.Call + discounted - o.Spot
}

func optionContenders() []Contender {
	return oneColumn(
		func(i int) option {
			return option{
				Spot: uniform(i, 0, 50, 150), Strike: uniform(i, 1, 50, 150), Years: uniform(i, 2, 0.25, 3),
				Rate: uniform(i, 3, 0, 0.1), Volatility: uniform(i, 4, 0.2, 0.6),
			}
		},
		func(o option) (_, _ float64) { return float64(o.Call), float64(o.Put) },
		priceSystem, priceRows,
		func(options []option) {
			for i := range options {
				price(&options[i])
			}
		})
}
