package main

import (
	"cmp"
	"os"
	"strconv"

	"github.com/swath-ecs/swath/internal/tabular"
	"github.com/swath-ecs/swath/record"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/store"
)

// A recorder writes the file of --record, which has the same columns in both formats.
type recorder interface {
	Record() error
	Flush() error
	Close() error
}

func newRecorder(path string, sc *scene.Scene) (recorder, error) {
	if format, _ := tabular.FormatOf(path); format == tabular.Parquet {
		return newParquetRecorder(path, sc)
	}
	// A recording is written in place, so that it can be read while it grows.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return nil, err
	}
	rows, err := sc.NewRecorder(file)
	if err != nil {
		file.Close()
		return nil, err
	}
	return csvRecorder{rows, file}, nil
}

// A csvRecorder spells rows as scenes' tables do.
type csvRecorder struct {
	*scene.Recorder
	file *os.File
}

func (r csvRecorder) Close() error { return cmp.Or(r.Flush(), r.file.Close()) }

func newParquetRecorder(path string, sc *scene.Scene) (recorder, error) {
	// The time has fifteen digits, as in CSV, so that a query for 0.3 finds it.
	time := func() float64 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(sc.Time(), 'g', 15, 64), 64)
		return rounded
	}
	w := sc.World
	velocity := w.Lookup("motion.velocity")
	everybody := record.Options{Where: []store.Term{store.With()}}
	return record.Create(path, w.View(), everybody,
		record.Func("time", time), record.Of(sc.Name), record.Of(w.Lookup("motion.position")).As(""),
		record.Field(velocity, "X").As("vx"), record.Field(velocity, "Y").As("vy"), record.Field(velocity, "Z").As("vz"),
		record.Of(w.Lookup("motion.mass")), record.Of(w.Lookup("motion.lifetime")))
}
