package main

import "math"

// stepTuned knows that all edges have one chance, so it draws only how many to skip.
func (p *plainNetwork) stepTuned(beta float64) {
	next, random, scale := p.next[:0], p.random, 1/math.Log1p(-beta)
	gap := func() int { return int(math.Log(float64(draw(&random)>>11+1)/(1<<53)) * scale) }
	skip := gap()
	for _, person := range p.sick {
		contacts := p.contacts[p.starts[person]:p.starts[person+1]]
		for ; skip < len(contacts); skip += 1 + gap() {
			if other := contacts[skip]; !p.caught[other] {
				p.caught[other] = true
				next = append(next, other)
			}
		}
		skip -= len(contacts)
		if draw(&random)>>1 >= recovers {
			next = append(next, person)
		}
	}
	p.sick, p.next, p.random = next, p.sick, random
}

// plainLists are the contacts as one would write them first.
type plainLists [][]int32

func newPlainLists(nodes int, pairs [][2]int32) plainLists {
	lists := make(plainLists, nodes)
	for _, pair := range pairs {
		lists[pair[0]] = append(lists[pair[0]], pair[1])
		lists[pair[1]] = append(lists[pair[1]], pair[0])
	}
	return lists
}

func (lists plainLists) step(p *plainNetwork, beta float64) {
	next, random, crosses := p.next[:0], p.random, uint64(beta*(1<<63))
	for _, person := range p.sick {
		contacts := lists[person]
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
