package swath_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

// This file uses the public API alone, as a user's tool would.

// copyWorld copies every entity, resource and link, knowing none of their types.
// It returns the copy of each entity. Relations must be registered with dst.
func copyWorld(dst *store.World, src store.View) (map[store.Entity]store.Entity, error) {
	types, used := make(map[*store.Type]*store.Type), slices.Concat(src.Components(), src.Resources())
	for _, table := range src.TableInfos() {
		used = append(used, table.Components...) // some may be unregistered, which is an error
	}
	for _, t := range used {
		own, err := dst.RegisterLike(t)
		if err != nil {
			return nil, err
		}
		types[t] = own
	}
	copies, all := make(map[store.Entity]store.Entity), src.Query(store.IncludeDisabled())
	for e := range all.Entities() {
		if copies[e] = dst.Spawn(); !src.Enabled(e) {
			dst.Disable(copies[e])
		}
	}
	rename := func(e store.Entity) store.Entity { return copies[e] }
	valueOf := func(t *store.Type, e store.Entity) store.Value {
		// The error is for another Go type, which RegisterLike has ruled out.
		value, _ := t.ReadOne(e).CopyAs(types[t], rename)
		return value.Value(0)
	}
	for e := range all.Entities() {
		for _, t := range src.ComponentsOf(e) {
			dst.Add(copies[e], valueOf(t, e))
		}
	}
	for t, own := range types {
		if t.Role() == store.RoleResource {
			dst.SetResource(valueOf(t, 0))
		}
		values, _ := t.LinkValues().CopyAs(own, rename)
		i := 0
		for source, target := range t.Links() {
			dst.SetLinkValue(copies[source], copies[target], values, i)
			i++
		}
	}
	return copies, nil
}

type creature struct {
	Name   string
	weight float64
	Prey   []store.Entity
	Bag    map[string][]int
	Mood   any
	Phase  complex64
}

func TestAnyWorldCanBeCopiedWithoutKnowingItsTypes(t *testing.T) {
	src, dst := store.NewWorld(), store.NewWorld()
	creatures, tag := store.Register[creature](src, "t.creature"), store.Register[struct{}](src, "t.tag", store.Transient())
	leader := store.RegisterResource[store.Entity](src, "t.leader", 0)
	parent, friend := relation.NewOneToMany(src, "t.parent", relation.Cascade), relation.NewManyToMany(src, "t.friend", relation.Cascade)
	if _, err := copyWorld(store.NewWorld(), src.View()); err == nil {
		t.Error("relations were copied into a world that lacks them")
	}
	ownParent, ownFriend := relation.NewOneToMany(dst, "t.parent", relation.Cascade), relation.NewManyToMany(dst, "t.friend", relation.Cascade)

	random, entities := rand.New(rand.NewPCG(1, 2)), []store.Entity{src.Spawn()}
	some := func() store.Entity { return entities[random.IntN(len(entities))] }
	for i := range 300 {
		src.Destroy(src.Spawn())
		e := src.Spawn(creatures.Of(creature{"c", random.Float64(), []store.Entity{some()}, map[string][]int{"i": {i}}, i, 1i}))
		parent.Link(e, some())
		friend.Link(some(), e)
		tag.Add(some(), struct{}{})
		src.Disable(some())
		entities = append(entities, e)
	}
	leader.Set(some())

	copies, err := copyWorld(dst, src.View())
	if err != nil {
		t.Fatal(err)
	}
	ownCreatures, ownTag := store.Register[creature](dst, "t.creature"), store.Register[struct{}](dst, "t.tag", store.Transient())
	for _, e := range entities {
		c := copies[e]
		want, _ := creatures.Get(e)
		for i, prey := range want.Prey {
			want.Prey[i] = copies[prey]
		}
		got, _ := ownCreatures.Get(c)
		wantParent, _ := parent.Target(e)
		gotParent, _ := ownParent.Target(c)
		if !reflect.DeepEqual(got, want) || ownTag.Has(c) != tag.Has(e) || dst.Enabled(c) != src.Enabled(e) || gotParent != copies[wantParent] ||
			ownParent.CountSources(c) != parent.CountSources(e) || ownFriend.CountTargets(c) != friend.CountTargets(e) {
			t.Fatalf("%s was copied as %s", src.Describe(e), dst.Describe(c))
		}
		if len(want.Bag) > 0 && &got.Bag["i"][0] == &want.Bag["i"][0] {
			t.Fatalf("%v shares memory with its copy", e)
		}
		for target := range friend.TargetsOf(e) {
			if !ownFriend.Has(c, copies[target]) {
				t.Fatalf("the link from %v to %v is lost", e, target)
			}
		}
	}
	if got, _ := store.FindResource[store.Entity](dst.View(), "t.leader"); got != copies[leader.Get()] || dst.Len() != src.Len() {
		t.Errorf("the copy has %d entities and the leader %v; want %d and %v", dst.Len(), got, src.Len(), copies[leader.Get()])
	}
}
