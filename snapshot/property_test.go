package snapshot_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/index"
	"github.com/swath-ecs/swath/store/txn"
)

// A walk makes random changes to a world, and goes back to earlier states.
type walk struct {
	*sample
	t       *testing.T
	random  *rand.Rand
	all     *store.Query
	manager *txn.Manager
	edit    *txn.Transaction[bool]
	rings   [2]*snapshot.Ring
	states  []state
	returns int

	// Only a watched world has these, since watchers change the store's paths.
	byX    *index.Index[float32]
	mirror map[store.Entity]bool // the owners of pos, according to the hooks
}

type state struct {
	ring       *snapshot.Ring
	checkpoint snapshot.Checkpoint
	file       []byte
	checksum   uint64
}

func TestRandomChangesSavesAndRewinds(t *testing.T) {
	seeds := uint64(60)
	if testing.Short() {
		seeds = 6
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			k := newWalk(t, seed)
			for range 250 {
				k.step()
			}
			if k.returns == 0 {
				t.Error("the walk never went back")
			}
		})
	}
}

func newWalk(t *testing.T, seed uint64) *walk {
	s := newSample()
	k := &walk{
		sample: s, t: t, random: rand.New(rand.NewPCG(seed, 0)), all: s.Query(store.IncludeDisabled()),
		manager: txn.New(s.World, txn.Options{UndoLimit: 4}),
		rings:   [2]*snapshot.Ring{snapshot.NewRing(s.World, 1+int(seed%5)), snapshot.NewRing(s.World, 2)},
	}
	k.edit = txn.Register(k.manager, "t.edit", func(_ *store.World, fail bool) error {
		if k.change(); fail {
			return errFull
		}
		return nil
	})
	if seed%2 == 0 {
		k.byX = index.ByKey(s.pos, func(v vec) float32 { return v.X }, index.Where(store.Without(s.tag)))
		k.mirror = make(map[store.Entity]bool)
		hook := func(has bool) func(store.Entity, vec) {
			return func(e store.Entity, _ vec) {
				if k.mirror[e] == has {
					t.Errorf("%v is reported twice", e)
				}
				k.mirror[e] = has
			}
		}
		s.pos.OnAdd(hook(true))
		s.pos.OnRemove(hook(false))
	}
	return k
}

func (k *walk) step() {
	switch n := k.random.IntN(100); {
	case n < 45:
		k.change()
	case n < 52:
		if err := k.edit.Run(n%2 == 0); !errors.Is(err, errFull) {
			check.OK(k.t, err)
		}
	case n < 56:
		if err := k.manager.Undo(); !errors.Is(err, txn.ErrNoHistory) {
			check.OK(k.t, err)
		}
	case n < 59:
		k.Shrink()
	case n < 82:
		ring := k.rings[n/79]
		k.states = append(k.states, state{ring, checkpoint(k.t, ring), save(k.t, k.World), k.Checksum()})
	case len(k.states) > 0:
		k.goBack(k.states[len(k.states)-1-k.random.IntN(min(len(k.states), 6))], n >= 98)
	}
}

func (k *walk) change() {
	entities := slices.Collect(k.all.Entities())
	pick := func() store.Entity {
		if len(entities) == 0 {
			return 0
		}
		// The first are the tails of tables, which leave without a stamp.
		return entities[k.random.IntN(1+k.random.IntN(len(entities)))]
	}
	for range 1 + k.random.IntN(3) {
		e, v := pick(), vec{X: float32(k.random.IntN(4)), Y: k.random.Float32()}
		switch k.random.IntN(18) {
		case 0:
			k.SpawnBatch(k.random.IntN(150), k.pos.Of(v))
		case 1:
			k.Spawn(k.node.Of(someNode(e)), k.numbers.Of(someNumbers(len(entities))))
		case 2:
			k.Clone(e)
		case 3:
			k.Destroy(e)
		case 4:
			for range k.random.IntN(100) {
				k.Destroy(pick())
			}
		case 5:
			k.pos.Add(e, v)
		case 6:
			k.pos.Remove(e)
		case 7:
			if p := k.pos.Ptr(e); p != nil {
				*p = v
			}
		case 8:
			k.Disable(e)
			k.Enable(pick())
		case 9:
			k.tag.AddAll(k.Query(store.With(k.pos), store.Without(k.parent)), struct{}{})
		case 10:
			k.tag.RemoveAll(k.all)
		case 11:
			k.Query(store.With(k.tag)).DestroyAll()
		case 12, 13:
			k.parent.Link(e, pick())
		case 14:
			k.likes.Link(e, pick())
			k.likes.Link(e, pick())
		case 15:
			for target := range k.likes.TargetsOf(e) {
				k.likes.Unlink(e, target)
			}
		case 16:
			k.settings.Ptr().Level++
			k.SetSeed(k.random.Uint64())
		case 17:
			k.pos.SetAll(k.Query(store.Without(k.tag)), v)
		}
	}
}

func (k *walk) goBack(to state, byFile bool) {
	before := make(map[store.Entity]vec)
	for e := range k.Query(store.With(k.pos), store.IncludeDisabled()).Entities() {
		before[e], _ = k.pos.Get(e)
	}
	mark := k.Mark()
	if byFile {
		check.OK(k.t, load(to.file, k.World))
	} else if to.ring.Rewind(to.checkpoint) != nil {
		return
	}
	if k.returns++; k.Checksum() != to.checksum || !bytes.Equal(save(k.t, k.World), to.file) {
		k.t.Fatalf("the world is not as it was (by file: %v)", byFile)
	}
	for rows := range k.Query(store.With(k.pos), store.IncludeDisabled()).Tables() {
		var stamped []store.Entity
		for changed := range rows.Changed(k.pos, mark) {
			stamped = append(stamped, changed.Entities()...)
		}
		for i, e := range rows.Entities() {
			got, _ := k.pos.Get(e)
			if got != k.pos.Read(rows)[i] || got != before[e] && !slices.Contains(stamped, e) {
				k.t.Fatalf("%v is misplaced, or changed without a stamp", e)
			}
		}
	}
	k.checkDerived()
}

func (k *walk) checkDerived() {
	children, fans := make(map[store.Entity]int), make(map[store.Entity]int)
	entities, indexed := slices.Collect(k.all.Entities()), 0
	for _, e := range entities {
		parent, _ := k.parent.Target(e)
		children[parent]++
		for target := range k.likes.TargetsOf(e) {
			fans[target]++
		}
	}
	for _, e := range entities {
		if !k.Alive(e) || k.parent.CountSources(e) != children[e] || k.likes.CountSources(e) != fans[e] {
			k.t.Fatalf("%v is dead or has the wrong sources", e)
		}
	}
	if len(entities) != k.Len() {
		k.t.Fatalf("Len is %d with %d rows", k.Len(), len(entities))
	}
	if k.byX == nil {
		return
	}
	for _, x := range []float32{0, 1, 2, 3} {
		for e := range k.byX.Lookup(x) {
			if v, ok := k.pos.Get(e); !ok || v.X != x || k.tag.Has(e) || !k.Enabled(e) {
				k.t.Fatalf("the index has %v under %v", e, x)
			}
			indexed++
		}
	}
	if want := k.Query(store.With(k.pos), store.Without(k.tag)).Len(); indexed != want {
		k.t.Fatalf("the index has %d entities, want %d", indexed, want)
	}
	for e, has := range k.mirror {
		if k.pos.Has(e) != has {
			k.t.Fatalf("the hooks are wrong about %v", e)
		}
	}
}
