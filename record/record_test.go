package record_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/parquettest"
	"github.com/swath-ecs/swath/record"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

type none = struct{}

// once records one frame in both formats.
func once(t *testing.T, w *store.World, o record.Options, sources ...record.Source) (parquettest.Table, []string) {
	t.Helper()
	stem := filepath.Join(t.TempDir(), "r")
	for _, extension := range []string{".parquet", ".CSV"} {
		r, err := record.Create(stem+extension, w.View(), o, sources...)
		check.OK(t, err)
		check.OK(t, errors.Join(r.Record(), r.Close()))
	}
	text, err := os.ReadFile(stem + ".CSV")
	check.OK(t, err)
	return parquettest.Read(t, stem+".parquet"), strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

func TestEveryKindKeepsItsTypeAndValue(t *testing.T) {
	type kinds struct {
		B   bool
		I8  int8
		I16 int16
		I32 int32
		I64 int64
		I   int
		U8  uint8
		U16 uint16
		U32 uint32
		U64 uint64
		U   uint
		F32 float32
		F64 float64
		S   string
	}
	w := store.NewWorld()
	c := store.Register[kinds](w, "t.k")
	w.Spawn(c.Of(kinds{true, -128, -32768, math.MinInt32, math.MinInt64, -1, 255, 65535, math.MaxUint32, math.MaxUint64, math.MaxUint32, 0.1, math.NaN(), "β"}))
	w.Spawn(c.Of(kinds{F32: 2, F64: math.Inf(-1)}))
	table, text := once(t, w, record.Options{}, record.Of(c).As(""))
	check.Equal(t, "types", strings.Join(table.Types, " "), "INT(64,true) INT(64,false) BOOLEAN INT(8,true) INT(16,true) INT(32,true) INT(64,true) INT(64,true) "+
		"INT(8,false) INT(16,false) INT(32,false) INT(64,false) INT(64,false) FLOAT DOUBLE STRING")
	const extremes = "0,0,true,-128,-32768,-2147483648,-9223372036854775808,-1,255,65535,4294967295,18446744073709551615,4294967295,0.1,NaN,β"
	check.Slice(t, "Parquet", table.Rows, extremes, "0,1,false,0,0,0,0,0,0,0,0,0,0,2,-Inf,")
	check.Slice(t, "CSV", text, "frame,entity,b,i8,i16,i32,i64,i,u8,u16,u32,u64,u,f32,f64,s", extremes, `0,1,false,0,0,0,0,0,0,0,0,0,0,2.0,-inf,""`)
}

type point struct{ X, Y int8 }

type body struct {
	point
	Goal        point
	Slots       [2]point
	peakHTTPLag time.Duration
	Wave        complex64
	Mass        int8  `column:"kg"`
	Trail       []int `column:"-"`
	_           int32
}

func TestNestedFieldsAreFlattened(t *testing.T) {
	w := store.NewWorld()
	c := store.Register[body](w, "game.body")
	w.Spawn(c.Of(body{point: point{1, 2}, Goal: point{3, 4}, Slots: [2]point{{5, 6}, {7, 8}}, peakHTTPLag: 9, Wave: 0.5 + 1.5i, Mass: 10}))
	_, text := once(t, w, record.Options{}, record.Of(c).As(""))
	check.Slice(t, "whole", text, "frame,entity,x,y,goal_x,goal_y,slots_0_x,slots_0_y,slots_1_x,slots_1_y,peak_http_lag,wave_re,wave_im,kg", "0,0,1,2,3,4,5,6,7,8,9,0.5,1.5,10")
	_, text = once(t, w, record.Options{}, record.Field(c, "Goal"), record.Field(c, "Slots[1]").As("last"), record.Field(c, "Slots[0].Y").As("=y"),
		record.Func("", func() point { return point{-1, -2} }))
	check.Slice(t, "parts", text, "frame,x,y,entity,body_goal_x,body_goal_y,last_x,last_y,'=y", "0,-1,-2,0,3,4,7,8,6")
}

func TestAbsentComponentsAreNull(t *testing.T) {
	w := store.NewWorld()
	a, b := store.Register[int](w, "t.a"), store.Register[int](w, "t.b", store.Switchable())
	tag, other := store.Register[none](w, "t.tag"), store.Register[int](w, "t.other")
	parent := relation.NewOneToMany(w, "t.parent", relation.Unlink)
	w.Destroy(w.Spawn())
	reborn := w.Spawn(a.Of(1))
	w.Spawn(a.Of(2), b.Of(3))
	parent.Link(w.Spawn(tag.Of(none{})), reborn)
	w.Spawn(other.Of(0))
	w.Disable(w.Spawn(a.Of(4)))
	sources := []record.Source{record.Of(a), record.Of(b), record.Of(tag), record.Of(parent)}
	table, text := once(t, w, record.Options{}, sources...)
	check.Slice(t, "Parquet", table.Rows, "0,4294967296,1,,false,", "0,1,2,3,false,", "0,2,,,true,4294967296")
	check.Slice(t, "CSV", text[1:], table.Rows...)
	table, _ = once(t, w, record.Options{Where: []store.Term{store.Without(b, tag), store.IncludeDisabled()}}, sources...)
	check.Slice(t, "chosen rows", table.Rows, "0,4294967296,1,,false,", "0,4,4,,false,", "0,3,,,false,")
}

func TestFramesComeFromTheClock(t *testing.T) {
	w := store.NewWorld()
	total := store.RegisterResource(w, "t.total", 0)
	s, err := scheduler.New(w, scheduler.Options{Workers: 1})
	check.OK(t, err)
	check.OK(t, s.Step(1))
	var out strings.Builder
	r, err := record.New(&out, record.CSV, w.View(), record.Options{Every: 3}, record.Of(total))
	check.OK(t, err)
	for i := range 8 {
		total.Set(10 * i)
		check.OK(t, errors.Join(s.Step(1), r.Record()))
	}
	check.OK(t, r.Flush())
	check.Equal(t, "table", out.String(), "frame,total\n3,10\n6,40\n9,70\n")
	check.OK(t, errors.Join(r.Close(), r.Close()))
	check.Error(t, r.Record(), "closed")
}

func TestTextStaysText(t *testing.T) {
	w := store.NewWorld()
	c := store.Register[string](w, "t.s")
	for _, text := range []string{"=1+1", " @x", "'-1", "sum", `a,"b"`} {
		w.Spawn(c.Of(text))
	}
	table, text := once(t, w, record.Options{}, record.Of(c))
	check.Slice(t, "CSV", text[1:], "0,0,'=1+1", `0,1,"' @x"`, "0,2,''-1", "0,3,sum", `0,4,"a,""b"""`)
	check.Equal(t, "Parquet", table.Rows[0], "0,0,=1+1")
}

func TestAFrameWithBadTextAddsNothing(t *testing.T) {
	w := store.NewWorld()
	c := store.Register[string](w, "t.s")
	w.SpawnBatch(3000, c.Of("fine"))
	bad := w.Spawn(c.Of("\xff"))
	var out strings.Builder
	r, err := record.New(&out, record.CSV, w.View(), record.Options{}, record.Of(c))
	check.OK(t, err)
	check.Error(t, r.Record(), "frame 0", `"s"`, "UTF-8")
	w.Destroy(bad)
	check.OK(t, errors.Join(r.Record(), r.Close()))
	check.Equal(t, "lines", strings.Count(out.String(), "\n"), 3001)
}

func TestManyPagesKeepTheirOrder(t *testing.T) {
	w := store.NewWorld()
	a, b, c := store.Register[int32](w, "t.a"), store.Register[bool](w, "t.b", store.Switchable()), store.Register[string](w, "t.c")
	dice := scheduler.Dice(1)
	for i := range 40_000 {
		e := w.Spawn(a.Of(int32(dice.Uint64())))
		if dice.IntN(3) == 0 {
			b.Add(e, dice.IntN(2) == 0)
		}
		if i%7 == 0 {
			c.Add(e, strings.Repeat("x", 1+dice.IntN(300)))
		}
	}
	table, text := once(t, w, record.Options{}, record.Of(a), record.Of(b), record.Of(c))
	check.Equal(t, "rows", len(table.Rows), 40_000)
	check.Equal(t, "the formats agree", slices.Equal(table.Rows, text[1:]), true)
}

func TestRefusalsLeaveTheFileAlone(t *testing.T) {
	type log struct {
		When  time.Time
		Lines []string
		Count int
	}
	w := store.NewWorld()
	logs, a, b := store.Register[log](w, "t.log"), store.Register[int](w, "a.size"), store.Register[int](w, "b.Size")
	relation.NewManyToMany(w, "t.edges", relation.Unlink)
	path := filepath.Join(t.TempDir(), "old.csv")
	check.OK(t, os.WriteFile(path, []byte("old"), 0o666))
	for want, sources := range map[string][]record.Source{
		"When, a time.Time":          {record.Of(logs)},
		"Lines, a []string":          {record.Field(logs, "Lines")},
		`did you mean "Count"`:       {record.Field(logs, "Cuont")},
		`two columns are named "Siz`: {record.Of(a), record.Of(b)},
		`are named "frame"`:          {record.Of(a).As("frame")},
		`cannot be named ""`:         {record.Of(a).As("")},
		"more than 4096 columns":     {record.Of(store.Register[[1 << 20]byte](w, "t.wide"))},
		`"t.edges" has no columns`:   {record.Of(w.Lookup("t.edges"))},
		"has no field to record":     {record.Func("x", func() none { return none{} })},
		"of no component":            {record.Of(w.Lookup("t.typo"))},
		"nothing to record":          nil,
	} {
		_, err := record.Create(path, w.View(), record.Options{}, sources...)
		check.Error(t, err, want)
	}
	_, err := record.Create(path, w.View(), record.Options{Every: -1}, record.Of(a))
	check.Error(t, err, "Every is -1")
	_, err = record.Create(path+".txt", w.View(), record.Options{}, record.Of(a))
	check.Error(t, err, ".parquet or .csv")
	check.Panics(t, "another world", func() { _, _ = record.Create(path, store.NewWorld().View(), record.Options{}, record.Of(a)) })
	old, err := os.ReadFile(path)
	check.OK(t, err)
	check.Equal(t, "the file", string(old), "old")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestAFailedWriteIsRepeated(t *testing.T) {
	w := store.NewWorld()
	for _, format := range []record.Format{record.CSV, record.Parquet} {
		r, err := record.New(fullDisk{}, format, w.View(), record.Options{}, record.Func("n", w.Len))
		check.OK(t, err)
		check.OK(t, r.Record())
		if format == record.CSV {
			check.Error(t, r.Flush(), "disk full")
			check.Error(t, r.Record(), "disk full")
		}
		check.Error(t, r.Close(), "disk full")
	}
}

func TestMemoryDoesNotGrowWithTheRun(t *testing.T) {
	w := store.NewWorld()
	c := store.Register[[4]uint64](w, "t.noise")
	dice := scheduler.Dice(1)
	for range 10_000 {
		w.Spawn(c.Of([4]uint64{dice.Uint64(), dice.Uint64(), dice.Uint64(), dice.Uint64()}))
	}
	for format, frames := range map[record.Format]int{record.Parquet: 250, record.CSV: 10} {
		r, err := record.New(io.Discard, format, w.View(), record.Options{}, record.Of(c))
		check.OK(t, err)
		allocated := func() uint64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for range frames {
				check.OK(t, r.Record())
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		// The second stretch writes 80 MB of Parquet.
		if first, second := allocated(), allocated(); second > 1<<20 && !check.Instrumented() {
			t.Errorf("format %d allocates %d bytes, and then %d", format, first, second)
		}
		check.NoAllocs(t, fmt.Sprint("a frame in format ", format), func() { check.OK(t, r.Record()) })
	}
}
