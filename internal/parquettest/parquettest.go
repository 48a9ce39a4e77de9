// Package parquettest reads Parquet files for tests, with parquet-go's own reader.
package parquettest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/swath-ecs/swath/internal/check"
)

// A Table is a file as text.
type Table struct {
	*parquet.File
	Names, Types []string
	Rows         []string // with commas between the cells; a null is empty
}

// Read reads the file at path.
func Read(t testing.TB, path string) Table {
	t.Helper()
	data, err := os.ReadFile(path)
	check.OK(t, err)
	var table Table
	table.File, err = parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	check.OK(t, err)
	for _, f := range table.Schema().Fields() {
		table.Names, table.Types = append(table.Names, f.Name()), append(table.Types, f.Type().String())
	}
	reader := parquet.NewReader(table.File)
	for rows := make([]parquet.Row, 256); !errors.Is(err, io.EOF); {
		check.OK(t, err)
		var n int
		n, err = reader.ReadRows(rows)
		for _, row := range rows[:n] {
			cells := make([]string, len(row))
			for i, v := range row {
				cells[i] = spell(v, strings.HasSuffix(table.Types[i], "false)"))
			}
			table.Rows = append(table.Rows, strings.Join(cells, ","))
		}
	}
	check.Equal(t, "the rows that the footer counts", table.NumRows(), int64(len(table.Rows)))
	return table
}

func spell(v parquet.Value, unsigned bool) string {
	switch {
	case v.IsNull():
		return ""
	case v.Kind() == parquet.Double:
		return fmt.Sprint(v.Double())
	case unsigned && v.Kind() == parquet.Int32:
		return fmt.Sprint(v.Uint32())
	case unsigned:
		return fmt.Sprint(v.Uint64())
	}
	return v.String()
}
