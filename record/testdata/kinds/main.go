// Kinds records every kind of column at its extremes, and a larger world, in
// the current folder. scripts/readers.py knows the values.
package main

import (
	"log"
	"math"

	"github.com/swath-ecs/swath/record"
	"github.com/swath-ecs/swath/store"
)

type numbers struct {
	I8  int8
	I16 int16
	I32 int32
	I64 int64
	U8  uint8
	U16 uint16
	U32 uint32
	U64 uint64
	F32 float32
	F64 float64
}

type note struct {
	Text string
	Seen bool
	By   store.Entity
}

func main() {
	w := store.NewWorld()
	all, notes, tag := store.Register[numbers](w, "t.n"), store.Register[note](w, "t.note"), store.Register[struct{}](w, "t.tag")
	first := w.Spawn(all.Of(numbers{math.MinInt8, math.MinInt16, math.MinInt32, math.MinInt64, 0, 0, 0, 0, float32(math.NaN()), math.Inf(-1)}))
	w.Spawn(all.Of(numbers{math.MaxInt8, math.MaxInt16, math.MaxInt32, math.MaxInt64,
		math.MaxUint8, math.MaxUint16, math.MaxUint32, math.MaxUint64, 0.25, math.NaN()}), notes.Of(note{"β, \"b\"\nc", true, first}))
	w.Spawn(notes.Of(note{Text: "=1+1"}), tag.Of(struct{}{}))
	for _, path := range []string{"kinds.parquet", "kinds.csv"} {
		write(path, w, 1, record.Of(all).As(""), record.Of(notes).As(""), record.Of(tag))
	}
	write("empty.parquet", w, 0, record.Of(all))

	w = store.NewWorld()
	value, third := store.Register[float64](w, "t.value"), store.Register[bool](w, "t.third", store.Switchable())
	for i := range 300_000 {
		e := w.Spawn(value.Of(float64(i)))
		if i%3 == 0 {
			third.Add(e, i%2 == 0)
		}
		if i == 7 {
			value.Set(e, math.NaN())
		}
	}
	write("large.parquet", w, 10, record.Of(value), record.Of(third))
}

func write(path string, w *store.World, frames int, sources ...record.Source) {
	r, err := record.Create(path, w.View(), record.Options{}, sources...)
	for i := 0; i < frames && err == nil; i++ {
		err = r.Record()
	}
	if err == nil {
		err = r.Close()
	}
	if err != nil {
		log.Fatal(err)
	}
}
