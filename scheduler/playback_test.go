package scheduler_test

import (
	"math/rand/v2"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A nursery has components of every way to be packed and copied.
type nursery struct {
	*store.World
	tiny   store.Component[uint8]
	small  store.Component[int32]
	triple store.Component[[3]int32]
	pair   store.Component[[2]int64]
	large  store.Component[[5]int64]
	friend store.Component[store.Entity]
	text   store.Component[string]
	tag    store.Component[struct{}]
	status store.Component[int32]
}

func newNursery() *nursery {
	w := store.NewWorld()
	return &nursery{
		w, store.Register[uint8](w, "test.tiny"), store.Register[int32](w, "test.small"),
		store.Register[[3]int32](w, "test.triple"), store.Register[[2]int64](w, "test.pair"),
		store.Register[[5]int64](w, "test.large"), store.Register[store.Entity](w, "test.friend"),
		store.Register[string](w, "test.text"), store.Register[struct{}](w, "test.tag"),
		store.Register[int32](w, "test.status", store.Switchable()),
	}
}

func (n *nursery) values(kind int, x int32, friend store.Entity) []store.Value {
	wide := int64(x)
	return [][]store.Value{
		{n.triple.Of([3]int32{x, 1, -x}), n.small.Of(x), n.pair.Of([2]int64{wide, -wide})},
		{n.small.Of(x), n.pair.Of([2]int64{wide, 2}), n.triple.Of([3]int32{x, 2, x})},
		{n.tiny.Of(uint8(x)), n.large.Of([5]int64{wide, 4: wide}), n.tag.Of(struct{}{})},
		{n.friend.Of(friend), n.tiny.Of(uint8(x))},
		{n.text.Of(string('a' + x%26)), n.small.Of(x)},
		{n.status.Of(x), n.tiny.Of(uint8(x))},
		{},
	}[kind]
}

// churn spawns and destroys in runs of random kinds and lengths. Its victims may be dead, or just spawned.
func (n *nursery) churn(seed uint64, spawn func(...store.Value) store.Entity, destroy func(store.Entity)) {
	random := rand.New(rand.NewPCG(seed, 0))
	known := []store.Entity{0}
	for rows := range n.Query().Tables() {
		known = append(known, rows.Entities()...)
	}
	for range 8 {
		kind, births, at := random.IntN(7), random.IntN(5), random.IntN(len(known))
		kinds := 1 + random.IntN(2)*random.IntN(7)
		for range random.IntN(300) {
			at = (at + random.IntN(3)) % len(known)
			if random.IntN(4) < births {
				known = append(known, spawn(n.values((kind+random.IntN(kinds))%7, random.Int32(), known[at])...))
			} else {
				destroy(known[at])
			}
		}
	}
}

func TestRunsOfCommandsLeaveWhatSingleCallsDo(t *testing.T) {
	for round := range uint64(20) {
		direct, queued := newNursery(), newNursery()
		if round%4 == 0 {
			queued.tiny.OnRemove(func(store.Entity, uint8) {})
		}
		var seed uint64
		s := start(t, queued.World, scheduler.Options{}, commanding("churn", func(c *scheduler.CommandBuffer) {
			queued.churn(seed, c.Spawn, c.Destroy)
		}))
		for frame := range uint64(10) {
			seed = round<<8 | frame
			direct.churn(seed, direct.Spawn, func(e store.Entity) { direct.Destroy(e) })
			step(t, s, 1)
			check.Equal(t, "checksum", queued.Checksum(), direct.Checksum())
			check.Equal(t, "entities", queued.Len(), direct.Len())
		}
	}
}

func TestQueuedSpawnsAndChangesAllocateNothing(t *testing.T) {
	n := newNursery()
	e := n.Spawn(n.small.Of(1))
	s := start(t, n.World, scheduler.Options{Workers: 1}, commanding("churn", func(c *scheduler.CommandBuffer) {
		for range 200 {
			c.Destroy(c.Spawn(n.large.Of([5]int64{1}), n.small.Of(2)))
		}
		c.Change(e, []store.Value{n.large.Of([5]int64{1}), n.text.Of("a")}, n.small)
		c.Change(e, []store.Value{n.small.Of(1)}, n.large, n.text)
	}))
	step(t, s, 3)
	check.NoAllocs(t, "a frame", func() { step(t, s, 1) })
}

func TestMisusedChangePanicsWhenItIsQueued(t *testing.T) {
	n := newNursery()
	e := n.Spawn(n.small.Of(1))
	before := n.Checksum()
	step(t, start(t, n.World, scheduler.Options{Workers: 1}, commanding("misuse", func(c *scheduler.CommandBuffer) {
		check.Panics(t, "both adds and removes", func() { c.Change(e, []store.Value{n.small.Of(2)}, n.small) })
		check.Panics(t, "read-only", func() { c.Change(e, nil, n.small.Reader) })
		check.Panics(t, "another world", func() { c.Change(e, nil, newNursery().small) })
	})), 1)
	check.Equal(t, "checksum", n.Checksum(), before)
}
