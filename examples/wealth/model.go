package main

import (
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

//go:generate go run -C ../../swathgen . ../examples/wealth

// A histogram counts the agents by their coins. One agent in 2⁶³ is too rich for it.
type histogram [64]int32

//swath:kernel
func give(coins *int32, dice *scheduler.Dice, gift *scheduler.Effect[int32]) {
	if *coins > 0 {
		*coins--
		gift.AddAtRandom(dice, 1)
	}
}

// together makes all gifts arrive once everybody has given.
func together(coins store.Component[int32]) scheduler.System {
	return giveSystem(coins, scheduler.Into(coins, scheduler.Sum))
}

// inTurn lets the agents act one after another, so a gift can be passed on at once.
func inTurn(coins store.Component[int32]) scheduler.System {
	return scheduler.System{Name: "give", Create: func(s *scheduler.Setup) scheduler.Step {
		purses, agents := scheduler.Updates(s, coins), s.Query(store.With(coins))
		return s.Task(func(t scheduler.Task) error {
			all, dice := purses.Lineup(agents), *t.Dice(0)
			for _, purse := range all.Shuffled(dice.Uint64()) {
				if *purse > 0 {
					*purse--
					*all.At(dice.IntN(all.Len()))++
				}
			}
			return nil
		})
	}}
}

func count(coins store.Component[int32], census store.Resource[histogram]) scheduler.System {
	return scheduler.System{Name: "count", Create: func(s *scheduler.Setup) scheduler.Step {
		purses := scheduler.Reads(s, coins)
		counts := scheduler.Reduces(s, census, histogram{}, func(total, part *histogram) {
			for i, n := range part {
				total[i] += n
			}
		})
		return s.EachTile(func(t scheduler.Tile) { counts.In(t).add(purses.In(t)) })
	}}
}

func (h *histogram) add(purses []int32) {
	for _, coins := range purses {
		h[min(uint32(coins), uint32(len(h)-1))]++
	}
}

// gini is 0 if all have the same, and near 1 if one has all.
func (h *histogram) gini() float64 {
	var agents, coins, area int64
	for each, n := range h {
		own := int64(each) * int64(n)
		area += int64(n) * (2*coins + own)
		agents, coins = agents+int64(n), coins+own
	}
	return 1 - float64(area)/float64(agents*coins)
}

type economy struct {
	world     *store.World
	census    store.Resource[histogram]
	scheduler *scheduler.Scheduler
}

func newEconomy(agents int, seed uint64, acting func(store.Component[int32]) scheduler.System, o scheduler.Options) (e economy, err error) {
	e.world = store.NewWorld()
	e.world.SetSeed(seed)
	coins := store.Register[int32](e.world, "wealth.coins")
	e.census = store.RegisterResource(e.world, "wealth.census", histogram{1: int32(agents)})
	e.world.SpawnBatch(agents, coins.Of(1))
	e.scheduler, err = scheduler.New(e.world, o, scheduler.Chain(acting(coins), count(coins, e.census))...)
	return e, err
}
