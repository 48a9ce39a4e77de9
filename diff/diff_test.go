package diff_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/swath-ecs/swath/diff"
	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

func text(a, b *store.World) string {
	return strings.TrimSpace(diff.Worlds(a, b, diff.Options{}).String())
}

var changes = []struct {
	make func(*fixture)
	want string
}{
	{func(f *fixture) { f.body.Ptr(f.e[1]).Pos.Y = 1.5 }, "1v1 t.body Pos.Y: 0 != 1.5"},
	{func(f *fixture) { f.body.Ptr(f.e[1]).Pos.X = float32(math.Copysign(0, -1)) }, "1v1 t.body Pos.X: 0 != -0"},
	{func(f *fixture) { f.body.Ptr(f.e[1]).Pos.X = float32(math.NaN()) }, "1v1 t.body Pos.X: 0 != NaN"},
	{func(f *fixture) { f.body.Ptr(f.e[1]).Pos.X = math.Float32frombits(1) }, "1v1 t.body Pos.X: 0 != 1e-45"},
	{func(f *fixture) { f.body.Set(f.e[5], body{alive: true, Slots: [3]int16{2: -4}, Foe: f.e[3]}) },
		"5v1 t.body alive: false != true\n5v1 t.body Slots[2]: 0 != -4\n5v1 t.body Foe: none != 3v1"},
	{func(f *fixture) { f.pack.Ptr(f.e[0]).Name = "a\n" }, `0v1 t.pack Name: "" != "a\n"`},
	{func(f *fixture) { f.pack.Ptr(f.e[0]).List[1] = 9 }, "0v1 t.pack List[1]: 2 != 9"},
	{func(f *fixture) { f.pack.Ptr(f.e[0]).List = nil }, "0v1 t.pack List: [1 2] (length 2) != nil (length 0)"},
	{func(f *fixture) { f.pack.Ptr(f.e[0]).Bag = map[string]float64{"ore": 2, "gem": 0} },
		`0v1 t.pack Bag["gem"]: absent != 0` + "\n" + `0v1 t.pack Bag["ore"]: 1 != 2`},
	{func(f *fixture) { f.pack.Ptr(f.e[0]).Since = time.Unix(0, 0).In(time.FixedZone("X", 3600)) },
		"0v1 t.pack Since: 1970-01-01 00:00:00 +0000 UTC != 1970-01-01 01:00:00 +0100 X"},
	{func(f *fixture) { f.pack.Ptr(f.e[4]).Chain.Next.Next.N = 4 }, "4v1 t.pack Chain.Next.Next.N: 3 != 4"},
	{func(f *fixture) { f.pack.Ptr(f.e[4]).Chain.Next.Next = nil }, "4v1 t.pack Chain.Next.Next: &{N:3 Next:nil} != nil"},
	{func(f *fixture) { f.stun.Set(f.e[2], -2) }, "2v1 t.stun: -1 != -2"},
	{func(f *fixture) { f.stun.Remove(f.e[2]); f.stun.Add(f.e[3], -1) }, "2v1 t.stun: -1 != absent\n3v1 t.stun: absent != -1"},
	{func(f *fixture) { f.tag.Add(f.e[5], struct{}{}) }, "5v1 t.tag: absent != {}"},
	{func(f *fixture) { f.Disable(f.e[3]) }, "3v1: enabled != disabled"},
	{func(f *fixture) { f.Spawn(f.stun.Of(1), f.picked.Of(1)) }, "6v1: absent != {t.stun}"},
	{func(f *fixture) { f.Destroy(f.e[1]) }, "1v1: {t.body, t.pack} != absent\n" +
		"order {t.body, t.pack}: 2v1 in row 2 != 5v1 in row 1\nfree slots [0]: absent != 1v1 (not in the checksum)"},
	{func(f *fixture) { f.tag.Add(f.e[3], struct{}{}); f.tag.Remove(f.e[3]) }, "order {t.body, t.pack}: 3v1 in row 3 != 5v1 in row 3"},
	{func(f *fixture) { f.score.Ptr()[1] = math.MaxUint64 }, "t.score [1]: 0 != 18446744073709551615"},
	{func(f *fixture) { f.parent.Link(f.e[5], f.e[0]) }, "5v1 t.parent: absent != 0v1"},
	{func(f *fixture) { f.friends.Unlink(f.e[0], f.e[1]); f.friends.Link(f.e[1], f.e[0]) },
		"0v1 t.friends 1v1: {} != absent\n1v1 t.friends 0v1: absent != {}"},
	{func(f *fixture) { _ = f.roads.Set(graph.Edge[float32]{From: f.e[2], To: f.e[1], Value: 8}) }, "1v1 t.roads 2v1: 7 != 8"},
	{func(f *fixture) { f.roads.Unlink(f.e[2], f.e[1]) }, "1v1 t.roads 2v1: 7 != absent"},
	{func(f *fixture) { f.soil.Set(33, soil{Seeds: 2}) }, "t.soil cell (3, 2, 1) Seeds: 0 != 2"},
	{func(f *fixture) { f.SetSeed(5) }, "seed: 0 != 5 (not in the checksum)"},
	{func(f *fixture) { scheduler.ClockOf(f.World).Ptr().Frame = 3 }, "clock Frame: 0 != 3 (not in the checksum)"},
	{func(f *fixture) { f.Destroy(f.Spawn()) }, "free slots [0]: absent != 6v1 (not in the checksum)"},
	{func(f *fixture) {
		m := txn.New(f.World, txn.Options{UndoLimit: 1})
		_ = txn.Register(m, "t.replace", func(w *store.World, e store.Entity) error { w.Destroy(e); w.Spawn(); return nil }).Run(f.e[5])
		_ = m.Undo()
	}, "free slots [0]: absent != 5v2 (not in the checksum)"},
	{func(f *fixture) { f.picked.Add(f.e[1], 1) }, ""},
	{func(f *fixture) { store.Register[int](f.World, "t.unused"); f.Shrink() }, ""},
	{func(f *fixture) { store.RegisterResource(f.World, "t.new", "x") }, `t.new: absent != "x"`},
}

func TestEachChangeIsNamedWithOrWithoutTheGoTypes(t *testing.T) {
	for _, c := range changes {
		a, b := newFixture(), newFixture()
		c.make(b)
		check.Equal(t, "the diff", text(a.World, b.World), c.want)
		check.Equal(t, "that of two snapshots", text(stranger(t, a.World), stranger(t, b.World)), c.want)
		check.Equal(t, "that of a world and a snapshot", text(a.World, stranger(t, b.World)), c.want)
		check.Equal(t, "that of a world and its own snapshot", text(stranger(t, b.World), b.World), "")
	}
}

func TestADifferenceHasItsPlaceInFields(t *testing.T) {
	a, b := newFixture(), newFixture()
	b.roads.Link(b.e[4], b.e[3])
	b.soil.Set(7, soil{Water: 1})
	check.Slice(t, "differences", diff.Worlds(a.World, b.World, diff.Options{}).Differences,
		diff.Difference{Kind: diff.KindLink, Name: "t.roads", Entity: b.e[3], Target: b.e[4], A: diff.Absent, B: "0"},
		diff.Difference{Kind: diff.KindCell, Name: "t.soil", Cell: lattice.Point{X: 2, Y: 1}, Field: "Water", A: "0", B: "1"})
}

func TestThereAreDifferencesJustIfTheChecksumsDiffer(t *testing.T) {
	equal := 0
	rapid.Check(t, func(t *rapid.T) {
		// The same changes, now and then in another order, which may or may not matter.
		some := rapid.SliceOfNDistinct(rapid.IntRange(0, len(changes)-1), 0, 6, rapid.ID).Draw(t, "changes")
		var worlds [2]*store.World
		for i := range worlds {
			f := newFixture()
			for _, c := range rapid.Permutation(some).Draw(t, "order")[min(len(some), rapid.IntRange(0, 3).Draw(t, "left out")/3):] {
				func() {
					defer func() { _ = recover() }() // an earlier change has removed what this one is about
					changes[c].make(f)
				}()
			}
			worlds[i] = f.World
			if rapid.Bool().Draw(t, "unregistered") {
				worlds[i] = stranger(t, f.World)
			}
		}
		a, b := worlds[0], worlds[1]
		report, same := diff.Worlds(a, b, diff.Options{}), a.Checksum() == b.Checksum()
		if same {
			equal++
		}
		sumsA, sumsB := diff.Checksums(a), diff.Checksums(b)
		if same != (len(report.Differences) == 0) || same != maps.Equal(sumsA, sumsB) {
			t.Fatalf("equal checksums: %t; parts: %v and %v; diff:\n%v", same, sumsA, sumsB, report)
		}
		for _, d := range report.Differences {
			if d.Kind == diff.KindChecksum || d.Kind == diff.KindType || d.A == d.B || d.Name != "" && sumsA[d.Name] == sumsB[d.Name] {
				t.Fatalf("%v explains nothing", d)
			}
		}
	})
	if equal < 20 || equal > 280 {
		t.Errorf("%d of 300 pairs were equal", equal)
	}
}

// pairOf returns two worlds with a resource each.
func pairOf[A, B any](a A, b B) (*store.World, *store.World) {
	x, y := store.NewWorld(), store.NewWorld()
	store.RegisterResource(x, "t.r", a)
	store.RegisterResource(y, "t.r", b)
	return x, y
}

type mood int

func (mood) String() string { return "fine" }

func TestAwkwardValues(t *testing.T) {
	// The second field differs, so that the first is not passed over for its checksum.
	type both struct {
		V any
		N int
	}
	ring := func(n ...int) *chain {
		c := &chain{N: n[0]}
		c.Next = &chain{n[1], c}
		return c
	}
	long := func(last int) (c *chain) {
		for c = (&chain{N: last}); last >= 0 && c.N < 5000; {
			c = &chain{max(c.N+1, 10), c}
		}
		return c
	}
	type selfish map[int]any
	loop := func(keys ...int) selfish {
		m := selfish{}
		for _, key := range keys {
			m[key] = m
		}
		return m
	}
	now, nan := time.Now(), math.NaN()
	for _, c := range []struct {
		a, b any
		want string
	}{
		{nan, math.Float64frombits(0xfff8000000000123), ""},
		{[]int(nil), []int{}, ""},
		{now, now.Round(0), ""},
		{ring(1, 2), ring(1, 2), ""},
		{func() {}, func() { panic(1) }, ""},
		{map[*int]int{new(1): 1, new(1): 2}, map[*int]int{new(1): 2, new(1): 1}, ""},
		{map[float64]int{nan: 1}, map[float64]int{nan: 1}, ""},
		{map[float64]int{nan: 1}, map[float64]int{nan: 2}, "V[NaN]: 1 != 2"},
		{map[*int]int{new(1): 1, new(1): 2}, map[*int]int{new(1): 2, new(1): 3}, "V[&1]: 1 != 3"},
		{ring(1, 2), ring(1, 3), "V.Next.N: 2 != 3"},
		{loop(1), loop(1, 2), "V[2]: absent != map["},
		{long(1), long(2), ".Next.(4969 more).Next."},
		{int32(1), uint32(1), "V: 1 (int32) != 1 (uint32)"},
		{nil, 0, "V: nil != 0"},
		{mood(1), mood(2), "V: 1 != 2"},
		{complex(1, 2), complex(1, 3), "V[1]: 2 != 3"},
		{strings.Repeat("é", 999) + "a", strings.Repeat("é", 999) + "b", `V: ..."éééééééééé` + `a" != ..."éééééééééé` + `b"`},
	} {
		got, _ := strings.CutSuffix(text(pairOf(both{c.a, 0}, both{c.b, 1})), "t.r N: 0 != 1")
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") || len(got) > 400 {
			t.Errorf("the diff of two %T is %q, want %q", c.a, got, c.want)
		}
	}
}

func TestTypesThatDiffer(t *testing.T) {
	type before struct{ X, Y int8 }
	type after struct {
		Y int16
		Z bool
	}
	check.Equal(t, "other fields", text(pairOf(before{1, 2}, after{2, true})),
		"t.r type: resource diff_test.before != resource diff_test.after\nt.r X: 1 != absent\nt.r Z: absent != true")
	a, b := pairOf(int8(-1), int16(-1))
	check.Equal(t, "another width", text(a, stranger(t, b)), "t.r type: resource int8 != resource int16")

	a, b = store.NewWorld(), store.NewWorld()
	a.Spawn(store.Register[int](a, "t.c").Of(1))
	b.Spawn(store.Register[int](b, "t.c", store.Switchable()).Of(1))
	check.Equal(t, "kept in another way", text(a, b), "t.c type: component int != switchable component int")

	a, b = store.NewWorld(), store.NewWorld()
	_, _ = lattice.Register(a, "t.f", lattice.Shape{Width: 2, Height: 1}, false)
	_, _ = lattice.Register(b, "t.f", lattice.Shape{Width: 1, Height: 2}, false)
	check.Equal(t, "another shape", text(a, b), "t.f Shape.Width: 2 != 1\nt.f Shape.Height: 1 != 2")
}

func TestATypeThatGoCannotHaveIsComparedAsBytes(t *testing.T) {
	type odd struct{ AxB, C uint8 }
	// renamed gives the field another name in the file's first chunk, and mends the two sums over that.
	renamed := func(w *store.World) *store.World {
		le, table := binary.LittleEndian, crc32.MakeTable(crc32.Castagnoli)
		data := bytes.Replace(saved(t, w), []byte("AxB"), []byte("A-B"), 1)
		header, trailer := data[:12], len(data)-20
		directory := data[trailer-14*int(le.Uint64(data[trailer:])) : trailer+8]
		le.PutUint32(directory[2:], crc32.Checksum(data[12:][:le.Uint64(directory[6:])], table))
		le.PutUint32(data[trailer+8:], crc32.Checksum(slices.Concat(header, directory), table))
		return loaded(t, data)
	}
	a, b := pairOf(odd{1, 2}, odd{1, 3})
	check.Equal(t, "the diff", text(renamed(a), renamed(b)), "t.r SavedBytes[1]: 2 != 3")
}

func TestWhatIsSharedIsReportedOnce(t *testing.T) {
	var worlds [2]*store.World
	for i := range worlds {
		worlds[i] = store.NewWorld()
		table := make([]int, 10_000)
		table[77] = i
		worlds[i].SpawnBatch(10_000, store.Register[[]int](worlds[i], "t.table").Of(table))
	}
	check.Equal(t, "the diff", text(worlds[0], worlds[1]), "0v1 t.table [77]: 0 != 1")
}

func TestTheLimitHoldsForEachName(t *testing.T) {
	var worlds [2]*store.World
	for i := range worlds {
		w := store.NewWorld()
		w.SpawnBatch(1000+500*i, store.Register[[2]int](w, "t.a").Of([2]int{i, i}), store.Register[int](w, "t.b").Of(i))
		worlds[i] = w
	}
	check.Equal(t, "the diff", diff.Worlds(worlds[0], worlds[1], diff.Options{Limit: 1}).String(), `1000v1: absent != {t.a, t.b}
entity: and 499 more
0v1 t.a [0]: 0 != 1
t.a: and 1999 more
0v1 t.b: 0 != 1
t.b: and 999 more
`)
	check.Equal(t, "listed by default", len(diff.Worlds(worlds[0], worlds[1], diff.Options{}).Differences), 30)
	check.Panics(t, "limit of -1", func() { diff.Worlds(worlds[0], worlds[1], diff.Options{Limit: -1}) })
}

func TestChecksumsNameWhatDiffers(t *testing.T) {
	differing := func(change func(*fixture)) (names []string) {
		f := newFixture()
		before := diff.Checksums(f.World)
		change(f)
		for name, sum := range diff.Checksums(f.World) {
			if before[name] != sum {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		return names
	}
	check.Slice(t, "after a write", differing(func(f *fixture) { f.pack.Ptr(f.e[1]).List[0]++ }), "t.pack")
	check.Slice(t, "after two entities trade values", differing(func(f *fixture) { f.stun.Remove(f.e[2]); f.stun.Add(f.e[1], -1) }), "t.stun")
	check.Slice(t, "after a move", differing(func(f *fixture) { f.tag.Add(f.e[0], struct{}{}) }), "entities", "t.tag")
	check.Slice(t, "after disabling", differing(func(f *fixture) { f.Disable(f.e[0]) }), "entities")

	// Peers may run on other platforms.
	f := newFixture()
	check.Equal(t, "some sums", fmt.Sprintf("%x %x", f.pack.Type().Checksum(), diff.Checksums(f.World)["entities"]), "56f24281af3ec98b 2c0aca2155ba54a0")
}
