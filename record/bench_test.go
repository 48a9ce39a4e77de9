package record_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/record"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/store"
)

// BenchmarkAgainstSceneCSV records the same columns of a million entities to a file in
// both ways, in turn. Each iteration is a whole file of three frames.
func BenchmarkAgainstSceneCSV(b *testing.B) {
	const count, frames = 1_000_000, 3
	sc, err := scene.NewLoader(scene.Options{}).Parse("s.json", fmt.Appendf(nil, `{"spawn": [{"count": %d,
		"position": {"min": [-50, 0, -50], "max": [50, 100, 50]},
		"velocity": {"min": [-5, 0, -5], "max": [5, 20, 5]}}]}`, count))
	check.OK(b, err)
	w := sc.World
	timed := func(write func(io.Writer)) (time.Duration, int64) {
		file, err := os.Create(filepath.Join(b.TempDir(), "recording"))
		check.OK(b, err)
		defer os.Remove(file.Name())
		defer file.Close()
		start := time.Now()
		write(file)
		elapsed := time.Since(start)
		size, err := file.Seek(0, io.SeekCurrent)
		check.OK(b, err)
		return elapsed, size
	}
	var csvTime, parquetTime time.Duration
	var csvSize, parquetSize int64
	for b.Loop() {
		elapsed, size := timed(func(file io.Writer) {
			r, err := sc.NewRecorder(file)
			check.OK(b, err)
			for range frames {
				check.OK(b, r.Record())
			}
			check.OK(b, r.Flush())
		})
		csvTime, csvSize = csvTime+elapsed, size
		elapsed, size = timed(func(file io.Writer) {
			r, err := record.New(file, record.Parquet, w.View(), record.Options{Where: []store.Term{store.With()}},
				record.Func("time", sc.Time), record.Of(sc.Name), record.Of(w.Lookup("motion.position")), record.Of(w.Lookup("motion.velocity")),
				record.Of(w.Lookup("motion.mass")), record.Of(w.Lookup("motion.lifetime")))
			check.OK(b, err)
			for range frames {
				check.OK(b, r.Record())
			}
			check.OK(b, r.Close())
		})
		parquetTime, parquetSize = parquetTime+elapsed, size
	}
	const rows = count * frames
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(csvTime)/float64(b.N)/rows, "csv-ns/row")
	b.ReportMetric(float64(parquetTime)/float64(b.N)/rows, "parquet-ns/row")
	b.ReportMetric(float64(csvSize)/rows, "csv-B/row")
	b.ReportMetric(float64(parquetSize)/rows, "parquet-B/row")
	b.ReportMetric(float64(csvTime)/float64(parquetTime), "times-as-fast")
}
