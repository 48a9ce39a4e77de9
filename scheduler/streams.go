package scheduler

import (
	"math/rand/v2"

	"github.com/swath-ecs/swath/store"
)

// An entityStream is the random numbers that one call of Dice or Rand returns.
type entityStream struct {
	dice Dice
	rand rand.Rand // draws from dice
}

// A streamPool has a stream for each such call, until the step returns.
type streamPool struct {
	pages []*[soloRows]entityStream
	used  int

	// The tile or task that they are for.
	system  *system
	tableID uint32
	first   int
}

// streamOf starts e's stream for this frame and system.
func (p *place) streamOf(e store.Entity) *entityStream {
	pool := &p.streams
	if pool.system != p.system || pool.tableID != p.tableID || pool.first != p.first {
		pool.system, pool.tableID, pool.first, pool.used = p.system, p.tableID, p.first, 0
	}
	if pool.used == len(pool.pages)*soloRows {
		pool.pages = append(pool.pages, new([soloRows]entityStream))
	}
	s := &pool.pages[uint(pool.used)/soloRows][uint(pool.used)%soloRows]
	pool.used++
	seedDice(&s.dice, &e, p.diceKey())
	return s
}

func (p *place) diceOf(e store.Entity) *Dice { return &p.streamOf(e).dice }

func (p *place) random(e store.Entity) *rand.Rand {
	s := p.streamOf(e)
	s.rand = *rand.New(&s.dice)
	return &s.rand
}
