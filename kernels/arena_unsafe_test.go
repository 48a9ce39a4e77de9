package kernels_test

import (
	"bytes"
	"hash"
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/swath-ecs/swath/kernels"
)

// A placement says where an arena puts a slice in its region of memory: so
// many elements after the start, or against the end.
type placement int

const (
	atStart placement = 0
	atEnd   placement = -1
)

const (
	canary     = 0xa5
	canarySize = 256
)

// An arena hands out the slices for one call of a kernel, each in a region of
// its own between two guard pages. Equal seeds give equal contents.
type arena[F kernels.Float] struct {
	regions [4][]byte
	pool    []F
	flags   []bool

	place   placement
	seed    int
	floats  [][]F
	others  [][]byte
	margins [][]byte
}

// newArena returns an arena for slices of up to n lanes from pool.
func newArena[F kernels.Float](t testing.TB, pool []F, n int) *arena[F] {
	a := &arena[F]{pool: pool, flags: make([]bool, len(pool))}
	for i := range a.regions {
		a.regions[i] = guarded(t, 8*(n+16)+canarySize)
	}
	r := rand.NewPCG(3, 4)
	for i := range a.flags {
		a.flags[i] = r.Uint64()&1 == 0
	}
	return a
}

func (a *arena[F]) reset(seed int, place placement) *arena[F] {
	a.seed, a.place = seed, place
	a.floats, a.others, a.margins = a.floats[:0], a.others[:0], a.margins[:0]
	return a
}

var canaries = bytes.Repeat([]byte{canary}, canarySize)

// carve returns n elements copied from pool, between canaries.
func carve[T any, F kernels.Float](a *arena[F], n int, pool []T) []T {
	index := len(a.floats) + len(a.others)
	region, size := a.regions[index], int(unsafe.Sizeof(pool[0]))
	start := len(region) - n*size
	if a.place != atEnd {
		// The odd factor gives the slices of one call different alignments.
		start = int(a.place) * (2*index + 1) % 16 * size
	}
	end := start + n*size
	for _, margin := range [][]byte{region[max(start-canarySize, 0):start], region[end:min(end+canarySize, len(region))]} {
		copy(margin, canaries)
		a.margins = append(a.margins, margin)
	}
	s := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(region[start:]))), n)
	for done := copy(s, pool[(a.seed*131+index*1009)%len(pool):]); done < n; {
		done += copy(s[done:], pool)
	}
	return s
}

func asBytes[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

func (a *arena[F]) lanes(n int) []F {
	s := carve(a, n, a.pool)
	a.floats = append(a.floats, s)
	return s
}

func (a *arena[F]) mask(n int) []bool {
	s := carve(a, n, a.flags)
	a.others = append(a.others, asBytes(s))
	return s
}

func (a *arena[F]) keys(n int) []int32 {
	s := carve(a, n, make([]int32, 64))
	a.others = append(a.others, asBytes(s))
	return s
}

// expect fails unless a's slices equal want's and its canaries are intact.
func (a *arena[F]) expect(t *testing.T, want *arena[F], n int) {
	fail := func(format string, args ...any) {
		t.Helper()
		t.Fatalf("%v, %d items, placement %d: "+format, append([]any{kernels.Current(), n, a.place}, args...)...)
	}
	for i, s := range a.floats {
		if bytes.Equal(asBytes(s), asBytes(want.floats[i])) {
			continue
		}
		for j, x := range s {
			if y := want.floats[i][j]; bitsOf(x) != bitsOf(y) {
				fail("lane %d of slice %d is %v, want %v", j, i, x, y)
			}
		}
	}
	for i, s := range a.others {
		if !bytes.Equal(s, want.others[i]) {
			fail("got bytes %v, want %v", s, want.others[i])
		}
	}
	for _, margin := range a.margins {
		if !bytes.Equal(margin, canaries[:len(margin)]) {
			fail("wrote outside a slice")
		}
	}
}

func (a *arena[F]) hashInto(h hash.Hash64) {
	for _, s := range a.floats {
		bits := make([]uint64, len(s))
		for i, x := range s {
			bits[i] = bitsOf(x)
		}
		h.Write(asBytes(bits))
	}
	for _, s := range a.others {
		h.Write(s)
	}
}

// bitsOf tells all values apart except NaNs.
func bitsOf[F kernels.Float](x F) uint64 {
	if math.IsNaN(float64(x)) {
		return math.MaxUint64
	}
	return math.Float64bits(float64(x))
}

func is32[F kernels.Float]() bool { return unsafe.Sizeof(F(0)) == 4 }
