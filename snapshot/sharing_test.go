package snapshot_test

import (
	"bytes"
	"errors"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

type species struct {
	Births int
	Diet   map[string][]int
}

func TestRewindKeepsPointersEqualAndSharedDataShared(t *testing.T) {
	w, wolf, pool := store.NewWorld(), &species{Diet: map[string][]int{"sheep": {1}}}, []int{1, 2, 3}
	kinds, shares := store.Register[*species](w, "t.kind"), store.Register[[]int](w, "t.share")
	favourite := store.RegisterResource(w, "t.favourite", wolf)
	a, b := w.Spawn(kinds.Of(wolf), shares.Of(pool[:2])), w.Spawn(kinds.Of(wolf), shares.Of(pool[1:]))
	wolf.Births = 4
	ring := snapshot.NewRing(w, 2)
	start, err := ring.Checkpoint()
	check.OK(t, err)
	want := w.Checksum()

	for range 2 {
		wolf.Births++
		wolf.Diet["sheep"][0], wolf.Diet["hare"] = 7, nil
		pool[1] = 9
		kinds.Set(a, &species{})
		w.Destroy(b)
		check.OK(t, ring.Rewind(start))

		check.Equal(t, "checksum", w.Checksum(), want)
		for _, e := range []store.Entity{a, b} {
			kind, _ := kinds.Get(e)
			check.Equal(t, "whether it is the wolf", kind == wolf && favourite.Get() == wolf, true)
		}
		check.Equal(t, "births", wolf.Births, 4)
		first, _ := shares.Get(a)
		second, _ := shares.Get(b)
		check.Equal(t, "whether the slices overlap", &first[1] == &second[0], true)
	}
}

type standard struct {
	When    time.Time
	Address netip.Addr
	Big     *big.Int
	Count   *atomic.Int64
	Due     *time.Time
}

func TestRewindKeepsTheStandardLibrarysValues(t *testing.T) {
	w := store.NewWorld()
	want := standard{time.Date(2026, 3, 1, 17, 13, 0, 0, time.Local), netip.MustParseAddr("10.0.0.1"), big.NewInt(5), new(atomic.Int64), new(time.Time)}
	values := store.Register[standard](w, "t.standard")
	e, ring := w.Spawn(values.Of(want)), snapshot.NewRing(w, 1)
	start, err := ring.Checkpoint()
	check.OK(t, err)
	want.Big.Lsh(want.Big, 200)
	want.Count.Add(1)
	*want.Due = want.When
	w.Destroy(e)
	check.OK(t, ring.Rewind(start))
	got, _ := values.Get(e)
	check.Equal(t, "the value", got, want)
	check.Equal(t, "the number", got.Big.String(), "5")
	check.Equal(t, "the count", got.Count.Load(), 0)
	check.Equal(t, "whether the due time is zero", got.Due.IsZero(), true)

	column, err := values.Type().ReadOne(e).CopyAs(values.Type(), nil)
	check.OK(t, err)
	copies, err := store.AppendColumn[standard](nil, column)
	check.OK(t, err)
	check.Equal(t, "whether a copy is equal", copies[0].When == want.When && copies[0].Address == want.Address, true) //nolint:staticcheck // even to ==
}

func TestRestartLeavesHandlesAlone(t *testing.T) {
	w := store.NewWorld()
	f, err := os.Create(t.TempDir() + "/log")
	check.OK(t, err)
	store.RegisterResource(w, "t.log", f)
	check.OK(t, f.Close())
	w.Restart()
	_, err = f.WriteString("x")
	check.Equal(t, "whether the file is still closed", errors.Is(err, os.ErrClosed), true)
}

func TestRestartRestoresWhatResourcesReferTo(t *testing.T) {
	w, wolf := store.NewWorld(), &species{Diet: map[string][]int{"sheep": {1}}}
	counts := store.RegisterResource(w, "t.counts", make([]int, 3))
	kind := store.RegisterResource(w, "t.kind", wolf)
	random := store.RegisterResource(w, "t.random", rand.New(rand.NewPCG(1, 2)))
	log := store.RegisterResource(w, "t.log", new(bytes.Buffer), store.Transient())
	fresh, first := w.Checksum(), rand.New(rand.NewPCG(1, 2)).Uint64()
	for range 2 {
		counts.Get()[1] = 5
		wolf.Diet["sheep"][0], wolf.Births = 2, 3
		delete(wolf.Diet, "sheep")
		log.Get().WriteString("run;")
		check.Equal(t, "the first draw", random.Get().Uint64(), first)
		w.Restart()
		check.Slice(t, "counts", counts.Get(), 0, 0, 0)
		check.Equal(t, "the kind", kind.Get(), wolf)
		check.Equal(t, "checksum", w.Checksum(), fresh)
	}
	check.Equal(t, "the transient log", log.Get().String(), "run;run;")
}

func TestLoadedTypesAreNotListedAsRegistered(t *testing.T) {
	saved, w := store.NewWorld(), store.NewWorld()
	e := saved.Spawn(store.Register[int](saved, "t.number").Of(1))
	store.RegisterResource(saved, "t.score", 2)
	path := t.TempDir() + "/a.swath"
	check.OK(t, snapshot.SaveFile(path, saved))
	check.OK(t, snapshot.LoadFile(path, w))
	check.Equal(t, "registered types", len(w.Components())+len(w.Resources()), 0)
	check.Equal(t, "role", w.ComponentsOf(e)[0].Role(), store.RoleUnregistered)
}
