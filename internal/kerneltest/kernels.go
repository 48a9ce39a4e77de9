// Package kerneltest has compiled kernels for its own tests, which try
// swathgen's output with the scheduler and the runtime, in every kind of build.
package kerneltest

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/swath-ecs/swath/kernels/fmath"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

//go:generate go run -C ../../swathgen . ../internal/kerneltest

type luck struct {
	Bits           uint64
	Fine, Bell64   float64
	Coarse, Bell32 float32
	Face           int
}

//swath:kernel
func gamble(l *luck, dice *scheduler.Dice, faces int) {
	l.Bits, l.Coarse, l.Fine, l.Face = dice.Uint64(), dice.Float32(), dice.Float64(), dice.IntN(faces)
	l.Bell32, l.Bell64 = dice.NormFloat32(), dice.NormFloat64()
}

type obituary struct {
	Who  store.Entity
	Debt float32
}

//swath:kernel
func starve(food *float32, self *scheduler.Self, dies *scheduler.Dies, news *scheduler.Outbox[obituary], appetite float32) {
	if *food -= appetite; *food < 0 {
		*dies = true
		news.Emit(obituary{self.Entity, -*food})
	}
}

//swath:kernel
func survey(food *float32, sum *scheduler.Total[float32], fed *scheduler.Total[int], least *scheduler.Least[float32], most *scheduler.Greatest[int32]) {
	sum.Add(*food)
	if *food > 100 {
		fed.Add(1)
		least.Offer(*food)
		most.Offer(-int32(*food))
	}
}

//swath:kernel
func stutter(_ *float32, news *scheduler.Outbox[int32]) {
	news.Emit(1)
	news.Emit(2)
}

type pet struct {
	Name  string
	Age   int32
	Fed   bool
	Toy   *[4]int
	Speed float64
	Tags  []int
}

//swath:kernel
func grow(p *pet) {
	p.Age++
	p.Fed = !p.Fed
	p.Speed += 0.5
}

//swath:kernel
func accumulate(sum, previous *int32) { *sum += *previous }

//swath:kernel
func lookUp(value *int32, table []int32) {
	if *value >= 0 {
		*value = table[*value]
	}
}

// spin runs until the state comes to zero, which takes as long as the caller likes.
//
//swath:kernel
func spin(state *uint32, turns *uint64) {
	for ; *state != 0; *state-- {
		*turns++
	}
}

// roll reaches into fields that another package hides.
//
//swath:kernel
func roll(result *uint64, source *rand.PCG) { *result = source.Uint64() }

type values[F fmath.Float] struct{ X, Y, Exp, Log, Sin, Cos, Pow, Mod F }

func (v *values[F]) compute() {
	v.Exp, v.Log, v.Sin, v.Cos, v.Pow = fmath.Exp(v.X), fmath.Log(v.X), fmath.Sin(v.X), fmath.Cos(v.X), fmath.Pow(v.X, v.Y)
	v.Mod = F(math.Mod(float64(v.X), float64(v.Y)))
}

//swath:kernel
func functions(single *values[float32], double *values[float64]) {
	single.compute()
	double.compute()
}

//swath:kernel
func saturate(x *float64, small *int8, unsigned *uint32, large *int64) {
	*small, *unsigned, *large = int8(*x), uint32(*x), int64(*x)
}

//swath:kernel
func divide(x, by *uint32) {
	for _, high := range []uint32{0, 1} {
		*x, _ = bits.Div32(high, *x, *by)
	}
}

// A cub is wide enough to be written only where one is born.
type cub struct {
	Food   float32
	Mother store.Entity
	Genes  [3]int32
}

//swath:kernel
func nurse(food *float32, self *scheduler.Self, mother *scheduler.Other[[3]int32], dice *scheduler.Dice,
	care, alms *scheduler.Effect[float32], birth *scheduler.Birth[cub], dies *scheduler.Dies,
) {
	*food += float32(mother.Value[1])
	*dies = dice.Float32() < 0.1
	if mother.Found {
		care.Add(self.Entity^1, *food/8)
	}
	if dice.Float32() < 0.3 {
		alms.AddAtRandom(dice, 0.25)
	}
	if dice.Float32() < 0.1 {
		birth.Add(cub{*food / 2, self.Entity, [3]int32{1, mother.Value[1] + 1, 3}})
	}
}

//swath:kernel
func sicken(food *float32, dice *scheduler.Dice, fever *scheduler.Optional[[3]int32], immune *scheduler.Optional[struct{}],
	cured *scheduler.Loses, caught *scheduler.Gain[[3]int32], hardened *scheduler.Gain[struct{}],
) {
	*food -= float32(fever.Value[1])
	if *cured = scheduler.Loses(fever.Found && dice.Float32() < 0.5); *cured {
		hardened.Add(struct{}{})
	}
	if !immune.Found && dice.Float32() < 0.2 {
		caught.Add([3]int32{})
		caught.Add([3]int32{1, int32(*food), 3})
	}
}
