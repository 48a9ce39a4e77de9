package snapshot_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

// A ward is a world with two statuses, which are registered with some options.
type ward struct {
	*store.World
	age    store.Component[int32]
	note   store.Component[string]
	asleep store.Component[struct{}]
}

func wardOf(w *store.World, options ...store.Option) ward {
	return ward{w, store.Register[int32](w, "t.age"), store.Register[string](w, "t.note", options...), store.Register[struct{}](w, "t.asleep", options...)}
}

// fill gives the ward the contents of testdata/v2-switchable.swath, so it must not change.
func (w ward) fill() ward {
	for i, e := range slices.Clone(w.SpawnBatch(70, w.age.Of(1)).Entities()) {
		if i%9 == 2 {
			w.note.Add(e, fmt.Sprint("bed ", i))
		}
		if i%4 == 2 {
			w.asleep.Add(e, struct{}{})
		}
	}
	w.Spawn(w.note.Of("visitor"))
	return w
}

func (w ward) patients() []string {
	var all []string
	for e := range w.Query().Entities() {
		all = append(all, w.Describe(e))
	}
	slices.Sort(all)
	return all
}

func TestSwitchableComponentsOfVersion2(t *testing.T) {
	const path = "testdata/v2-switchable.swath"
	want := wardOf(store.NewWorld(), store.Switchable()).fill()
	if *update {
		check.OK(t, snapshot.SaveFile(path, want.World))
	}
	golden, err := os.ReadFile(path)
	check.OK(t, err)
	check.Equal(t, "whether the ward saves as "+path, bytes.Equal(save(t, want.World), golden), true)
	file, err := open(golden, snapshot.Limits{})
	check.OK(t, err)
	check.OK(t, file.Verify())
	check.Equal(t, "version", file.Info().Version, 2)
	check.Equal(t, "sleepers", file.Info().Components[1].Count, 17)

	unknown := store.NewWorld()
	check.OK(t, file.Load(unknown))
	check.Equal(t, "checksum without the types", unknown.Checksum(), want.Checksum())
	check.Equal(t, "whether it saves the same without them", bytes.Equal(save(t, unknown), golden), true)
	check.Equal(t, "checksum once they are registered", wardOf(unknown, store.Switchable()).Checksum(), want.Checksum())
}

func TestAComponentMayChangeHowItIsKept(t *testing.T) {
	ways := [][]store.Option{nil, {store.Switchable()}}
	for _, saved := range ways {
		for _, loaded := range ways {
			want := wardOf(store.NewWorld(), saved...).fill()
			data := save(t, want.World)
			early, late := wardOf(store.NewWorld(), loaded...), store.NewWorld()
			check.OK(t, load(data, early.World))
			check.OK(t, load(data, late))
			for _, got := range []ward{early, wardOf(late, loaded...)} {
				check.Slice(t, "patients", got.patients(), want.patients()...)
				check.Equal(t, "tables", len(got.TableInfos()), len(wardOf(store.NewWorld(), loaded...).fill().TableInfos()))
			}
		}
	}
}

func TestOwnersMustBeAliveAndDistinct(t *testing.T) {
	const ownersChunk = 9
	for _, damage := range []func(owners []byte){
		func(owners []byte) { owners[4]++ },
		func(owners []byte) { copy(owners, owners[8:16]) },
	} {
		parts := disassemble(save(t, wardOf(store.NewWorld(), store.Switchable()).fill().World))
		damage(parts[slices.IndexFunc(parts, func(p part) bool { return p.typ == ownersChunk })].data)
		check.Error(t, load(assemble2(parts), store.NewWorld()), "damaged", "t.asleep", "its owner")
	}
}
