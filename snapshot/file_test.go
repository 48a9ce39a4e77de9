package snapshot_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"hash/crc32"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/snapfile"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

var update = flag.Bool("update", false, "write testdata/v1.swath, which must not change once released")

func TestVersion1StaysAsItIs(t *testing.T) {
	const path = "testdata/v1.swath"
	s := newSample().fill()
	if *update {
		check.OK(t, snapshot.SaveFile(path, s.World, sampleChunks...))
	}
	golden, err := os.ReadFile(path)
	check.OK(t, err)
	if !bytes.Equal(save(t, s.World, sampleChunks...), golden) {
		t.Error("the sample no longer saves as " + path)
	}
	loaded := newSample()
	check.OK(t, snapshot.LoadFile(path, loaded.World))
	if loaded.Checksum() != s.Checksum() || !bytes.Equal(save(t, loaded.World), golden) {
		t.Error(path + " no longer loads as the sample")
	}
}

func TestInfo(t *testing.T) {
	f, err := open(save(t, newSample().fill().World, sampleChunks...), snapshot.Limits{})
	check.OK(t, err)
	check.OK(t, f.Verify())
	got := f.Info()
	want := snapshot.Info{
		Version: 1, Entities: 3, FreeSlots: 2, Tables: 2, Frame: 12, Seed: 7, Chunks: sampleChunks,
		Components: []snapshot.TypeInfo{
			{Name: "t.position", Type: "struct{X float32; Y float32; Z float32}", Count: 2, Bytes: 24},
			{Name: "t.tag", Type: "struct{}", Count: 2},
		},
		Resources: []snapshot.TypeInfo{{Name: "t.settings", Type: "struct{Title string; Level int64}", Count: 1, Bytes: 14}},
		Relations: []snapshot.TypeInfo{
			{Name: "t.likes", Type: "many-to-many", Count: 2, Bytes: 32},
			{Name: "t.parent", Type: "one-to-many", Count: 1, Bytes: 8},
		},
	}
	got.Components, got.Resources = got.Components[2:], got.Resources[1:]
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestDamageIsAnErrorAndChangesNothing(t *testing.T) {
	file := save(t, newSample().fill().World, sampleChunks...)
	target := newSample()
	target.Spawn(target.pos.Of(vec{X: 9}))
	target.OnDestroy(func(store.Entity) { t.Fatal("a hook ran") })
	before, resources := save(t, target.World), len(target.Resources())
	try := func(what string, at int, data []byte) {
		err := load(data, target.World)
		if !errors.Is(err, snapshot.ErrCorrupt) && !errors.Is(err, snapshot.ErrFormat) && !errors.Is(err, snapshot.ErrVersion) {
			t.Fatalf("%s at byte %d: got error %v", what, at, err)
		}
		if f, err := open(data, snapshot.Limits{}); err == nil && f.Verify() == nil {
			t.Fatalf("%s at byte %d: Verify finds nothing", what, at)
		}
		if !bytes.Equal(save(t, target.World), before) || len(target.Resources()) != resources {
			t.Fatalf("%s at byte %d changed the world", what, at)
		}
	}
	for at := range file {
		try("a cut", at, file[:at])
		for _, mask := range []byte{0x01, 0xff} {
			flipped := slices.Clone(file)
			flipped[at] ^= mask
			try("a flip", at, flipped)
		}
	}
	try("an extra byte", len(file), append(file, 0))
}

func TestLimits(t *testing.T) {
	file := save(t, newSample().fill().World)
	for _, limits := range []snapshot.Limits{{MaxBytes: int64(len(file)) - 1}, {MaxEntities: 4}} {
		if _, err := open(file, limits); !errors.Is(err, snapshot.ErrLimit) {
			t.Errorf("%+v: got error %v", limits, err)
		}
	}
	_, err := open(file, snapshot.Limits{MaxMemory: -1})
	check.Error(t, err, "negative", "MaxMemory:-1")
	_, err = open(file, snapshot.Limits{MaxBytes: int64(len(file)), MaxEntities: 5})
	check.OK(t, err)

	// A small file can call for much memory once its type has grown.
	type big struct{ Fresh [1 << 20]byte }
	f, err := open(saveValue(t, make([]struct{}, 100_000)), snapshot.Limits{MaxMemory: 1 << 20})
	check.OK(t, err)
	w := store.NewWorld()
	store.Register[[]big](w, "t.value")
	if err := f.Load(w); !errors.Is(err, snapshot.ErrLimit) {
		t.Errorf("got error %v", err)
	}
}

func TestChunksAreCheckedAndKept(t *testing.T) {
	w := store.NewWorld()
	for _, bad := range []snapshot.Chunk{
		{Type: 1}, {Type: snapfile.SceneChunk, Kind: 1}, {Type: snapshot.PluginChunk}, {Type: 0xffff, Plugin: "a\n"},
	} {
		check.Error(t, snapshot.Save(new(bytes.Buffer), w, bad), "chunk type")
	}
	future := snapshot.Chunk{Type: 0x7fff, Data: []byte{1}}
	check.OK(t, load(save(t, w, append([]snapshot.Chunk{future}, sampleChunks...)...), w))
	newer := sampleChunks[1]
	newer.Version, newer.Data = 4, []byte("newer")
	check.OK(t, load(save(t, w, newer), w))
	if got, want := chunksOf(t, w), []snapshot.Chunk{future, sampleChunks[0], newer}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if w.Restart(); chunksOf(t, w) != nil {
		t.Error("a restart keeps chunks")
	}
}

// A fullDisk takes so many bytes.
type fullDisk int

var errFull = errors.New("disk full")

func (d *fullDisk) Write(p []byte) (int, error) {
	n := min(len(p), int(*d))
	if *d -= fullDisk(n); n < len(p) {
		return n, errFull
	}
	return n, nil
}

func TestAFailedSaveIsReportedAndKeepsTheOldFile(t *testing.T) {
	s := newSample().fill()
	s.SpawnBatch(50_000, s.pos.Of(vec{}))
	file := save(t, s.World)
	for _, room := range []int{0, 100_000, len(file) - 1} {
		if err := snapshot.Save((*fullDisk)(&room), s.World); !errors.Is(err, errFull) {
			t.Errorf("got error %v", err)
		}
	}
	path := filepath.Join(t.TempDir(), "world.swath")
	check.OK(t, snapshot.SaveFile(path, s.World))
	store.RegisterResource(s.World, "t.bad", func() {})
	check.Error(t, snapshot.SaveFile(path, s.World), "t.bad")
	if kept, err := os.ReadFile(path); err != nil || !bytes.Equal(kept, file) {
		t.Errorf("the old file is gone: %v", err)
	}
	if err := snapshot.LoadFile(path+".missing", s.World); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got error %v", err)
	}
}

// A part is a chunk as the specification has it.
type part struct {
	typ  uint16
	data []byte
}

// assemble makes a file, with the right checksums, from any parts.
func assemble(parts []part) []byte {
	le, table := binary.LittleEndian, crc32.MakeTable(crc32.Castagnoli)
	header := []byte("\x89SWATH\r\n\x01\x00\x00\x00")
	file, directory := slices.Clone(header), []byte(nil)
	for _, p := range parts {
		file = append(file, p.data...)
		directory = le.AppendUint32(le.AppendUint16(directory, p.typ), crc32.Checksum(p.data, table))
		directory = le.AppendUint64(directory, uint64(len(p.data)))
	}
	directory = le.AppendUint64(directory, uint64(len(parts)))
	directory = le.AppendUint32(directory, crc32.Checksum(slices.Concat(header, directory), table))
	return slices.Concat(file, directory, []byte("SWATHEND"))
}

// disassemble is the reverse of assemble.
func disassemble(file []byte) (parts []part) {
	le, end := binary.LittleEndian, len(file)-20
	body := file[12:]
	for entry := range slices.Chunk(file[end-14*int(le.Uint64(file[end:])):end], 14) {
		n := le.Uint64(entry[6:])
		parts, body = append(parts, part{le.Uint16(entry), slices.Clone(body[:n])}), body[n:]
	}
	return parts
}

func TestNonsenseWithRightChecksumsIsRefused(t *testing.T) {
	file := save(t, newSample().fill().World, sampleChunks...)
	if !bytes.Equal(assemble(disassemble(file)), file) {
		t.Fatal("the container is not as specified")
	}
	const schema, world, dead, spent, entities, disabled, values, links, plugin = 1, 2, 3, 4, 5, 6, 7, 8, 0x8001
	handle := func(index, generation byte) []byte { return []byte{index, 0, 0, 0, generation, 0, 0, 0} }
	for _, c := range []struct {
		typ  uint16
		data []byte
		want string
	}{
		{schema, []byte("\x01\x03t.a\x01\x13\x00"), "contains itself"},
		{schema, []byte("\x01\x03t.a\x01\x0e\x01\x13\x01"), "contains itself"},
		{schema, []byte("\x01\x03t.a\x01\x0e\xff\xff\xff\xff\x01\x05"), "more than"},
		{schema, []byte("\x01\x03t.a\x01\x63"), "unknown kind"},
		{schema, []byte("\x01\x03t.a\x03\x01"), "role"},
		{schema, []byte("\x02\x03t.a\x01\x01\x03t.a\x01\x01"), "out of order"},
		{schema, append([]byte("\x01\x03t.a\x01"), bytes.Repeat([]byte{0x10}, 1000)...), "nest"},
		{world, append(make([]byte, 16), "\x01\x80\xa0\x94\xa5\x8d\x1d\x00"...), "1000000000000 rows"},
		{world, append(make([]byte, 16), "\x01\x80\xc2\xd7\x2f\x00"...), "cannot have 8 bytes"},
		{world, append(make([]byte, 16), "\x01\x01\x01\x63"...), "type 99"},
		{dead, slices.Concat(handle(1, 1), handle(1, 1)), "used twice"},
		{dead, slices.Concat(handle(1, 1), handle(0, 1)), "used twice"},
		{dead, nil, "impossible"},
		{spent, handle(1, 9), "successor"},
		{entities, handle(4, 0), "impossible"},
		{entities, handle(0, 1), "used twice"},
		{disabled, []byte{2}, "row 1 of 1"},
		{values, bytes.Repeat([]byte{0xff}, 100), "too early"},
		{links, slices.Concat(handle(0, 1), handle(1, 1)), "dead end"},
		{plugin, []byte("\x01a\x00"), "envelope"},
		{plugin, make([]byte, 9), "plugin id"},
	} {
		parts := disassemble(file)
		parts[slices.IndexFunc(parts, func(p part) bool { return p.typ == c.typ })].data = c.data
		for _, w := range []*store.World{newSample().World, store.NewWorld()} {
			check.Error(t, load(assemble(parts), w), "damaged", c.want)
		}
	}
	parts := disassemble(saveValue(t, true))
	parts[len(parts)-1].data[0] = 2
	_, err := loadValue[bool](assemble(parts))
	check.Error(t, err, "damaged", "t.value")
}

// FuzzLoad replaces one chunk of a valid file and repairs the checksums, so
// that the decoders see the result. It also tries the bytes as a whole file.
func FuzzLoad(f *testing.F) {
	file := save(f, newSample().fill().World, sampleChunks...)
	valid := disassemble(file)
	f.Add(uint8(0), uint16(1), file)
	for i, p := range valid {
		f.Add(uint8(i), p.typ, p.data)
	}
	f.Fuzz(func(t *testing.T, at uint8, typ uint16, data []byte) {
		parts := slices.Clone(valid)
		parts[int(at)%len(parts)] = part{typ, data}
		for _, data := range [][]byte{data, assemble(parts)} {
			file, err := open(data, snapshot.Limits{MaxMemory: 1 << 24})
			if err != nil {
				continue
			}
			file.Info()
			bare := store.NewWorld()
			verified, loaded := file.Verify(), file.Load(bare)
			if (verified == nil) != (loaded == nil) && !errors.Is(loaded, snapshot.ErrLimit) && !namesClock(loaded) {
				t.Fatalf("Verify gives %v, but Load %v", verified, loaded)
			}
			exercise(t, bare, store.NewWorld())
			if w := newSample().World; file.Load(w) == nil {
				exercise(t, w, newSample().World)
			} else if w.Len() > 0 {
				t.Fatal("a failed load changed the world")
			}
		}
	})
}

// namesClock reports whether err is about the one type that every world knows.
func namesClock(err error) bool { return err != nil && strings.Contains(err.Error(), `"swath.clock"`) }

// exercise checks that a loaded world saves as what loads again, and can be used.
func exercise(t *testing.T, w, twin *store.World) {
	check.OK(t, load(save(t, w), twin))
	if twin.Checksum() != w.Checksum() {
		t.Fatal("a second save and load changed the checksum")
	}
	ring := snapshot.NewRing(w, 1)
	start := checkpoint(t, ring)
	w.Clear()
	w.SpawnBatch(10)
	if check.OK(t, ring.Rewind(start)); twin.Checksum() != w.Checksum() {
		t.Fatal("a rewind changed the checksum")
	}
}

func TestOpenFile(t *testing.T) {
	const path = "testdata/v1.swath"
	_, err := snapshot.OpenFile(path, snapshot.Limits{MaxEntities: 1})
	check.Error(t, err, "snapshot: "+path+": ")
	check.Equal(t, "ErrLimit", errors.Is(err, snapshot.ErrLimit), true)
	_, err = snapshot.OpenFile("testdata", snapshot.Limits{})
	check.Error(t, err, "snapshot: testdata: ")

	f, err := snapshot.OpenFile(path, snapshot.Limits{})
	check.OK(t, err)
	w := store.NewWorld()
	check.OK(t, f.Load(w))
	check.Equal(t, "entities", w.Len(), f.Info().Entities)
	check.OK(t, f.Close())
	check.Equal(t, "ErrClosed", errors.Is(f.Verify(), os.ErrClosed), true)
}
