package store_test

import (
	"os"
	"testing"
	"time"
	"unique"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
)

func TestCopyAsKeepsWhatItsValuesShare(t *testing.T) {
	type pack struct {
		Size   int
		Leader store.Entity
	}
	type member struct {
		Packs  []pack
		Own    *pack
		Leader *store.Entity
		Diet   map[string]int
		Name   unique.Handle[string]
		Zone   *time.Location
		Log    *os.File
	}
	w, packs, diet := store.NewWorld(), []pack{{1, 1}, {2, 2}, {3, 3}}, map[string]int{}
	members := store.Register[member](w, "t.member")
	first := member{packs[:2], &packs[2], &packs[1].Leader, diet, unique.Make("wolf"), time.Local, os.Stderr}
	column := members.Type().Make(2)
	*column.At(0).Addr().Interface().(*member) = first
	*column.At(1).Addr().Interface().(*member) = member{Packs: packs[1:], Diet: diet}

	column, err := column.CopyAs(members.Type(), func(e store.Entity) store.Entity { return e + 10 })
	check.OK(t, err)
	copies, err := store.AppendColumn[member](nil, column)
	check.OK(t, err)
	a, b := copies[0], copies[1]
	a.Diet["sheep"] = 1
	check.Equal(t, "the copies' diet", b.Diet["sheep"], 1)
	check.Equal(t, "the original diet", len(diet), 0)
	check.Slice(t, "the copied packs", b.Packs, pack{2, 12}, pack{3, 13})
	check.Slice(t, "the original packs", packs, pack{1, 1}, pack{2, 2}, pack{3, 3})
	check.Equal(t, "whether they overlap", &a.Packs[1] == &b.Packs[0] && a.Own == &b.Packs[1] && a.Leader == &b.Packs[0].Leader, true)
	check.Equal(t, "whether the handles are the same", a.Name == first.Name && a.Zone == first.Zone && a.Log == first.Log, true)
}
