package main

import "math"

// A plainNetwork is the model on bare slices.
type plainNetwork struct {
	starts     []int32 // of each person's contacts, and then their end
	contacts   []int32
	caught     []bool
	sick, next []int32
	random     uint64
}

// newPlainNetwork puts all lists in one array, which is faster to build and to walk than a [][]int32.
func newPlainNetwork(nodes int, pairs [][2]int32) *plainNetwork {
	starts, contacts := make([]int32, nodes+1), make([]int32, 2*len(pairs))
	for _, pair := range pairs {
		starts[pair[0]]++
		starts[pair[1]]++
	}
	for i := range nodes {
		starts[i+1] += starts[i]
	}
	for _, pair := range pairs {
		for end, person := range pair {
			starts[person]--
			contacts[starts[person]] = pair[1-end]
		}
	}
	return &plainNetwork{starts: starts, contacts: contacts, caught: make([]bool, nodes)}
}

var recovers = uint64(math.Round(recovery * (1 << 63)))

// draw is SplitMix64, which inlines.
func draw(state *uint64) uint64 {
	*state += 0x9e3779b97f4a7c15
	x := (*state ^ *state>>30) * 0xbf58476d1ce4e5b9
	return (x ^ x>>27) * 0x94d049bb133111eb
}

// step draws for each edge, and looks at its far end only if the illness crosses.
func (p *plainNetwork) step(beta float64) {
	next, random, crosses := p.next[:0], p.random, uint64(beta*(1<<63))
	for _, person := range p.sick {
		contacts := p.contacts[p.starts[person]:p.starts[person+1]]
		for i := range contacts {
			if draw(&random)>>1 < crosses && !p.caught[contacts[i]] {
				p.caught[contacts[i]] = true
				next = append(next, contacts[i])
			}
		}
		if draw(&random)>>1 >= recovers {
			next = append(next, person)
		}
	}
	p.sick, p.next, p.random = next, p.sick, random
}

// outbreak runs one replicate.
func (p *plainNetwork) outbreak(step func(*plainNetwork, float64), beta float64, seed uint64) {
	clear(p.caught)
	p.random = seed
	for person := range int32(firstIll) {
		p.caught[person], p.sick = true, append(p.sick, person)
	}
	for len(p.sick) > 0 {
		step(p, beta)
	}
}
