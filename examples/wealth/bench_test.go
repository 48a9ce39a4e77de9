package main

import (
	"math"
	"math/bits"
	"slices"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
)

// A plainEconomy is the model on bare slices.
type plainEconomy struct {
	purses, list []int32
	random       uint64
	census       histogram
}

func newPlainEconomy(agents int) *plainEconomy {
	return &plainEconomy{purses: slices.Repeat([]int32{1}, agents), list: make([]int32, agents)}
}

// below is SplitMix64, which inlines, scaled to [0, n).
func below(state *uint64, n int) int32 {
	*state += 0x9e3779b97f4a7c15
	x := (*state ^ *state>>30) * 0xbf58476d1ce4e5b9
	i, _ := bits.Mul64((x^x>>27)*0x94d049bb133111eb, uint64(n))
	return int32(i)
}

// together is as one would write it first, with a list of recipients.
func (p *plainEconomy) together() {
	purses, recipients, random := p.purses, p.list[:0], p.random
	for i := range purses {
		if purses[i] > 0 {
			purses[i]--
			recipients = append(recipients, below(&random, len(purses)))
		}
	}
	for _, i := range recipients {
		purses[i]++
	}
	p.finish(random)
}

// togetherTuned knows that all gifts are alike, so it only counts them, without a branch.
func (p *plainEconomy) togetherTuned() {
	purses, gifts, random := p.purses, 0, p.random
	for i, coins := range purses {
		gift := min(coins, 1)
		purses[i], gifts = coins-gift, gifts+int(gift)
	}
	for range gifts {
		purses[below(&random, len(purses))]++
	}
	p.finish(random)
}

func (p *plainEconomy) shuffle() (random uint64) {
	order, random := p.list, p.random
	for i := range order {
		j := below(&random, i+1)
		order[i] = order[j]
		order[j] = int32(i)
	}
	return random
}

func (p *plainEconomy) inTurn() {
	purses, random := p.purses, p.shuffle()
	for _, i := range p.list {
		if purses[i] > 0 {
			purses[i]--
			purses[below(&random, len(purses))]++
		}
	}
	p.finish(random)
}

// inTurnTuned has the poor give nothing, which needs no branch.
func (p *plainEconomy) inTurnTuned() {
	purses, random := p.purses, p.shuffle()
	for _, i := range p.list {
		gift := min(purses[i], 1)
		purses[i] -= gift
		purses[below(&random, len(purses))] += gift
	}
	p.finish(random)
}

func (p *plainEconomy) finish(random uint64) {
	p.random, p.census = random, histogram{}
	p.census.add(p.purses)
}

var orders = []struct {
	name         string
	inTurn       bool
	plain, tuned func(*plainEconomy)
	gini         float64 // after 40 steps
}{
	{"together", false, (*plainEconomy).together, (*plainEconomy).togetherTuned, 0.580},
	{"in-turn", true, (*plainEconomy).inTurn, (*plainEconomy).inTurnTuned, 0.630},
}

// BenchmarkAgainstPlainGo runs a million agents on one worker, in turn with the plain
// versions. In each round all do an untimed step that warms the cache, then a timed one. The best of each counts.
func BenchmarkAgainstPlainGo(b *testing.B) {
	const agents = 1_000_000
	for _, order := range orders {
		b.Run(order.name, func(b *testing.B) {
			e := start(b, config{agents: agents, inTurn: order.inTurn}, scheduler.Options{Workers: 1})
			plain, tuned := newPlainEconomy(agents), newPlainEconomy(agents)
			best := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}
			steps := [...]func(){func() { check.OK(b, e.scheduler.Step(1)) }, func() { order.plain(plain) }, func() { order.tuned(tuned) }}
			// The first steps are unlike the rest, since nearly everybody gives.
			for i := range 10 * len(steps) {
				steps[i%len(steps)]()
			}
			for b.Loop() {
				for i, step := range steps {
					step()
					begun := time.Now()
					step()
					best[i] = min(best[i], float64(time.Since(begun)))
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(best[0]/agents, "ns/agent")
			b.ReportMetric(best[1]/best[0], "plain/swath")
			b.ReportMetric(best[2]/best[0], "tuned/swath")
		})
	}
}
