package delta_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/delta"
	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/index"
)

var seeds = flag.Uint64("seeds", 12, "the number of random histories")

// A player changes a game at random. Values are drawn from few, so they often change back.
type player struct {
	*game
	*rand.Rand
	t      testing.TB
	frames *scheduler.Scheduler
	ring   *snapshot.Ring
	kept   []snapshot.Checkpoint
	saved  []byte
}

func newPlayer(t testing.TB, dice *rand.Rand) *player {
	p := &player{game: newGame(t), Rand: dice, t: t}
	p.ring = snapshot.NewRing(p.World, 4)
	var err error
	p.frames, err = scheduler.New(p.World, scheduler.Options{Workers: 1}, scheduler.System{Name: "turnover", Create: p.turnover})
	check.OK(t, err)
	t.Cleanup(p.frames.Close)
	return p
}

// turnover moves some entities, and replaces others by newborns.
func (p *player) turnover(s *scheduler.Setup) scheduler.Step {
	position, births, deaths := scheduler.Writes(s, p.position), scheduler.Births[struct{ At vec }](s, p.position), s.Deaths()
	return s.EachTile(func(t scheduler.Tile) {
		for i := range position.In(t) {
			switch p.IntN(24) {
			case 0:
				deaths.Mark(t, i)
			case 1:
				births.In(t).Add(struct{ At vec }{p.vec()})
			case 2, 3:
				position.In(t)[i] = p.vec()
			}
		}
	})
}

func (p *player) vec() vec     { return vec{X: float32(p.IntN(4)), Z: float32(p.IntN(2))} }
func (p *player) word() string { return []string{"", "a", "bcd"}[p.IntN(3)] }

func (p *player) value(other store.Entity) store.Value {
	return []store.Value{
		p.position.Of(p.vec()), p.stats.Of(stats{p.IntN(2) == 0, p.IntN(2) - 1, other}), p.name.Of(p.word()),
		p.bag.Of(bag{Items: []string{p.word()}, Coins: map[string]int32{"x": 1, p.word(): 2}, Spare: new(p.vec())}), p.bag.Of(bag{}),
		p.boss.Of(struct{}{}), p.stunned.Of(uint8(p.IntN(2))), p.burning.Of(struct{}{}), p.shout.Of(p.word()),
		p.selected.Of(p.Int32N(2)), p.parent.To(other),
	}[p.IntN(11)]
}

// act makes one change that the present timeline can have.
func (p *player) act() {
	all := entitiesOf(p.World)
	if len(all) < 4 {
		p.SpawnBatch(5, p.position.Of(p.vec()))
		return
	}
	e, other, types := all[p.IntN(len(all))], all[p.IntN(len(all))], p.Components()
	actions := []func(){
		func() { p.Add(p.Spawn(p.position.Of(p.vec())), p.value(other)) },
		func() { p.SpawnBatch(p.IntN(max(100-len(all), 2)), p.value(other)) },
		func() { p.Clone(e) },
		func() { p.Destroy(e) },
		func() { p.Add(e, p.value(other)) },
		func() { p.Add(e, p.value(other)) },
		func() { p.Add(e, p.value(other)) },
		func() { p.position.Set(e, p.vec()) },
		func() {
			if types := p.ComponentsOf(e); len(types) > 0 {
				p.Remove(e, types[p.IntN(len(types))])
			}
		},
		func() { p.stunned.RemoveAll(p.Query(store.With(p.stunned))) },
		func() { p.stats.AddAll(p.Query(store.With(p.boss)), stats{Level: p.IntN(2)}) },
		func() { p.Query(store.With(types[p.IntN(len(types))], p.position)).DestroyAll() },
		func() { p.Disable(e) },
		func() { p.Enable(e) },
		func() {
			// No stamp tells of this.
			for holder := range p.Query(store.With(p.bag)).Entities() {
				if b, _ := p.bag.Get(holder); b.Spare != nil {
					*b.Spare = p.vec()
				}
			}
		},
		func() { p.likes.Link(e, other) },
		func() {
			check.OK(p.t, p.roads.Set(graph.Edge[stats]{From: e, To: other, Value: stats{Level: p.IntN(2)}}))
		},
		func() { p.wires.Link(e, other) },
		func() {
			var edges []graph.Edge[stats]
			for _, from := range all[:min(len(all), 20)] {
				edges = append(edges, graph.Edge[stats]{From: from, To: e, Value: stats{Awake: p.IntN(2) == 0}})
			}
			check.OK(p.t, p.roads.SetAll(edges))
		},
		func() {
			t := p.Lookup([]string{"g.likes", "g.roads", "g.wires"}[p.IntN(3)])
			for source, target := range t.Links() {
				p.SetLink(t, source, target, p.IntN(3) > 0)
			}
		},
		func() { p.score.Set(p.Int64N(3)) },
		func() { p.news.Set(slices.Repeat([]string{p.word()}, p.IntN(3))) },
		func() { p.heat.Set(lattice.Cell(p.IntN(72)), uint16(p.IntN(2))) },
		func() { p.position.SortBy(p.Query(store.With(p.position)), func(v *vec) int64 { return int64(v.X) }) },
		p.Shrink,
		func() { check.OK(p.t, p.frames.Step(1)) },
	}
	actions[p.IntN(len(actions))]()
}

// travel sometimes keeps the world's state, or takes it to another timeline.
func (p *player) travel() {
	switch n := p.IntN(60); {
	case n < 14:
		checkpoint, err := p.ring.Checkpoint()
		check.OK(p.t, err)
		p.kept = append(p.kept[max(0, len(p.kept)-3):], checkpoint)
	case n < 24 && len(p.kept) > 0:
		p.kept = p.kept[:1+p.IntN(len(p.kept))]
		check.OK(p.t, p.ring.Rewind(p.kept[len(p.kept)-1]))
	case n == 24 || n == 25:
		p.saved = save(p.t, p.World)
	case n == 26 && p.saved != nil:
		load(p.t, p.World, p.saved)
		p.kept = nil
	case n == 27:
		p.Restart()
		p.kept = nil
	}
}

func save(t testing.TB, w *store.World) []byte {
	var file bytes.Buffer
	check.OK(t, snapshot.Save(&file, w))
	return file.Bytes()
}

func load(t testing.TB, w *store.World, saved []byte) {
	file, err := snapshot.Open(bytes.NewReader(saved), int64(len(saved)), snapshot.Limits{})
	check.OK(t, err)
	check.OK(t, file.Load(w))
}

// A client is a replica behind a network that loses, repeats and reorders.
type client struct {
	*player
	feed     *delta.Feed
	replica  *delta.Replica
	sends    func(*store.Type) bool
	sees     func(store.Entity) bool // in the server's world
	expected map[uint64]map[fact]string
	deltas   [][]byte
	acks     []uint64
	applied  int

	// These follow the replica.
	locals   []store.Entity
	living   map[store.Entity]bool
	tracker  *store.Tracker
	stunned  map[store.Entity]bool
	byName   *index.Index[string]
	predicts bool
}

const senderSlots = 1000

func newClient(server *player, source *delta.Source) *client {
	c := &client{
		player: newPlayer(server.t, server.Rand), sends: simulated, sees: everyEntity, predicts: server.IntN(2) == 0,
		expected: map[uint64]map[fact]string{}, living: map[store.Entity]bool{}, stunned: map[store.Entity]bool{},
	}
	c.feed, c.replica = source.NewFeed(c.chooseFilter(server)), delta.NewReplica(c.World, delta.Options{Slots: senderSlots})
	if c.IntN(4) == 0 {
		return c // which has no hooks, and so takes the store's fast paths
	}
	c.OnCreate(func(e store.Entity) { c.living[e] = true })
	c.OnDestroy(func(e store.Entity) { delete(c.living, e) })
	c.tracker, c.byName = c.game.stunned.Track(), index.ByValue(c.name)
	return c
}

func (c *client) chooseFilter(server *player) (filter delta.Filter) {
	var listed []store.AnyComponent
	names := make(map[string]bool)
	for _, t := range slices.Concat(server.Components(), server.Resources()) {
		if c.IntN(2) == 0 && t.Name()[0] == 'g' {
			listed, names[t.Name()] = append(listed, t), true
		}
	}
	switch c.IntN(4) {
	case 0:
		listed, names["g.position"] = append(listed, server.position), true
		filter.Only, c.sends = listed, func(t *store.Type) bool { return names[t.Name()] }
	case 1:
		filter.Except, c.sends = listed, func(t *store.Type) bool { return simulated(t) && !names[t.Name()] }
	}
	if c.IntN(3) > 0 {
		far := float32(c.IntN(4))
		c.sees = func(e store.Entity) bool {
			at, placed := server.position.Get(e)
			return !placed || at.X != far
		}
		filter.Entities = func(yield func(store.Entity) bool) {
			for _, e := range entitiesOf(server.World) {
				if c.sees(e) && !yield(e) {
					return
				}
			}
		}
	}
	return filter
}

// deliver calls f with some of the messages, and returns those that are still on their way.
func deliver[T any](dice *rand.Rand, messages []T, f func(T)) (left []T) {
	for _, m := range messages {
		n := dice.IntN(10)
		if n < 4 {
			f(m)
		}
		if n == 0 || n > 5 {
			left = append(left, m)
		}
	}
	return left
}

func (c *client) exchange(server *player, version uint64) {
	if c.IntN(5) > 0 {
		data, err := c.feed.Append(nil)
		check.OK(c.t, err)
		c.deltas, c.expected[version] = append(c.deltas, data), factsOf(server.World, c.sends, c.sees)
	}
	c.deltas = deliver(c.Rand, c.deltas, c.receive)
	c.acks = deliver(c.Rand, c.acks, func(version uint64) { check.OK(c.t, c.feed.Ack(version)) })
}

func (c *client) receive(data []byte) {
	before := c.Checksum()
	if err := c.replica.Apply(data); errors.Is(err, delta.ErrOrder) {
		check.Equal(c.t, "the checksum after a refusal", c.Checksum(), before)
	} else {
		check.OK(c.t, err)
		c.applied++
		c.check()
		c.liveLocally()
	}
	c.acks = append(c.acks, c.replica.Version())
}

func (c *client) check() {
	sent := func(t *store.Type) bool { return t.Role() != store.RoleResource || c.sends(t) }
	got := factsOf(c.World, sent, func(e store.Entity) bool { return e.Index() < senderSlots })
	sameFacts(c.t, fmt.Sprint("version ", c.replica.Version()), got, c.expected[c.replica.Version()])
	for _, e := range c.locals {
		has(c.t, c.name, e, "local")
	}
	if c.tracker == nil {
		return
	}
	added, removed := c.tracker.Drain()
	for _, e := range removed {
		delete(c.stunned, e)
	}
	for _, e := range added {
		c.stunned[e] = true
	}
	named, children, stunned := 0, 0, 0
	for _, e := range entitiesOf(c.World) {
		check.Equal(c.t, "known to the hooks", c.living[e], true)
		check.Equal(c.t, "known to the tracker", c.stunned[e], c.game.stunned.Has(e))
		if c.stunned[e] {
			stunned++
		}
		if name, ok := c.name.Get(e); ok && name == "a" && c.Enabled(e) {
			named++
		}
		children += c.parent.CountSources(e)
	}
	check.Equal(c.t, "the hooks' count", len(c.living), c.Len())
	check.Equal(c.t, "the tracker's count", len(c.stunned), stunned)
	check.Equal(c.t, "the index's count", c.byName.Count("a"), named)
	check.Equal(c.t, "the relation's count", children, c.Query(store.With(c.parent), store.IncludeDisabled()).Len())
}

// liveLocally does what a client may do between deltas.
func (c *client) liveLocally() {
	c.locals = append(c.locals, c.Spawn(c.name.Of("local")))
	if len(c.locals) > 3 {
		c.Destroy(c.locals[0])
		c.locals = c.locals[1:]
	}
	if !c.predicts {
		return
	}
	checkpoint, err := c.ring.Checkpoint()
	check.OK(c.t, err)
	for range 3 {
		c.act()
	}
	for _, e := range entitiesOf(c.World) {
		if _, sent := c.expected[c.replica.Version()][fact{entity: e}]; !sent && e.Index() < senderSlots {
			c.t.Fatalf("the local entity %v has one of the sender's slots", e)
		}
	}
	if c.IntN(4) == 0 && c.tracker == nil && len(c.kept) > 0 {
		// Further back than the feed knows.
		checkpoint, c.locals = c.kept[0], nil
	}
	check.OK(c.t, c.ring.Rewind(checkpoint))
	c.kept = []snapshot.Checkpoint{checkpoint}
}

func TestAReplicaEqualsTheFilteredWorldAfterEveryDelta(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			server := newPlayer(t, rand.New(rand.NewPCG(seed, 18)))
			source := delta.NewSource(server.World)
			var clients []*client
			for round := range 100 {
				if round%20 == 0 {
					clients = append(clients, newClient(server, source))
				}
				if len(clients) > 2 && server.IntN(4) == 0 {
					clients[0].leave()
					clients = clients[1:]
				}
				for range server.IntN(6) {
					server.act()
					server.travel()
				}
				source.Capture()
				for _, c := range clients {
					c.exchange(server, source.Version())
				}
			}
			for _, c := range clients {
				c.leave()
			}
		})
	}
}

func (c *client) leave() {
	c.feed.Close()
	if c.applied == 0 {
		c.t.Fatal("a client has applied no delta")
	}
}

func TestADeltaHoldsNothingThatHasNotChanged(t *testing.T) {
	for seed := range *seeds {
		server := newPlayer(t, rand.New(rand.NewPCG(seed, 19)))
		p := newPipe(t, server.World, newGame(t).World, delta.Filter{}, delta.Options{})
		for range 60 {
			server.act()
		}
		p.sync()
		idle := p.sync()
		if idle >= 100 {
			t.Fatalf("an unchanged world gives %d bytes", idle)
		}
		checkpoint, err := server.ring.Checkpoint()
		check.OK(t, err)
		for range 10 {
			server.act()
		}
		check.OK(t, server.ring.Rewind(checkpoint))
		check.Equal(t, "the size after changes and a rewind", p.sync(), idle)

		server.position.SortBy(server.Query(store.With(server.position)), func(*vec) int64 { return server.Int64() })
		for rows := range server.Query(store.With(server.stats)).Tables() {
			server.stats.Write(rows)
		}
		server.selected.AddAll(server.Query(), 7)
		server.Shrink()
		check.Equal(t, "the size after rows have moved and been opened", p.sync(), idle)

		load(t, server.World, save(t, server.World))
		check.Equal(t, "the size after a load of the same state", p.sync(), idle)
		p.checkEqual()
	}
}
