package graph

import (
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// batchSize edges repay a call of a kernel, and stay in the first-level cache.
const batchSize = 256

// A batch is the edges that one worker has gathered, as rows for a kernel.
type batch[S, V, P any] struct {
	len    int
	from   []S
	values []V
	out    []Message[P]
	dice   [batchSize]scheduler.Dice
	places [batchSize]uint32       // in the graph's arrays
	sent   [batchSize]uint8        // the rows that have sent
	ends   [batchSize]store.Entity // and to whom
	parts  []P                     // and what
	active [activeRows]int32       // some rows of the tile
	gaps   gaps

	// Of the tile at hand.
	entities []store.Entity
	column   []S
	key      uint64
}

func newBatch[S, V, P any]() *batch[S, V, P] {
	return &batch[S, V, P]{
		from: make([]S, batchSize), values: make([]V, batchSize),
		out: make([]Message[P], batchSize), parts: make([]P, batchSize),
	}
}

// diceStride sets the dice of an entity's edges 2³² draws apart.
const diceStride = mix.Gamma << 32 & (1<<64 - 1)

// diceOf returns the dice that pick among e's edges. Those of its first edge are a stride further on.
func (b *batch[S, V, P]) diceOf(e store.Entity) scheduler.Dice {
	return scheduler.Dice(mix.Hash(b.key ^ uint64(e)))
}

// addRun adds consecutive edges of one row, and returns the dice of the last.
func (b *batch[S, V, P]) addRun(row int, place uint32, values []V, dice scheduler.Dice) scheduler.Dice {
	lo, hi := b.len, b.len+len(values)
	value := b.column[row]
	from, ownValues, ownDice, places := b.from[lo:hi], b.values[lo:hi], b.dice[lo:hi], b.places[lo:hi]
	for i := range values {
		dice += diceStride
		from[i], ownValues[i], ownDice[i], places[i] = value, values[i], dice, place+uint32(i)
	}
	b.len = hi
	return dice
}
