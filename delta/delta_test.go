package delta_test

import (
	"math/rand/v2"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
	"unique"

	"github.com/swath-ecs/swath/delta"
	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

func newGames(t testing.TB, options delta.Options) (server, client *game, p *pipe) {
	server, client = newGame(t), newGame(t)
	return server, client, newPipe(t, server.World, client.World, delta.Filter{}, options)
}

func TestADeltaIsLittleMoreThanTheChangedBytes(t *testing.T) {
	const n = 100_000
	for _, shuffled := range []bool{false, true} {
		c := newCrowd(t, n, shuffled)
		c.move(100)
		if size, changed := c.sync(), 12*n/100; size < changed || size > changed*3/2 {
			t.Errorf("%d changed bytes give a delta of %d", changed, size)
		}
		if size := c.sync(); size >= 100 {
			t.Errorf("an unchanged world gives %d bytes", size)
		}
	}
}

func TestAValueThatChangesBackWhileDeltasAreInFlight(t *testing.T) {
	server, client, p := newGames(t, delta.Options{})
	e := server.Spawn(server.position.Of(vec{X: 1}))
	p.sync()
	server.position.Set(e, vec{X: 2})
	fleeting := server.Spawn()
	check.OK(t, p.replica.Apply(p.next()))
	has(t, client.position, e, vec{X: 2})
	check.Equal(t, "alive", client.Alive(fleeting), true)

	server.position.Set(e, vec{X: 1})
	server.Destroy(fleeting)
	check.OK(t, p.replica.Apply(p.next()))
	p.checkEqual()
}

func TestHooksRunOnceAndSeeAWholeChange(t *testing.T) {
	server, client, p := newGames(t, delta.Options{})
	var heard []string
	client.OnCreate(func(store.Entity) { heard = append(heard, "create") })
	client.boss.OnAdd(func(e store.Entity, _ struct{}) {
		name, _ := client.name.Get(e)
		heard = append(heard, "boss "+name)
		client.Defer(func() { check.Equal(t, "the entities that deferred work sees", client.Len(), server.Len()) })
	})
	e := server.Spawn(server.position.Of(vec{}))
	check.OK(t, p.replica.Apply(p.next()))
	p.sync()
	server.Change(e, []store.Value{server.boss.Of(struct{}{}), server.name.Of("Ogre")})
	server.Spawn()
	check.OK(t, p.replica.Apply(p.next()))
	p.sync()
	check.Slice(t, "the hooks", heard, "create", "boss Ogre", "create")
}

func TestAHookThatPanicsLeavesTheDeltaApplied(t *testing.T) {
	server, client, p := newGames(t, delta.Options{})
	client.OnCreate(func(store.Entity) { panic("ouch") })
	server.SpawnBatch(3, server.name.Of("x"))
	check.Panics(t, "ouch", func() { p.sync() })
	p.checkEqual()
	check.Equal(t, "the version", p.replica.Version(), 1)
}

func TestATargetThatLeavesTheAreaTakesOnlyItsLinks(t *testing.T) {
	server, client := newGame(t), newGame(t)
	child, parent := server.Spawn(), server.Spawn()
	server.parent.Link(child, parent)
	server.likes.Link(child, parent)
	area := []store.Entity{child, parent, 0, child}
	p := newPipe(t, server.World, client.World, delta.Filter{Entities: slices.Values(area)}, delta.Options{})
	for _, visible := range []bool{true, false, true} {
		area[1] = 0
		if visible {
			area[1] = parent
		}
		p.sync()
		check.Slice(t, "child, parent and links", []bool{client.Alive(child), client.Alive(parent), client.parent.Has(child, parent), client.likes.Has(child, parent)},
			true, visible, visible, visible)
	}
}

func TestWhatIsOutsideTheAreaCostsNoBytes(t *testing.T) {
	server := newGame(t)
	area := server.Query(store.With(server.boss))
	server.Spawn(server.boss.Of(struct{}{}))
	p := newPipe(t, server.World, newGame(t).World, delta.Filter{Entities: area.Entities()}, delta.Options{})
	p.sync()
	idle := p.sync()
	hidden := slices.Clone(server.SpawnBatch(3, server.position.Of(vec{})).Entities())
	check.Equal(t, "the size after births", p.sync(), idle)
	server.position.Set(hidden[0], vec{X: 1})
	server.wires.Link(hidden[0], hidden[1])
	server.Destroy(hidden[2])
	check.Equal(t, "the size after changes", p.sync(), idle)
}

func TestLocalEntitiesAndComponents(t *testing.T) {
	server, client, p := newGames(t, delta.Options{Slots: 4})
	sprite := store.Register[string](client.World, "local.sprite")
	hero, doomed := server.Spawn(server.position.Of(vec{}), server.name.Of("Ann")), server.Spawn(server.position.Of(vec{}))
	spark := client.Spawn(client.position.Of(vec{Y: 9}))
	p.sync()
	sprite.Add(hero, "hero.png")
	client.likes.Link(hero, spark)
	client.name.Set(hero, "Me")
	client.position.Remove(hero)
	client.Destroy(doomed)
	second := client.Spawn()
	server.position.SetAll(server.Query(), vec{X: 1})
	p.sync()
	has(t, client.position, hero, vec{X: 1})
	has(t, client.name, hero, "Me")
	check.Equal(t, "what was destroyed locally is alive", client.Alive(doomed), false)

	check.OK(t, p.feed.Ack(0))
	p.sync()
	has(t, client.name, hero, "Ann")
	has(t, client.position, doomed, vec{X: 1})
	has(t, sprite, hero, "hero.png")
	has(t, client.position, spark, vec{Y: 9})
	check.Equal(t, "the local link and entity", client.likes.Has(hero, spark) && client.Alive(second), true)

	server.SpawnBatch(3)
	refused(t, client.World, p.replica, p.next(), delta.ErrMismatch, "local entity 4v1", "Options.Slots")
	client.likes.Unlink(hero, spark)
	client.Destroy(spark)
	p.sync()
	check.Equal(t, "the entities", client.Len(), server.Len()+1)
}

func TestANewReplicaReplacesTheEntitiesOfAnotherFeed(t *testing.T) {
	server, client, old := newGames(t, delta.Options{Slots: 10})
	a, b := server.Spawn(server.name.Of("old")), server.Spawn()
	server.likes.Link(b, a)
	server.parent.Link(b, a)
	old.sync()
	local := client.Spawn()

	restarted := newGame(t)
	restarted.SpawnBatch(2, restarted.position.Of(vec{}))
	p := newPipe(t, restarted.World, client.World, delta.Filter{Only: []store.AnyComponent{restarted.position}}, delta.Options{})
	check.Equal(t, "the new replica's version", p.replica.Version(), 0)
	first := p.next()
	refused(t, client.World, old.replica, first, delta.ErrMismatch, "another feed")
	check.OK(t, p.replica.Apply(first))
	check.Equal(t, "the local entity is alive", client.Destroy(local), true)
	p.checkEqual()
}

func TestAReplicaThatGoesBackMakesTheFeedStartAgain(t *testing.T) {
	for name, goBack := range map[string]func(*game, []byte){
		"restart": func(g *game, _ []byte) { g.Restart() },
		"load":    func(g *game, saved []byte) { load(t, g.World, saved) },
	} {
		server, client, p := newGames(t, delta.Options{})
		first := server.Spawn(server.name.Of(name))
		p.sync()
		saved := save(t, client.World)
		server.Destroy(first)
		server.SpawnBatch(2)
		p.sync()
		goBack(client, saved)
		refused(t, client.World, p.replica, p.next(), delta.ErrOrder, "builds on version 2")
		check.Equal(t, "the version", p.replica.Version(), 0)
		check.OK(t, p.feed.Ack(0))
		p.sync()
		p.checkEqual()
	}
}

// withMagic installs a plugin that gives e a component of its own.
func withMagic(t testing.TB, w *store.World, e store.Entity) *plugin.Engine {
	engine, err := plugin.NewEngine(w, plugin.Options{})
	check.OK(t, err)
	t.Cleanup(func() { engine.Close() })
	check.OK(t, engine.Install(&plugin.Plugin{
		ID: "late.magic", Version: plugin.Version{Major: 1}, API: plugin.APIVersion(),
		Install: func(*plugin.Scope) error {
			store.Register[int32](w, "late.magic.mana").Add(e, 7)
			return nil
		},
	}))
	return engine
}

func TestTypesThatComeAndGo(t *testing.T) {
	server, client, p := newGames(t, delta.Options{})
	e := server.Spawn(server.name.Of("x"))
	p.sync()
	engine := withMagic(t, server.World, e)
	refused(t, client.World, p.replica, p.next(), delta.ErrMismatch, `"late.magic.mana" is not registered`)
	mana := store.Register[int32](client.World, "late.magic.mana")
	p.sync()
	has(t, mana, e, 7)
	check.OK(t, engine.Uninstall("late.magic"))
	p.sync()
	p.checkEqual()
}

func TestValuesOfTheStandardLibraryComeEqual(t *testing.T) {
	type login struct {
		At   time.Time
		From netip.Addr
		Role unique.Handle[string]
	}
	from, to := store.NewWorld(), store.NewWorld()
	sent := login{time.Unix(1e9, 5).UTC(), netip.MustParseAddr("::1"), unique.Make("admin")}
	e, logins := from.Spawn(store.Register[login](from, "t.login").Of(sent)), store.Register[login](to, "t.login", store.Switchable())
	newPipe(t, from, to, delta.Filter{}, delta.Options{}).sync()
	got, _ := logins.Get(e)
	check.Equal(t, "the login", got, sent)
}

func TestValuesThatCannotBeSentFailOnlyTheirFeeds(t *testing.T) {
	type node struct{ Next *node }
	w := store.NewWorld()
	calls := store.Register[struct{ Do func() }](w, "t.call")
	ids := store.Register[unique.Handle[int]](w, "t.id")
	nodes := store.Register[node](w, "t.node")
	loop := new(node)
	loop.Next = loop
	w.Spawn(nodes.Of(node{loop}))
	source := delta.NewSource(w)
	only := func(types ...store.AnyComponent) *delta.Feed { return source.NewFeed(delta.Filter{Only: types}) }
	withCalls, withIDs, withNodes, bare := only(calls), only(ids), only(nodes), only([]store.AnyComponent{}...)
	source.Capture()
	data, err := withCalls.Append([]byte("kept"))
	check.Error(t, err, `component "t.call": field Do`, "Filter.Except")
	check.Equal(t, "the buffer", string(data), "kept")
	_, err = withIDs.Append(nil)
	check.Error(t, err, `"t.id"`, "unique.Handle[int]")
	_, err = withNodes.Append(nil)
	check.Error(t, err, `"t.node"`, "cycle")
	_, err = bare.Append(nil)
	check.OK(t, err)

	loop.Next = nil
	to := store.NewWorld()
	copies := store.Register[node](to, "t.node")
	(&pipe{t, w, to, source, withNodes, delta.NewReplica(to, delta.Options{})}).sync()
	has(t, copies, entitiesOf(w)[0], node{&node{}})
}

func TestMisuse(t *testing.T) {
	server, client, p := newGames(t, delta.Options{})
	check.Panics(t, "call Source.Capture", func() { _, _ = p.feed.Append(nil) })
	check.Panics(t, "entry 0", func() { p.source.NewFeed(delta.Filter{Only: []store.AnyComponent{client.name}}) })
	check.Panics(t, "entry 0", func() { p.source.NewFeed(delta.Filter{Except: []store.AnyComponent{server.Lookup("g.typo")}}) })
	check.Panics(t, "Slots is -1", func() { delta.NewReplica(client.World, delta.Options{Slots: -1}) })
	server.Spawn()
	check.Panics(t, "before spawning", func() { delta.NewReplica(server.World, delta.Options{Slots: 5}) })
	p.sync()
	check.Error(t, p.feed.Ack(2), "version 2", "is 1")

	server.Spawn()
	data := p.next()
	for range client.Query().Entities() {
		check.Panics(t, "loop", func() { _ = p.replica.Apply(data) })
	}
	apply := txn.Register(txn.New(client.World, txn.Options{}), "t.apply", func(_ *store.World, data []byte) error { return p.replica.Apply(data) })
	check.Panics(t, "transaction", func() { _ = apply.Run(data) })
	check.Equal(t, "the version", p.replica.Version(), 1)
	client.Defer(func() {
		check.OK(t, p.replica.Apply(data))
		p.checkEqual()
	})

	p.feed.Close()
	p.feed.Close()
	check.Panics(t, "after Close", func() { _, _ = p.feed.Append(nil) })
}

func TestFeedsAppendAtOnceAndBesideAFrame(t *testing.T) {
	server := newPlayer(t, rand.New(rand.NewPCG(3, 4)))
	source := delta.NewSource(server.World)
	var pipes []*pipe
	for range 3 {
		to := newGame(t).World
		pipes = append(pipes, &pipe{t, server.World, to, source, source.NewFeed(delta.Filter{}), delta.NewReplica(to, delta.Options{})})
	}
	var acks sync.WaitGroup
	for range 30 {
		source.Capture()
		want := factsOf(server.World, simulated, everyEntity)
		var appends sync.WaitGroup
		for _, p := range pipes {
			appends.Go(func() {
				data, _ := p.feed.Append(nil)
				if err := p.replica.Apply(data); err != nil {
					t.Error(err)
				}
				version := p.replica.Version()
				acks.Go(func() { _ = p.feed.Ack(version) })
			})
		}
		server.act()
		appends.Wait()
		for _, p := range pipes {
			sameFacts(t, "the replica", factsOf(p.to, simulated, everyEntity), want)
		}
	}
	acks.Wait()
}

func heapSize() int64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

func TestAReceiverThatFallsSilentCostsBoundedMemory(t *testing.T) {
	for _, c := range []struct{ joined, links bool }{{false, false}, {true, false}, {true, true}} {
		server, _, p := newGames(t, delta.Options{})
		hub, fan := server.Spawn(), server.Spawn()
		server.likes.Link(fan, hub)
		if c.joined {
			p.sync()
		}
		server.likes.Unlink(fan, hub)
		churn := func(rounds int) {
			for range rounds {
				server.Query(store.With(server.position)).DestroyAll()
				if batch := server.SpawnBatch(50, server.position.Of(vec{})); c.links {
					server.likes.LinkAll(batch, hub)
				}
				p.source.Capture()
				server.position.SetAll(server.Query(), vec{X: 1})
				server.heat.Write()[0]++
				p.source.Capture()
			}
		}
		churn(100)
		before := heapSize()
		churn(1000)
		// Each log that kept everything would take 200 kB.
		if grown := heapSize() - before; grown > 100_000 {
			t.Errorf("the heap has grown by %d bytes", grown)
		}
		p.sync()
		p.checkEqual()
	}
}

func TestALongSilenceStillEndsInASmallDelta(t *testing.T) {
	c := newCrowd(t, 2000, true)
	restless := entitiesOf(c.from)[:100]
	for round := range 200 {
		// The log drops its repeats several times, and must keep those that changed only early on.
		for _, e := range restless[round/4:] {
			c.position.Ptr(e).X++
		}
		c.source.Capture()
	}
	if size := c.sync(); size > 100*12*3/2 {
		t.Errorf("100 changed positions give %d bytes", size)
	}
	c.checkEqual()
}

func TestASteadyStateAllocatesNothing(t *testing.T) {
	plain := func(g *game) []store.AnyComponent {
		return []store.AnyComponent{g.position, g.stats, g.boss, g.stunned, g.parent, g.score, g.heat, g.Lookup("g.roads")}
	}
	server, client := newGame(t), newGame(t)
	all := slices.Clone(server.SpawnBatch(300, server.position.Of(vec{}), server.stats.Of(stats{})).Entities())
	server.parent.Link(all[1], all[2])
	check.OK(t, server.roads.Set(graph.Edge[stats]{From: all[1], To: all[2]}))
	area := server.Query(store.Without(server.burning), store.IncludeDisabled())
	p := newPipe(t, server.World, client.World, delta.Filter{Only: plain(server), Entities: area.Entities()}, delta.Options{})
	var data []byte
	var late [3]uint64
	frame := 0
	step := func() {
		frame++
		for _, e := range all[frame%7:][:100] {
			server.position.Ptr(e).X++
			server.stats.Ptr(e).Level++
		}
		server.Destroy(all[0])
		all[0] = server.Spawn(server.position.Of(vec{}), server.stats.Of(stats{}))
		if frame%2 == 0 {
			server.Change(all[10], []store.Value{server.boss.Of(struct{}{}), server.stunned.Of(1)})
			server.burning.Add(all[11], struct{}{})
			server.Disable(all[12])
		} else {
			server.Change(all[10], nil, server.boss, server.stunned)
			server.burning.Remove(all[11])
			server.Enable(all[12])
		}
		*server.score.Ptr()++
		server.heat.Set(lattice.Cell(frame%72), uint16(frame))

		p.source.Capture()
		data, _ = p.feed.Append(data[:0])
		check.OK(t, p.replica.Apply(data))
		check.OK(t, p.feed.Ack(late[frame%3]))
		late[frame%3] = p.replica.Version()
	}
	for range 50 {
		step()
	}
	check.NoAllocs(t, "a frame", step)
	check.Equal(t, "the last cell", client.heat.Get(lattice.Cell(frame%72)), uint16(frame))
}

func TestAReplicasOwnSystemsTakeNoneOfTheSendersSlots(t *testing.T) {
	const n = 20
	for name, replace := range map[string]func(*scheduler.Setup, store.Component[vec]) func(scheduler.Tile, int){
		"births and deaths": func(s *scheduler.Setup, position store.Component[vec]) func(scheduler.Tile, int) {
			births, deaths := scheduler.Births[struct{ At vec }](s, position), s.Deaths()
			return func(t scheduler.Tile, row int) {
				deaths.Mark(t, row)
				births.In(t).Add(struct{ At vec }{})
			}
		},
		"commands": func(s *scheduler.Setup, position store.Component[vec]) func(scheduler.Tile, int) {
			commands := s.Commands()
			return func(t scheduler.Tile, row int) {
				commands.In(t).Destroy(t.Entities()[row])
				commands.In(t).Spawn(position.Of(vec{}))
			}
		},
	} {
		from, to := store.NewWorld(), store.NewWorld()
		from.SpawnBatch(n, store.Register[vec](from, "t.position").Of(vec{}))
		position := store.Register[vec](to, "t.position")
		newPipe(t, from, to, delta.Filter{}, delta.Options{Slots: n}).sync()
		frames, err := scheduler.New(to, scheduler.Options{}, scheduler.System{Name: "replace", Create: func(s *scheduler.Setup) scheduler.Step {
			positions, each := scheduler.Reads(s, position), replace(s, position)
			return s.EachTile(func(t scheduler.Tile) {
				for row := range positions.In(t) {
					each(t, row)
				}
			})
		}})
		check.OK(t, err)
		check.OK(t, frames.Step(1))
		frames.Close()
		local := slices.DeleteFunc(entitiesOf(to), func(e store.Entity) bool { return e.Index() < n })
		check.Equal(t, "the local entities after "+name, len(local), n)
		check.Equal(t, "all entities after "+name, to.Len(), n)
	}
}

func TestAFewChangesInALargeWorld(t *testing.T) {
	c := newCrowd(t, 20_000, true)
	c.move(2000)
	c.sync()
	for rows := range c.query.Tables() {
		for i, e := range rows.Entities() {
			got, _ := c.to.Lookup("c.position").Get(e)
			check.Equal(t, "a position", got.(vec), c.position.Read(rows)[i])
		}
	}
}

func TestALateDeltaWithOlderTypesIsRefusedAfterARewind(t *testing.T) {
	server, client, p := newGames(t, delta.Options{})
	e := server.Spawn(server.position.Of(vec{}))
	store.Register[vec](client.World, "g.position0")
	p.sync()
	ring := snapshot.NewRing(client.World, 1)
	checkpoint, err := ring.Checkpoint()
	check.OK(t, err)
	server.Change(e, []store.Value{server.shout.Of("hey")})
	late := p.next()
	store.Register[vec](server.World, "g.position0")
	p.sync()
	check.OK(t, ring.Rewind(checkpoint))
	refused(t, client.World, p.replica, late, delta.ErrOrder, "started again at 3")
}

func TestAReplicaNeedsNoPairs(t *testing.T) {
	from, to := store.NewWorld(), store.NewWorld()
	position := store.Register[[2]float32](from, "t.position")
	store.Register[[2]float32](to, "t.position")
	spatial.NewPairs("t.pairs", position, spatial.PairOptions[float32]{Radius: 1, Skin: 1})
	from.Spawn(position.Of([2]float32{}))
	newPipe(t, from, to, delta.Filter{}, delta.Options{}).sync()
	check.Equal(t, "entities", to.Len(), 1)
}

func TestAFieldOfAnotherShapeIsRefused(t *testing.T) {
	withField := func(width int) *store.World {
		w := store.NewWorld()
		_, err := lattice.Register(w, "t.heat", lattice.Shape{Width: width, Height: 2, Periodic: true}, 0.0)
		check.OK(t, err)
		return w
	}
	p := newPipe(t, withField(2), withField(3), delta.Filter{}, delta.Options{})
	refused(t, p.to, p.replica, p.next(), delta.ErrMismatch, `"t.heat"`)
}

func TestATypeThatTheReplicaUninstallsIsMissed(t *testing.T) {
	from, to := store.NewWorld(), store.NewWorld()
	from.Spawn(store.Register[int32](from, "late.magic.mana").Of(7))
	engine := withMagic(t, to, 0)
	p := newPipe(t, from, to, delta.Filter{}, delta.Options{})
	p.sync()
	check.OK(t, engine.Uninstall("late.magic"))
	refused(t, to, p.replica, p.next(), delta.ErrMismatch, `"late.magic.mana" is not registered`)
}

func TestEdgesThatChangeInBulk(t *testing.T) {
	from, to := store.NewWorld(), store.NewWorld()
	roads := graph.NewDirected[int32](from, "t.roads")
	graph.NewDirected[int32](to, "t.roads")
	towns := from.SpawnBatch(3).Entities()
	p := newPipe(t, from, to, delta.Filter{}, delta.Options{})
	p.sync()
	check.OK(t, roads.SetAll([]graph.Edge[int32]{{Value: 4, From: towns[0], To: towns[1]}, {Value: 5, From: towns[2], To: towns[1]}}))
	p.sync()
	p.checkEqual()
	from.Restart()
	from.SpawnBatch(3)
	p.sync()
	p.checkEqual()
}
