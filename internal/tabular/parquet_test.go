package tabular_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/tabular"
)

// A smallDisk takes only so many bytes.
type smallDisk struct {
	*os.File
	room int64
}

func (d smallDisk) Write(b []byte) (int, error) {
	at, _ := d.Seek(0, io.SeekCurrent)
	n, err := d.File.Write(b[:min(int64(len(b)), d.room-at)])
	if n < len(b) {
		err = errors.New("disk full")
	}
	return n, err
}

func TestAFullDiskKeepsTheRowGroupsThatFit(t *testing.T) {
	const groupRows = 1 << 20
	field := tabular.FieldOf[bool]("b")
	write := func(room int64) (*parquet.File, error) {
		file, err := os.Create(filepath.Join(t.TempDir(), "t.parquet"))
		check.OK(t, err)
		t.Cleanup(func() { file.Close() })
		w := tabular.NewWriter(smallDisk{file, room}, tabular.Parquet, []tabular.Column{field.Column}, nil)
		for range 3 * groupRows / tabular.MaxAppend {
			w.Vectors[0].Append(&field, tabular.One(new(true)).Repeat(tabular.MaxAppend))
			_ = w.EndRows() // Close repeats it
		}
		closeErr := w.Close()
		info, err := file.Stat()
		check.OK(t, err)
		read, err := parquet.OpenFile(file, info.Size())
		check.OK(t, err)
		return read, closeErr
	}
	whole, err := write(1 << 30)
	check.OK(t, err)
	third := whole.Metadata().RowGroups[2].FileOffset
	for room, groups := range map[int64]int64{whole.Size() - 1: 2, third + 1000: 2, third + 1: 1, 1000: 0} {
		cut, err := write(room)
		check.Error(t, err, "disk full")
		check.Equal(t, "rows", cut.NumRows(), groups*groupRows)
	}
}
