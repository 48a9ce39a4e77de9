package delta_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/delta"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/index"
)

func TestAnyShareOfValuesOfAnySizeArrives(t *testing.T) {
	testShares[[1]byte](t)
	testShares[[2]byte](t)
	testShares[[3]byte](t)
	testShares[[4]byte](t)
	testShares[[7]byte](t)
	testShares[[8]byte](t)
	testShares[[12]byte](t)
	testShares[[16]byte](t)
	testShares[[20]byte](t)
	testShares[[64]byte](t)
	testShares[[150]byte](t)
}

// testShares changes one byte in some share of the values, among entities that come, go and change tables.
func testShares[T comparable](t *testing.T) {
	size := int(reflect.TypeFor[T]().Size())
	for _, switchable := range []bool{false, true} {
		t.Run(fmt.Sprintf("size=%d/switchable=%v", size, switchable), func(t *testing.T) {
			var zero T
			dice := rand.New(rand.NewPCG(uint64(size), 3))
			register := func(w *store.World) (store.Component[T], store.Component[struct{}]) {
				tag := store.Register[struct{}](w, "b.tag")
				if switchable {
					return store.Register[T](w, "b.value", store.Switchable()), tag
				}
				return store.Register[T](w, "b.value"), tag
			}
			from, to := store.NewWorld(), store.NewWorld()
			sent, tag := register(from)
			received, _ := register(to)
			all := slices.Clone(from.SpawnBatch(1500, sent.Of(zero)).Entities())
			p := newPipe(t, from, to, delta.Filter{}, delta.Options{})
			p.sync()
			idle := p.sync()
			for round, percent := range []int{100, 1, 50, 100, 100, 0, 10, 99, 1, 30, 100} {
				for _, e := range all {
					if sent.Has(e) && dice.IntN(100) < percent {
						reflect.ValueOf(sent.Ptr(e)).Elem().Bytes()[dice.IntN(size)] ^= 1 << dice.IntN(8)
					}
				}
				for range 5 * round {
					i := dice.IntN(len(all))
					from.Destroy(all[i])
					all[i] = from.Spawn(sent.Of(zero))
					tag.Add(all[dice.IntN(len(all))], struct{}{})
					sent.Remove(all[dice.IntN(len(all))])
					sent.Add(all[dice.IntN(len(all))], zero)
				}
				check.OK(t, p.replica.Apply(p.next()))
				// Without an acknowledgement, the next delta has several values for a slot to choose from.
				if round%4 < 2 {
					check.OK(t, p.feed.Ack(p.replica.Version()))
				}
				check.Equal(t, "entities", to.Len(), from.Len())
				for _, e := range all {
					want, wanted := sent.Get(e)
					if got, ok := received.Get(e); got != want || ok != wanted {
						t.Fatalf("round %d: %v has %v (%v), want %v (%v)", round, e, got, ok, want, wanted)
					}
				}
			}
			p.sync()
			for rows := range from.Query(store.With(sent)).Tables() {
				sent.Write(rows)
			}
			check.Equal(t, "the size of a delta without changes", p.sync(), idle)
		})
	}
}

// newCounters returns a pipe that is in step. If it is scattered, no two of the replica's rows are in the order of their slots.
func newCounters(t *testing.T, scattered bool) (p *pipe, sent, received store.Component[int32], all []store.Entity) {
	from, to := store.NewWorld(), store.NewWorld()
	sent, received = store.Register[int32](from, "b.count"), store.Register[int32](to, "b.count")
	for i := range int32(3000) {
		all = append(all, from.Spawn(sent.Of(i)))
	}
	p = newPipe(t, from, to, delta.Filter{}, delta.Options{})
	p.sync()
	if scattered {
		received.SortBy(to.Query(store.With(received)), func(n *int32) int64 { return -int64(*n) })
	}
	return p, sent, received, all
}

func onBothOrders(t *testing.T, test func(t *testing.T, scattered bool)) {
	t.Run("runs", func(t *testing.T) { test(t, false) })
	t.Run("scattered", func(t *testing.T) { test(t, true) })
}

func TestAnIndexSeesBulkWrites(t *testing.T) {
	onBothOrders(t, func(t *testing.T, scattered bool) {
		p, sent, received, all := newCounters(t, scattered)
		byCount := index.ByKey(received, func(n int32) int32 { return n })
		for _, e := range all {
			*sent.Ptr(e) += 10_000
		}
		p.sync()
		for i, e := range all {
			found, _ := byCount.First(int32(i + 10_000))
			check.Equal(t, "the entity with the new key", found, e)
			_, stale := byCount.First(int32(i))
			check.Equal(t, "the old key is there", stale, false)
		}
	})
}

func TestAChangeFilterSeesJustTheBlocksOfBulkWrites(t *testing.T) {
	onBothOrders(t, func(t *testing.T, scattered bool) {
		p, sent, received, all := newCounters(t, scattered)
		written := all[700:2100]
		for _, e := range written {
			*sent.Ptr(e)++
		}
		before := p.to.Mark()
		p.sync()
		changed := make(map[store.Entity]bool)
		for rows := range p.to.Query(store.With(received)).Tables() {
			for part := range rows.Changed(received, before) {
				for _, e := range part.Entities() {
					changed[e] = true
				}
			}
		}
		for _, e := range written {
			check.Equal(t, "a written entity counts as changed", changed[e], true)
		}
		if len(changed) >= len(written)+2*store.BlockRows {
			t.Errorf("%d rows count as changed, of which %d were written", len(changed), len(written))
		}
	})
}

func TestBulkWritesGoOnPastWhatTheReplicaHasDestroyedOrRemoved(t *testing.T) {
	onBothOrders(t, func(t *testing.T, scattered bool) {
		p, sent, received, all := newCounters(t, scattered)
		var gains []store.Entity
		received.OnAdd(func(e store.Entity, _ int32) { gains = append(gains, e) })
		p.to.Destroy(all[100])
		received.Remove(all[101])
		received.Remove(all[2999])
		for _, e := range all {
			sent.Set(e, -int32(e.Index())-1)
		}
		p.sync()
		check.Equal(t, "the destroyed entity lives", p.to.Alive(all[100]), false)
		check.Slice(t, "the gains", gains, all[101], all[2999])
		for _, e := range slices.Delete(all, 100, 101) {
			has(t, received, e, -int32(e.Index())-1)
		}
	})
}

func TestAFrameOfBulkWritesAllocatesNothing(t *testing.T) {
	onBothOrders(t, func(t *testing.T, scattered bool) {
		p, sent, _, all := newCounters(t, scattered)
		var data []byte
		step := func() {
			for _, e := range all {
				*sent.Ptr(e)++
			}
			p.source.Capture()
			data, _ = p.feed.Append(data[:0])
			check.OK(t, p.replica.Apply(data))
			check.OK(t, p.feed.Ack(p.replica.Version()))
		}
		step()
		step()
		check.NoAllocs(t, "a frame", step)
	})
}
