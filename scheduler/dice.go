package scheduler

import (
	"math"
	"math/bits"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/kernels/fmath"
)

// Dice draw random numbers that have the same bits on every machine, in a
// kernel or in ordinary Go. [Tile.Dice] returns an entity's, and so does a
// kernel's parameter of this type. Dice(seed) starts a stream of your own.
//
// The generator is SplitMix64, which is no use for secrets.
type Dice uint64

// Uint64 returns 64 random bits.
func (d *Dice) Uint64() uint64 {
	*d += mix.Gamma
	return mix.Hash(uint64(*d))
}

// Float32 returns a multiple of 2⁻²⁴ that is uniform in [0, 1).
func (d *Dice) Float32() float32 { return unit32(uint32(d.Uint64() >> 32)) }

// Float64 returns a multiple of 2⁻⁵³ that is uniform in [0, 1).
func (d *Dice) Float64() float64 { return float64(int64(d.Uint64()&(1<<53-1))) / (1 << 53) }

func unit32(bits uint32) float32 { return float32(bits&(1<<24-1)) / (1 << 24) }

// IntN returns an integer in [0, n), without bias. It panics unless n is positive.
func (d *Dice) IntN(n int) int {
	return core.Inline(func() int {
		if n <= 0 {
			panic("scheduler: IntN of a number that is not positive")
		}
		limit := uint64(n)
		for {
			x := d.Uint64()
			if limit&(limit-1) == 0 {
				return int(x & (limit - 1))
			}
			// Lemire's method: a few products are drawn again, so that each result has equally many.
			if high, low := bits.Mul64(x, limit); low >= limit || low >= -limit%limit {
				return int(high)
			}
		}
	})
}

// NormFloat32 returns a normally distributed number with mean 0 and standard
// deviation 1. It is never further than 5.8 from the mean.
func (d *Dice) NormFloat32() float32 {
	x := d.Uint64()
	return boxMuller(unit32(uint32(x>>32)), unit32(uint32(x)))
}

// NormFloat64 is [Dice.NormFloat32] in double precision, and reaches 8.6.
func (d *Dice) NormFloat64() float64 {
	radius := d.Float64()
	return boxMuller(radius, d.Float64())
}

func boxMuller[F fmath.Float](radius, angle F) F {
	//nolint:unconvert // the conversions forbid fused multiply-adds
	return F(fmath.Sqrt(-2*fmath.Log(1-radius)) * fmath.Cos(F(2*math.Pi*angle)))
}

// Port gives each row the dice of its entity, as [Tile.Dice] does.
func (*Dice) Port(s *Setup) Port[Dice] {
	s.once("Dice")
	return NewPort(s, func(t Tile, rows []Dice) { seedDiceRows(rows, t.Entities(), t.at.diceKey()) }, nil)
}
