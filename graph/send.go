package graph

import (
	"math/bits"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A Message is what crosses one edge. It starts as zero.
type Message[P any] struct {
	Part P
	Sent bool
}

// Send sends a part to the far end of the edge, in place of any earlier one.
func (m *Message[P]) Send(part P) { m.Part, m.Sent = part, true }

// A Sender sends messages along the edges of a tile's entities.
type Sender[S, V, P any] struct {
	graph   *Graph[V]
	from    scheduler.Column[S]
	cross   func([]S, []V, []scheduler.Dice, []Message[P])
	to      scheduler.Accumulator[P]
	mask    scheduler.Mask
	batches scheduler.Workspace[batch[S, V, P]]
	salt    uint64
}

// Sends declares that a tile step sends messages along g's edges, from the entities that
// have the component from. If that is [store.Switchable], they are the active nodes, and
// the others cost next to nothing. The step takes a [scheduler.Setup.Mask].
//
// Cross decides what crosses some edges. For each it gets the sending entity's value, the
// edge's value, and dice that are the edge's own. It must treat each edge on its own,
// and runs on several goroutines at once. For a kernel like this, swathgen writes it as relaxRows:
//
//	//swath:kernel
//	func relax(distance, length *float32, _ *scheduler.Dice, m *graph.Message[float32]) {
//		m.Send(*distance + *length)
//	}
//
// The parts reach the target as those of [scheduler.Accumulates] do, when the step has ended.
// With [scheduler.Waking] they can make their entities active.
func Sends[S, V, P any](s *scheduler.Setup, g *Graph[V], from store.Readable[S],
	cross func(from []S, edges []V, dice []scheduler.Dice, out []Message[P]), to scheduler.Target[P],
) *Sender[S, V, P] {
	if cross == nil {
		panic("graph: Sends with a nil function")
	}
	s.Consults(g)
	return &Sender[S, V, P]{
		graph: g, from: scheduler.Reads(s, from), cross: cross, to: scheduler.Accumulates(s, to), mask: s.Mask(),
		batches: scheduler.NewWorkspace(s, newBatch[S, V, P]),
		salt:    mix.Fold(core.LinkSalt(g.typ.Name()), g.senders.next(s)),
	}
}

// senders numbers those that one system has on a graph, so that their dice differ.
type senders struct {
	of    *scheduler.Setup
	count uint64
}

func (all *senders) next(s *scheduler.Setup) uint64 {
	if all.of != s {
		*all = senders{of: s}
	}
	all.count++
	return all.count
}

// Send tries every edge that leads from the tile's entities. Call it, or [Sender.Sample], at most once for a tile.
//
// An edge's dice depend on the same things as those of its entity, and on its place among that entity's edges.
func (s *Sender[S, V, P]) Send(t scheduler.Tile) {
	b := s.begin(t)
	_, values := s.graph.out.Arrays()
	for row := range s.mask.Rows(t) {
		e := b.entities[row]
		lo, hi := s.graph.out.SpanOfLiving(e)
		for dice := b.diceOf(e); lo < hi; {
			n := min(int(hi-lo), batchSize-b.len)
			dice = b.addRun(row, lo, values[lo:][:n], dice)
			lo += uint32(n)
			if b.len == batchSize {
				s.flush(t, b)
			}
		}
	}
	s.flush(t, b)
}

func (s *Sender[S, V, P]) begin(t scheduler.Tile) *batch[S, V, P] {
	b := s.batches.In(t)
	b.len, b.entities, b.column = 0, t.Entities(), s.from.In(t)
	b.key = mix.Fold(uint64(*t.Dice(0)), s.salt)
	return b
}

// flush lets the batch's edges be crossed, and delivers the messages.
func (s *Sender[S, V, P]) flush(t scheduler.Tile, b *batch[S, V, P]) {
	n := b.len
	if n == 0 {
		return
	}
	b.len = 0
	out := b.out[:n]
	clear(out)
	s.cross(b.from[:n], b.values[:n], b.dice[:n], out)
	sent := b.sent[:0]
	for first := 0; first < n; first += wordBits {
		for word := sentBits(out[first:min(first+wordBits, n)]); word != 0; word &= word - 1 {
			sent = append(sent, uint8(first+bits.TrailingZeros64(word)))
		}
	}
	// The far ends are fetched in a loop of their own, so that the cache misses overlap.
	members, _ := s.graph.out.Arrays()
	ends, parts := b.ends[:len(sent)], b.parts[:len(sent)]
	for i, lane := range sent {
		ends[i], parts[i] = members[b.places[lane]], out[lane].Part
	}
	s.to.AddEach(t, ends, parts)
}

const wordBits = 64

// sentBits does not branch, since which edges are crossed is hard to predict.
func sentBits[P any](messages []Message[P]) (sent uint64) {
	for i := len(messages) - 1; i >= 0; i-- {
		sent = 2*sent + oneIf(messages[i].Sent)
	}
	return sent
}

func oneIf(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
