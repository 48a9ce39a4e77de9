package snapshot_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/netip"
	"os"
	"slices"
	"testing"
	"time"
	"unique"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

type breed struct {
	Name   string
	Parent *breed
	Diet   map[string]int
}

type beast struct {
	Breed *breed
	Range []int16
	Diet  map[string]int
	Fears map[*breed]int
	Born  time.Time
	Home  netip.Addr
}

type almanac struct {
	Breeds []breed
	Land   []int16
	Fears  map[*breed]int
	Owner  unique.Handle[string]
}

// A farm is a world whose components and resource share every kind of reference.
type farm struct {
	*store.World
	beasts  store.Component[beast]
	almanac store.Resource[almanac]
}

func farmOf(w *store.World) farm {
	return farm{w, store.Register[beast](w, "t.beast"), store.RegisterResource(w, "t.almanac", almanac{})}
}

// fill gives the farm the contents of testdata/v2.swath, so it must not change.
func (f farm) fill() farm {
	diet, land := map[string]int{"hay": 1}, []int16{1, 2, 3, 4}
	breeds := []breed{{"aurochs", nil, diet}, {"cow", nil, diet}, {"goat", nil, nil}}
	breeds[1].Parent = &breeds[0]
	fears := map[*breed]int{&breeds[1]: 1, {Name: "wolf"}: 2}
	f.almanac.Set(almanac{breeds, land, fears, unique.Make("Ada")})
	born := time.Unix(1e9, 0).In(time.FixedZone("X", 60))
	f.Spawn(f.beasts.Of(beast{&breeds[1], land[:3], diet, fears, born, netip.MustParseAddr("10.0.0.1")}))
	f.Spawn(f.beasts.Of(beast{&breeds[1], land[1:], nil, fears, born, netip.Addr{}}))
	return f
}

// sharing lists, for each reference in the farm, the first that is equal to it.
func (f farm) sharing() (firsts []int) {
	var all []string
	note := func(ref any) {
		all = append(all, fmt.Sprintf("%T %[1]p", ref))
		firsts = append(firsts, slices.Index(all, all[len(all)-1]))
	}
	noteEach := func(cells []int16) {
		for i := range cells {
			note(&cells[i])
		}
	}
	a := f.almanac.Get()
	for i, b := range a.Breeds {
		note(&a.Breeds[i])
		note(b.Parent)
		note(b.Diet)
	}
	noteEach(a.Land)
	note(a.Fears)
	for e := range f.Query(store.With(f.beasts)).Entities() {
		b, _ := f.beasts.Get(e)
		note(b.Breed)
		note(b.Diet)
		note(b.Fears)
		noteEach(b.Range)
		firsts = append(firsts, b.Fears[b.Breed])
	}
	return firsts
}

func TestVersion2StaysAsItIs(t *testing.T) {
	const path = "testdata/v2.swath"
	want := farmOf(store.NewWorld()).fill()
	if *update {
		check.OK(t, snapshot.SaveFile(path, want.World))
	}
	golden, err := os.ReadFile(path)
	check.OK(t, err)
	check.Equal(t, "whether the farm saves as "+path, bytes.Equal(save(t, want.World), golden), true)
	file, err := open(golden, snapshot.Limits{})
	check.OK(t, err)
	check.Equal(t, "version", file.Info().Version, 2)
	got := farmOf(store.NewWorld())
	check.OK(t, file.Load(got.World))
	check.Equal(t, "checksum", got.Checksum(), want.Checksum())
	check.Slice(t, "sharing", got.sharing(), want.sharing()...)
	all := slices.Collect(got.Query().Entities())
	check.Equal(t, "the second birth, even to ==", got.beasts.Ptr(all[1]).Born, got.beasts.Ptr(all[0]).Born)
}

// The first release wrote the file, in New York, and gave the checksum.
func TestStandardValuesOfVersion1(t *testing.T) {
	type values struct {
		Now, Named, Fixed time.Time
		Addr              netip.Addr
		Name              unique.Handle[string]
	}
	w := store.NewWorld()
	saved := store.RegisterResource(w, "t.values", values{})
	check.OK(t, snapshot.LoadFile("testdata/v1-standard.swath", w))
	got := saved.Get()
	check.Equal(t, "the time without its monotonic reading", got.Now, got.Now.Round(0))
	check.Equal(t, "the named time", got.Named.String(), "2026-03-01 17:13:00 -0500 EST")
	got.Now, got.Named = time.Time{}, time.Time{}
	check.Equal(t, "the rest", got, values{Fixed: time.Unix(1e9, 0).In(time.FixedZone("", 3600)), Addr: netip.MustParseAddr("10.0.0.1"), Name: unique.Make("wolf")})
	check.Equal(t, "their checksum", checksumOf(got), 0x7842709dacbb78f)
}

func TestSharingSurvivesRandomChangesSavesAndRewinds(t *testing.T) {
	zones := []*time.Location{time.UTC, time.Local, zoneNamed(t, "Asia/Tokyo")}
	for seed := range uint64(20) {
		random, f := rand.New(rand.NewPCG(seed, 0)), farmOf(store.NewWorld()).fill()
		ring := snapshot.NewRing(f.World, 1)
		for range 12 {
			f.change(random, zones)
			sum, sharing, file := f.Checksum(), f.sharing(), save(t, f.World)
			switch random.IntN(3) {
			case 0:
				start := checkpoint(t, ring)
				f.change(random, zones)
				check.OK(t, ring.Rewind(start))
			case 1:
				check.OK(t, load(file, f.World))
			case 2:
				bare, late := store.NewWorld(), store.NewWorld()
				check.OK(t, load(file, bare))
				check.Equal(t, "checksum without the types", bare.Checksum(), sum)
				store.Register[beast](late, "t.beast")
				check.OK(t, load(save(t, bare), late))
				f, ring = farmOf(late), snapshot.NewRing(late, 1)
			}
			check.Equal(t, "checksum", f.Checksum(), sum)
			check.Slice(t, "sharing", f.sharing(), sharing...)
			check.Equal(t, "whether the file is the same", bytes.Equal(save(t, f.World), file), true)
		}
	}
}

func (f farm) change(random *rand.Rand, zones []*time.Location) {
	for range 5 {
		all, a := slices.Collect(f.Query().Entities()), f.almanac.Ptr()
		e := all[random.IntN(len(all))]
		switch b, n := f.beasts.Ptr(e), random.IntN(1<<15); random.IntN(9) {
		case 0:
			f.Clone(e)
		case 1:
			if len(all) > 1 {
				f.Destroy(e)
			}
		case 2:
			b.Breed = &a.Breeds[n%len(a.Breeds)]
		case 3:
			b.Breed = &breed{fmt.Sprint(n), b.Breed, b.Diet}
		case 4:
			b.Range = a.Land[n%3 : 2+n%3]
		case 5:
			b.Range[0], b.Diet = int16(n), map[string]int{"oats": n}
		case 6:
			b.Fears[b.Breed] = n
		case 7:
			a.Breeds, a.Land = slices.Clone(a.Breeds), slices.Clone(a.Land)
		case 8:
			b.Born, b.Home = time.Now().In(zones[n%3]), netip.AddrFrom4([4]byte{byte(n)})
		}
	}
}

func TestALateResourceRewindsToWhatWasLoaded(t *testing.T) {
	w := store.NewWorld()
	check.OK(t, load(save(t, farmOf(store.NewWorld()).fill().World), w))
	ring := snapshot.NewRing(w, 1)
	start, want := checkpoint(t, ring), w.Checksum()
	store.RegisterResource(w, "t.almanac", almanac{}).Get().Land[1] = 9
	check.OK(t, ring.Rewind(start))
	check.Equal(t, "checksum", w.Checksum(), want)
}

func TestSharingSurvivesAChangeOfType(t *testing.T) {
	type (
		before struct{ Gone, Kept *struct{ A, B int } }
		after  struct{ Kept *struct{ B, C int } }
	)
	shared := &struct{ A, B int }{1, 2}
	got, err := loadValue[[2]after](saveValue(t, [2]before{{shared, shared}, {nil, shared}}))
	check.OK(t, err)
	check.Equal(t, "whether it is shared", got[0].Kept == got[1].Kept && got[0].Kept.B == 2, true)
}

func TestAPointerIntoAnotherValueIsRefused(t *testing.T) {
	type aim struct{ At struct{ Y *float32 } }
	for _, target := range []func(*store.World) *vec{
		func(w *store.World) *vec { return store.RegisterResource(w, "t.z", &vec{}).Get() },
		func(w *store.World) *vec { return store.RegisterResource(w, "t.z", vec{}).Ptr() },
	} {
		w := store.NewWorld()
		y := &target(w).Y
		store.RegisterResource(w, "t.aim", aim{}).Ptr().At.Y = y
		check.Error(t, snapshot.Save(new(bytes.Buffer), w), `resource "t.aim"`, "field At.Y", "points into")
	}
}

// assemble2 is assemble for version 2.
func assemble2(parts []part) []byte {
	file := assemble(parts)
	file[8] = 2
	end := len(file) - 12
	sum := crc32.Checksum(slices.Concat(file[:12], file[end-8-14*len(parts):end]), crc32.MakeTable(crc32.Castagnoli))
	binary.LittleEndian.PutUint32(file[end:], sum)
	return file
}

func TestNonsenseInMarksIsRefused(t *testing.T) {
	type link struct{ Next *link }
	last := &link{}
	parts := disassemble(saveValue(t, [2]*link{last, last}))
	values := &parts[len(parts)-1].data
	// Each is: present, array 1, of length 1, from 0, and then a nil Next.
	check.Equal(t, "the values", string(*values), "\x01\x01\x01\x00\x00\x01\x01\x01\x00\x00")
	_, err := loadValue[[2]*link](assemble(parts))
	check.Error(t, err, "damaged", "needs version 2")
	for data, want := range map[string]string{
		"\x01\x01\x01\x01\x00\x00":                         "outside the array",
		"\x01\x01\x01\x00\x00\x01\x01\x02\x00\x00":         "two lengths",
		"\x01\x01\xff\xff\xff\x7f\x00\x00\x00":             "longer than the file",
		"\x01\x01\x01\x00\x00\x01\x01\x01\x00\x01\x00\x00": "differ",
		"\x01\x01\x01\x00\x01\x01\x01\x00\x00\x00":         "differ", // a cycle
		"\x01\x01\x01": "too early",
	} {
		*values = []byte(data)
		_, err := loadValue[[2]*link](assemble2(parts))
		check.Error(t, err, "t.value", want)
		check.Equal(t, "ErrCorrupt", errors.Is(err, snapshot.ErrCorrupt), true)
	}
}

func TestAZoneThatWouldPanicIsRefused(t *testing.T) {
	parts := disassemble(saveValue(t, time.FixedZone("X", 60)))
	data, first := parts[len(parts)-1].data, binary.LittleEndian.AppendUint64(nil, 1<<63)
	data[bytes.Index(data, first)+len(first)] = 7 // the offset that its one change leads to
	_, err := loadValue[*time.Location](assemble(parts))
	check.Error(t, err, "damaged", "time zone")
}

// FuzzMarks is FuzzLoad for a file with shared values.
func FuzzMarks(f *testing.F) {
	both := func() *store.World { return wardOf(farmOf(store.NewWorld()).World, store.Switchable()).World }
	valid := disassemble(save(f, wardOf(farmOf(both()).fill().World, store.Switchable()).fill().World))
	for i, p := range valid {
		f.Add(uint8(i), p.data)
	}
	f.Fuzz(func(t *testing.T, at uint8, data []byte) {
		parts := slices.Clone(valid)
		parts[int(at)%len(parts)].data = data
		file, err := open(assemble2(parts), snapshot.Limits{MaxMemory: 1 << 24})
		if err != nil {
			return
		}
		if bare := store.NewWorld(); file.Load(bare) == nil {
			exercise(t, bare, store.NewWorld())
		}
		if w := both(); file.Load(w) == nil {
			exercise(t, w, both())
		}
	})
}
