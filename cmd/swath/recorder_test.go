package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/parquettest"
)

func TestParquetHasTheRowsOfCSV(t *testing.T) {
	in := sceneFile(t, `{"dt": 0.1, "systems": [{"name": "advance"}], "entities": [
		{"name": "a", "position": [1, 2, 3], "velocity": [1, 0, 0]}, {"mass": 2.5, "lifetime": 7}, {}]}`)
	stem := filepath.Join(t.TempDir(), "track")
	for _, extension := range []string{".csv", ".parquet"} {
		succeed(t, "run", in, "--frames", "7", "--every", "3", "--record", stem+extension)
	}
	table := parquettest.Read(t, stem+".parquet")
	check.Equal(t, "rows", len(table.Rows), 9)
	check.Slice(t, "lines", append([]string{strings.Join(table.Names, ",")}, table.Rows...), strings.Fields(read(t, stem+".csv"))...)
}
