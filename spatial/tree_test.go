package spatial_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

func lanes[F kernels.Float](x, y, z F) [3]float64 {
	return [3]float64{float64(x), float64(y), float64(z)}
}

func corners[F kernels.Float](b spatial.Box[F]) (lo, hi [3]float64) {
	return lanes(b.Min.X, b.Min.Y, b.Min.Z), lanes(b.Max.X, b.Max.Y, b.Max.Z)
}

// randomBox is sometimes flat, inside out or infinite.
func randomBox[F kernels.Float](rng *rand.Rand, draw func(*rand.Rand) float64) spatial.Box[F] {
	var lo, hi [3]F
	for i := range lo {
		lo[i] = F(draw(rng))
		hi[i] = lo[i] + F(rarely(func(rng *rand.Rand) float64 { return float64(rng.IntN(6)) }, -1, inf, nan)(rng))
	}
	return spatial.Box[F]{Min: vec(lo), Max: vec(hi)}
}

// randomRay often starts at a corner of the box or inside it, and often runs
// along an axis, and so along a face or an edge.
func randomRay[F kernels.Float](rng *rand.Rand, b spatial.Box[F]) spatial.Ray {
	lo, hi := corners(b)
	var origin, direction [3]float64
	for i := range origin {
		origin[i] = oneOf(rng, lo[i], hi[i], (lo[i]+hi[i])/2, lattice(rng))
		direction[i] = oneOf(rng, 0, math.Copysign(0, -1), 1, -1, uniform(rng))
	}
	return spatial.Ray{Origin: vec(origin), Direction: vec(direction), MaxDistance: oneOf(rng, 0, 0, 0, inf, 3, 0.25)}
}

// touch is the slab test, with each special case spelt out.
func touch[F kernels.Float](ray spatial.Ray, b spatial.Box[F]) (spatial.Hit, bool) {
	lo, hi := corners(b)
	o, d := corners(spatial.Box[float64]{Min: ray.Origin, Max: ray.Direction})
	most := max(math.Abs(d[0]), math.Abs(d[1]), math.Abs(d[2]))
	x, y, z := d[0]/most, d[1]/most, d[2]/most
	length := math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z))
	d = [3]float64{x / length, y / length, z / length}
	near, far := 0.0, cmp.Or(ray.MaxDistance, inf)
	for i := range o {
		switch valid := lo[i] <= hi[i] && math.Abs(o[i]) < inf && most > 0; {
		case !valid, d[i] == 0 && (o[i] < lo[i] || o[i] > hi[i]):
			return spatial.Hit{}, false
		case d[i] != 0:
			t, u := (lo[i]-o[i])*(1/d[i]), (hi[i]-o[i])*(1/d[i])
			near, far = max(near, min(t, u)), min(far, max(t, u))
		}
	}
	for i := range o {
		o[i] += float64(d[i] * near)
	}
	return spatial.Hit{Distance: near, Point: vec(o)}, near <= far && near < inf
}

func overlap[F kernels.Float](a, b spatial.Box[F]) bool {
	alo, ahi := corners(a)
	blo, bhi := corners(b)
	return !slices.ContainsFunc([]int{0, 1, 2}, func(i int) bool {
		shared := max(alo[i], blo[i]) <= min(ahi[i], bhi[i])
		return !shared
	})
}

func inOrder(hits []spatial.Hit) []spatial.Hit {
	slices.SortFunc(hits, func(a, b spatial.Hit) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Provider, b.Provider),
			cmp.Compare(a.Object, b.Object), cmp.Compare(a.Entity, b.Entity))
	})
	return hits
}

// checkFirst fails the test unless hit is the first of all, or is absent if there are none.
func checkFirst(t *testing.T, what string, hit spatial.Hit, found bool, all []spatial.Hit) {
	t.Helper()
	check.Equal(t, what+": found", found, len(all) > 0)
	check.Equal(t, what+": first hit", hit, append(all, spatial.Hit{})[0])
}

func TestTreeAgreesWithBruteForce(t *testing.T) {
	eachScatter(t, 40, compareTree[float32], compareTree[float64])
}

func compareTree[F kernels.Float](t *testing.T, sc scatter, seed uint64) {
	rng, w := rand.New(rand.NewPCG(seed, 2)), store.NewWorld()
	bounds := store.Register[spatial.Box[F]](w, "test.bounds")
	rows := w.SpawnBatch(oneOf(rng, 0, 1, 7, 50, 333), bounds.Of(spatial.Box[F]{}))
	tree := spatial.NewTree[F](bounds)
	// Moving all builds a tree, moving a few adjusts it, and moving all again swells it.
	for _, stride := range []int{1, 100, 1} {
		boxes := bounds.Write(rows)
		for i := 0; i < len(boxes); i += stride {
			boxes[i] = randomBox[F](rng, sc.draw)
		}
		tree.Refresh()
		for range 15 {
			box := randomBox[F](rng, sc.draw)
			ray := randomRay(rng, oneOf(rng, append(slices.Clip(boxes), box)...))
			var overlaps []store.Entity
			var hits []spatial.Hit
			for i, b := range boxes {
				if overlap(b, box) {
					overlaps = append(overlaps, rows.Entities()[i])
				}
				if hit, ok := touch(ray, b); ok {
					hit.Entity = rows.Entities()[i]
					hits = append(hits, hit)
				}
			}
			what := fmt.Sprintf("seed %d, %T %[2]v, ray %v", seed, box, ray)
			check.Slice(t, what+": overlaps", tree.Overlaps(nil, box), overlaps...)
			check.Slice(t, what+": hits", tree.RaycastAll(nil, ray), inOrder(hits)...)
			hit, found := tree.Raycast(ray)
			checkFirst(t, what, hit, found, hits)
		}
	}
}

func cube(x, y, z float64) spatial.Box[float64] {
	return spatial.Box[float64]{Min: vec64{X: x, Y: y, Z: z}, Max: vec64{X: x + 1, Y: y + 1, Z: z + 1}}
}

func TestRaysAgainstOneBox(t *testing.T) {
	w := store.NewWorld()
	bounds := store.Register[spatial.Box[float64]](w, "test.bounds")
	w.Spawn(bounds.Of(cube(3, 0, 0)))
	tree := spatial.NewTree[float64](bounds)
	tree.Refresh()
	const miss = -1
	for _, c := range []struct {
		name              string
		origin, direction [3]float64
		limit, want       float64
	}{
		{"head on", lanes(0, 0.5, 0.5), lanes(7., 0, 0), 0, 3},
		{"from inside", lanes(3.5, 0.5, 0.5), lanes(1., 2, 3), 0, 0},
		{"leaving a face", lanes(3, 0.5, 0.5), lanes(-1., 0, 0), 0, 0},
		{"along a face", lanes(0, 1, 0.5), lanes(1., 0, 0), 0, 3},
		{"along an edge", lanes(9., 0, 1), lanes(-1., 0, 0), 0, 5},
		{"just off a face", lanes(0, math.Nextafter(1, 2), 0.5), lanes(1., 0, 0), 0, miss},
		{"away", lanes(0, 0.5, 0.5), lanes(-1., 0, 0), 0, miss},
		{"slanting", lanes(0, -3.5, 0.5), lanes(3., 4, 0), 0, 5},
		{"huge direction", lanes(0., 0, 0), lanes(1e300, 0, 0), 0, 3},
		{"tiny direction", lanes(0., 0, 0), lanes(1e-320, 0, 0), 0, 3},
		{"just long enough", lanes(0., 0, 0), lanes(1., 0, 0), 3, 3},
		{"too short", lanes(0., 0, 0), lanes(1., 0, 0), 2.9, miss},
		{"negative limit", lanes(3., 0, 0), lanes(1., 0, 0), -1, miss},
		{"NaN limit", lanes(3., 0, 0), lanes(1., 0, 0), nan, miss},
		{"no direction", lanes(3., 0, 0), lanes(0., 0, 0), 0, miss},
		{"NaN origin", lanes(0, nan, 0), lanes(1., 0, 0), 0, miss},
		{"NaN direction", lanes(0., 0, 0), lanes(1, nan, 0), 0, miss},
		{"infinite direction", lanes(0., 0, 0), lanes(inf, 0, 0), 0, miss},
	} {
		hit, ok := tree.Raycast(spatial.Ray{Origin: vec(c.origin), Direction: vec(c.direction), MaxDistance: c.limit})
		if ok != (c.want != miss) || ok && math.Abs(hit.Distance-c.want) > 1e-12 {
			t.Errorf("%s: hit %v at %v, want %v", c.name, ok, hit.Distance, c.want)
		}
	}
}

func TestTreeDoesNotAllocate(t *testing.T) {
	w, rng := store.NewWorld(), rand.New(rand.NewPCG(1, 1))
	bounds := store.Register[spatial.Box[float64]](w, "test.bounds")
	rows := w.SpawnBatch(500, bounds.Of(cube(0, 0, 0)))
	tree, ray := spatial.NewTree[float64](bounds), spatial.Ray{Direction: vec64{X: 1}}
	entities, hits := make([]store.Entity, 1, 501), make([]spatial.Hit, 1, 501)
	check.NoAllocs(t, "the tree", func() {
		for i := 1; i < rows.Len(); i++ {
			bounds.Write(rows)[i] = cube(lattice(rng), lattice(rng), lattice(rng))
		}
		tree.Refresh()
		hits[0], _ = tree.Raycast(ray)
		entities, hits = tree.Overlaps(entities[:1], cube(0, 0, 0)), tree.RaycastAll(hits[:1], ray)
	})
	check.Slice(t, "appended entities", entities[:2], 0, rows.Entities()[0])
	check.Equal(t, "appended hit", hits[1], hits[0])
}
