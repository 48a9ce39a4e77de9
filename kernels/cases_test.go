package kernels_test

import (
	"fmt"
	"math"
	"slices"

	"github.com/swath-ecs/swath/kernels"
)

// A testCase takes slices for n items from an arena. It returns a call of a
// kernel on them, and the same thing as a plain formula, or nil where the
// formula has a test of its own.
type testCase[F kernels.Float] struct {
	name  string
	setup func(a *arena[F], n int) (kernel, plain func())
}

type caseList[F kernels.Float] []testCase[F]

func (l *caseList[F]) add(name string, setup func(a *arena[F], n int) (kernel, plain func())) {
	*l = append(*l, testCase[F]{name, setup})
}

func allCases[F kernels.Float]() caseList[F] {
	var l caseList[F]
	l.addLanes()
	l.addMasks()
	l.addVecs()
	l.addMotion()
	l.addReductions()
	for dim := 2; dim <= 3; dim++ {
		l.addBoxes(dim)
		l.addRows(dim)
	}
	return l
}

// times returns a function that calls f(0) to f(n-1).
func times(n int, f func(i int)) func() {
	return func() {
		for i := range n {
			f(i)
		}
	}
}

func via64[F kernels.Float](f func(float64) float64) func(F) F {
	return func(x F) F { return F(f(float64(x))) }
}

func (l *caseList[F]) addLanes() {
	binary := func(name string, kernel func(dst, a, b []F), f func(x, y F) F) {
		l.add(name, func(a *arena[F], n int) (func(), func()) {
			dst, x, y := a.lanes(n), a.lanes(n), a.lanes(n)
			return func() { kernel(dst, x, y); kernel(y, x, y) },
				times(n, func(i int) { dst[i] = f(x[i], y[i]); y[i] = dst[i] })
		})
	}
	binary("Add", kernels.Add, func(x, y F) F { return x + y })
	binary("Sub", kernels.Sub, func(x, y F) F { return x - y })
	binary("Mul", kernels.Mul, func(x, y F) F { return x * y })
	binary("Div", kernels.Div, func(x, y F) F { return x / y })
	binary("Min", kernels.Min, func(x, y F) F { return min(x, y) })
	binary("Max", kernels.Max, func(x, y F) F { return max(x, y) })

	unary := func(name string, kernel func(dst, src []F), f func(F) F) {
		l.add(name, func(a *arena[F], n int) (run, plain func()) {
			dst, x := a.lanes(n), a.lanes(n)
			if f != nil {
				plain = times(n, func(i int) { dst[i] = f(x[i]); x[i] = dst[i] })
			}
			return func() { kernel(dst, x); kernel(x, x) }, plain
		})
	}
	unary("Abs", kernels.Abs, via64[F](math.Abs))
	unary("Sqrt", kernels.Sqrt, via64[F](math.Sqrt))
	unary("Floor", kernels.Floor, via64[F](math.Floor))
	unary("Exp", kernels.Exp, nil)
	unary("Log", kernels.Log, nil)
	unary("Clamp", func(dst, src []F) { kernels.Clamp(dst, src, 0, 2.5) }, func(x F) F {
		if x == 0 {
			return x
		}
		return max(min(x, 2.5), 0)
	})
	l.add("SinCos", func(a *arena[F], n int) (func(), func()) {
		sin, cos, x, y := a.lanes(n), a.lanes(n), a.lanes(n), a.lanes(n)
		return func() { kernels.SinCos(sin, x, x); kernels.SinCos(y, cos, y) }, nil
	})
}

func (l *caseList[F]) addMasks() {
	compare := func(name string, kernel func(mask []bool, a, b []F), f func(x, y F) bool) {
		l.add(name, func(a *arena[F], n int) (func(), func()) {
			mask, x, y := a.mask(n), a.lanes(n), a.lanes(n)
			return func() { kernel(mask, x, y) }, times(n, func(i int) { mask[i] = f(x[i], y[i]) })
		})
	}
	compare("Less", kernels.Less, func(x, y F) bool { return x < y })
	compare("LessEqual", kernels.LessEqual, func(x, y F) bool { return x <= y })
	compare("Equal", kernels.Equal, func(x, y F) bool { return x == y })
	l.add("Select", func(a *arena[F], n int) (func(), func()) {
		dst, mask, x, y := a.lanes(n), a.mask(n), a.lanes(n), a.lanes(n)
		return func() { kernels.Select(dst, mask, x, y) }, times(n, func(i int) {
			if dst[i] = y[i]; mask[i] {
				dst[i] = x[i]
			}
		})
	})
	l.add("Indices", func(a *arena[F], n int) (func(), func()) {
		dst, mask, count := a.keys(n), a.mask(n), a.keys(1)
		clear(mask[n/4 : n/2])
		return func() { count[0] = int32(len(kernels.Indices(dst, mask))) }, times(n, func(i int) {
			if mask[i] {
				dst[count[0]] = int32(i)
				count[0]++
			}
		})
	})
}

func (l *caseList[F]) addVecs() {
	for dim := 1; dim <= 4; dim++ {
		arithmetic := func(name string, kernel func(dst, src []F, vec ...F), f func(x, v F) F) {
			l.add(fmt.Sprint(name, dim), func(a *arena[F], n int) (func(), func()) {
				dst, x, vec := a.lanes(n*dim), a.lanes(n*dim), a.lanes(dim)
				return func() { kernel(dst, x, vec...); kernel(x, x, vec...) },
					times(n*dim, func(i int) { dst[i] = f(x[i], vec[i%dim]); x[i] = dst[i] })
			})
		}
		arithmetic("AddVec", kernels.AddVec, func(x, v F) F { return x + v })
		arithmetic("MulVec", kernels.MulVec, func(x, v F) F { return x * v })
		arithmetic("SubFromVec", kernels.SubFromVec, func(x, v F) F { return v - x })

		compare := func(name string, kernel func(mask []bool, src []F, vec ...F), f func(x, v F) bool) {
			l.add(fmt.Sprint(name, dim), func(a *arena[F], n int) (func(), func()) {
				mask, x, vec := a.mask(n*dim), a.lanes(n*dim), a.lanes(dim)
				return func() { kernel(mask, x, vec...) }, times(n*dim, func(i int) { mask[i] = f(x[i], vec[i%dim]) })
			})
		}
		compare("LessEqualVec", kernels.LessEqualVec, func(x, v F) bool { return x <= v })
		compare("GreaterEqualVec", kernels.GreaterEqualVec, func(x, v F) bool { return x >= v })
	}
}

func (l *caseList[F]) addMotion() {
	l.add("AddScaled", func(a *arena[F], n int) (func(), func()) {
		dst, x := a.lanes(n), a.lanes(n)
		return func() { kernels.AddScaled(dst, x, 0.3) }, times(n, func(i int) { dst[i] += rounded(x[i], 0.3) })
	})
	l.add("Attract", func(a *arena[F], n int) (func(), func()) {
		count := n % 5
		acc, targets, sources, masses := a.lanes(3*n), a.lanes(3*n), a.lanes(3*count), a.lanes(count)
		copy(targets, sources)
		softening := F(n%2) / 8
		return func() { kernels.Attract(acc, targets, sources, masses, softening) }, times(n*count, func(pair int) {
			i, j := pair/count, pair%count
			var d [3]F
			for axis := range d {
				d[axis] = sources[3*j+axis] - targets[3*i+axis]
			}
			d2 := plainDot(d[:], d[:]) + rounded(softening, softening)
			denominator := d2 * F(math.Sqrt(float64(d2)))
			pull := masses[j] / denominator
			normal := leastNormal[F]()
			if inRange := denominator >= normal && max(pull, -pull) >= normal && pull*0 == 0; !inRange {
				// TestAttractFindsEveryPullThatFits checks such a pair's value. Here it must only be the same alone.
				kernels.Attract(acc[3*i:][:3], targets[3*i:][:3], sources[3*j:][:3], masses[j:][:1], softening)
				return
			}
			for axis := range d {
				acc[3*i+axis] += rounded(d[axis], pull)
			}
		})
	})
}

func (l *caseList[F]) addBoxes(dim int) {
	for i, box := range [][2][3]F{
		{{-7, 0, -1}, {7.5, 6, 1}},
		{{-100, -101, -102}, {100, 101, 102}},
		{{1, 2, -3}, {1, -2, F(math.Inf(1))}},
	} {
		lo, hi := box[0], box[1]
		l.add(fmt.Sprint("Bounce", dim, "box", i), func(a *arena[F], n int) (func(), func()) {
			pos, vel := a.lanes(dim*n), a.lanes(dim*n)
			return func() { kernels.Bounce(pos, vel, dim, lo, hi, 0.8) }, times(dim*n, func(i int) {
				var outward bool
				switch {
				case pos[i] < lo[i%dim]:
					pos[i], outward = lo[i%dim], vel[i] < 0
				case pos[i] > hi[i%dim]:
					pos[i], outward = hi[i%dim], vel[i] > 0
				}
				if outward {
					vel[i] = -0.8 * vel[i]
				}
			})
		})
		l.add(fmt.Sprint("Wrap", dim, "box", i), func(a *arena[F], n int) (func(), func()) {
			pos := a.lanes(dim * n)
			return func() { kernels.Wrap(pos, dim, lo, hi) }, nil
		})
	}
}

func (l *caseList[F]) addReductions() {
	l.add("Sum", func(a *arena[F], n int) (func(), func()) {
		out, x := a.lanes(1), a.lanes(n)
		var tree func(first, step int) F
		tree = func(first, step int) (sum F) {
			if step < 16 {
				return tree(first, 2*step) + tree(first+step, 2*step)
			}
			for i := first; i < n; i += step {
				sum += x[i]
			}
			return sum
		}
		return func() { out[0] = kernels.Sum(x) }, func() { out[0] = tree(0, 1) }
	})
	l.add("Extremes", func(a *arena[F], n int) (func(), func()) {
		out, x := a.lanes(2), a.lanes(n)
		out[0], out[1] = F(math.Inf(1)), F(math.Inf(-1))
		return func() { out[0], out[1] = kernels.Least(x), kernels.Greatest(x) },
			times(n, func(i int) { out[0], out[1] = min(out[0], x[i]), max(out[1], x[i]) })
	})
}

// rounded returns a product that the compiler may not fuse with a sum.
func rounded[F kernels.Float](x, y F) F {
	return F(x * y) //nolint:unconvert // the conversion forces the rounding
}

func plainDot[F kernels.Float](x, y []F) F {
	sum := rounded(x[0], y[0])
	for i := 1; i < len(x); i++ {
		sum += rounded(x[i], y[i])
	}
	return sum
}

func leastNormal[F kernels.Float]() F {
	if least := 0x1p-1022; F(least) != 0 {
		return F(least)
	}
	return 0x1p-126
}

func (l *caseList[F]) addRows(dim int) {
	row := func(s []F, i int) []F { return s[i*dim:][:dim] }
	// A row whose squares leave the normal numbers is measured times a power of two.
	measure := func(s []F, i int) (length, scale F) {
		scaled, step := slices.Clone(row(s, i)), 0x1p600
		if leastNormal[F]() == 0x1p-126 {
			step = 0x1p90
		}
		switch sum := plainDot(scaled, scaled); {
		case sum < leastNormal[F]():
			scale = F(step)
		case math.IsInf(float64(sum), 1):
			scale = F(1 / step)
		default:
			scale = 1
		}
		for k := range scaled {
			scaled[k] *= scale
		}
		return F(math.Sqrt(float64(plainDot(scaled, scaled)))), scale
	}
	l.add(fmt.Sprint("Dot", dim), func(a *arena[F], n int) (func(), func()) {
		dst, x, y := a.lanes(n), a.lanes(n*dim), a.lanes(n*dim)
		return func() { kernels.Dot(dst, x, y, dim) }, times(n, func(i int) { dst[i] = plainDot(row(x, i), row(y, i)) })
	})
	l.add(fmt.Sprint("Length", dim), func(a *arena[F], n int) (func(), func()) {
		dst, x := a.lanes(n), a.lanes(n*dim)
		return func() { kernels.Length(dst, x, dim) }, times(n, func(i int) {
			length, scale := measure(x, i)
			dst[i] = length / scale
		})
	})

	l.add(fmt.Sprint("DivRows", dim), func(a *arena[F], n int) (func(), func()) {
		dst, x, divisors := a.lanes(n*dim), a.lanes(n*dim), a.lanes(n)
		return func() { kernels.DivRows(dst, x, divisors, dim); kernels.DivRows(x, x, divisors, dim) },
			times(n*dim, func(i int) { x[i] /= divisors[i/dim]; dst[i] = x[i] })
	})

	scaling := func(name string, kernel func(dst, src, factors []F), factors func(length, scale, given F) (F, F)) {
		l.add(fmt.Sprint(name, dim), func(a *arena[F], n int) (func(), func()) {
			dst, x, given := a.lanes(n*dim), a.lanes(n*dim), a.lanes(n)
			if n > 0 {
				clear(row(x, n/2))
			}
			return func() { kernel(dst, x, given); kernel(x, x, given) }, times(n, func(i int) {
				length, scale := measure(x, i)
				first, second := factors(length, scale, given[i])
				for j := i * dim; j < (i+1)*dim; j++ {
					x[j] = x[j] * first * second
					dst[j] = x[j]
				}
			})
		})
	}
	scaling("MulRows", func(dst, src, f []F) { kernels.MulRows(dst, src, f, dim) }, func(_, _, given F) (F, F) { return 1, given })
	scaling("Normalize", func(dst, src, _ []F) { kernels.Normalize(dst, src, dim) }, func(length, scale, _ F) (F, F) {
		if length == 0 {
			return scale, 0
		}
		return scale, 1 / length
	})
	scaling("ClampLength", func(dst, src, _ []F) { kernels.ClampLength(dst, src, dim, 6) }, func(length, scale, _ F) (F, F) {
		if length > 6*scale {
			return scale, 6 / length
		}
		return 1, 1
	})

	l.add(fmt.Sprint("Bounds", dim), func(a *arena[F], n int) (func(), func()) {
		lo, hi, x := a.lanes(3), a.lanes(3), a.lanes(n*dim)
		lo[2], hi[2] = 0, 0
		for i := range dim {
			lo[i], hi[i] = F(math.Inf(1)), F(math.Inf(-1))
		}
		return func() { *(*[3]F)(lo), *(*[3]F)(hi) = kernels.Bounds(x, dim) },
			times(n*dim, func(i int) { lo[i%dim], hi[i%dim] = min(lo[i%dim], x[i]), max(hi[i%dim], x[i]) })
	})
	for _, g := range []kernels.Lattice[F]{
		{Origin: [3]F{-6, -5, 0}, CellSize: 0.7, Cells: [3]int{17, 13, 5}},
		{Origin: [3]F{-8, -8, -8}, CellSize: 0.001, Cells: [3]int{20001, 20003, 5}}, // more than float32 can count
	} {
		l.add(fmt.Sprint("CellKeys", dim, "x", g.Cells[0]), func(a *arena[F], n int) (func(), func()) {
			keys, x := a.keys(n), a.lanes(n*dim)
			return func() { kernels.CellKeys(keys, x, dim, g) }, times(n, func(i int) {
				var cell [3]int
				for axis, p := range row(x, i) {
					if c := math.Floor(float64((p - g.Origin[axis]) / g.CellSize)); !math.IsNaN(c) {
						cell[axis] = int(max(0, min(c, float64(g.Cells[axis]-1))))
					}
				}
				keys[i] = int32(cell[0] + g.Cells[0]*(cell[1]+g.Cells[1]*cell[2]))
			})
		})
	}
}
