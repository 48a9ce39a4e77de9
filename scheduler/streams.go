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
	pages []*[streamsPerPage]entityStream
	used  int

	// The tile or task that they are for.
	system  *system
	tableID uint32
	first   int
}

const streamsPerPage = 128

func (p *streamPool) reserve(streams int) {
	for len(p.pages)*streamsPerPage < streams {
		p.pages = append(p.pages, new([streamsPerPage]entityStream))
	}
}

// streamOf starts e's stream for this frame and system.
func (p *place) streamOf(e store.Entity) *entityStream {
	pool := &p.streams
	if pool.system != p.system || pool.tableID != p.tableID || pool.first != p.first {
		pool.system, pool.tableID, pool.first, pool.used = p.system, p.tableID, p.first, 0
	}
	pool.reserve(pool.used + 1)
	s := &pool.pages[uint(pool.used)/streamsPerPage][uint(pool.used)%streamsPerPage]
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
