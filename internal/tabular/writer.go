package tabular

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// A Format is a kind of file.
type Format int

// The formats.
const (
	CSV Format = iota + 1
	Parquet
)

// FormatOf returns the format that a file's name calls for.
func FormatOf(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return CSV, nil
	case ".parquet":
		return Parquet, nil
	}
	return 0, fmt.Errorf("%q: the name must end in .parquet or .csv", path)
}

const (
	// MaxAppend is the most rows to add to the vectors between calls of [Writer.EndRows].
	MaxAppend = 1024
	// batchBytes is about the most that the vectors hold. That much stays in cache.
	batchBytes = 1 << 20
)

// An encoder writes batches of rows in one format.
type encoder interface {
	add(batch []Vector) error
	flush() error
	close() error
}

// A Writer streams a table. Add the same number of rows to each of its vectors,
// and then call EndRows. After an error, it only repeats that error.
type Writer struct {
	Vectors []Vector
	encoder encoder
	err     error
}

var errClosed = errors.New("the table is closed")

// NewWriter returns a writer of columns that have passed [CheckColumns]. Only Parquet keeps the notes.
func NewWriter(w io.Writer, format Format, columns []Column, notes map[string]string) *Writer {
	t := &Writer{Vectors: make([]Vector, len(columns))}
	for i, c := range columns {
		t.Vectors[i].Column = c
	}
	if format == Parquet {
		t.encoder = newParquetEncoder(w, columns, notes)
	} else {
		t.encoder = newCSVEncoder(w, columns)
	}
	return t
}

// Err returns the error that has ended the writing, or nil.
func (t *Writer) Err() error { return t.err }

// EndRows encodes the rows so far, if they are enough.
func (t *Writer) EndRows() error {
	size := 0
	for i := range t.Vectors {
		size += len(t.Vectors[i].data) + len(t.Vectors[i].present)
	}
	if size >= batchBytes {
		t.encode()
	}
	return t.err
}

func (t *Writer) encode() {
	if t.err == nil && len(t.Vectors[0].present) > 0 {
		t.err = t.encoder.add(t.Vectors)
	}
	for i := range t.Vectors {
		c := &t.Vectors[i]
		c.data, c.present = c.data[:0], c.present[:0]
	}
}

// Flush writes all rows so far, where the format lets them be read before Close.
func (t *Writer) Flush() error {
	t.encode()
	if t.err == nil {
		t.err = t.encoder.flush()
	}
	return t.err
}

// Close writes the rest of the table. After an error, it ends the table as well as it can.
func (t *Writer) Close() error {
	if errors.Is(t.err, errClosed) {
		return nil
	}
	t.encode()
	failure := t.err
	t.err = errClosed
	if err := t.encoder.close(); failure == nil {
		return err
	}
	return failure
}
