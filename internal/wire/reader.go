package wire

import (
	"encoding/binary"
	"errors"
)

// A Reader takes numbers and strings from bytes that may be anything. After
// its first failure it gives zeros.
type Reader struct {
	data []byte
	err  error

	marked bool // the references in its values have marks
	onSite func(site)
}

var errShort = errors.New("the data ends too early")

// NewReader returns a reader of data.
func NewReader(data []byte) *Reader { return &Reader{data: data} }

// Fail records err, unless there was an earlier failure.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.data, r.err = nil, err
	}
}

// Err returns the first failure.
func (r *Reader) Err() error { return r.err }

// End is Err for a reader that should have nothing left.
func (r *Reader) End() error {
	if len(r.data) > 0 {
		r.Fail(errors.New("there are bytes left over"))
	}
	return r.err
}

// Rest returns the bytes that have not been read.
func (r *Reader) Rest() []byte { return r.data }

// since returns what has been read since from was the rest.
func (r *Reader) since(from []byte) []byte { return from[:len(from)-len(r.data)] }

func (r *Reader) take(n int) []byte {
	if n > len(r.data) {
		r.Fail(errShort)
		return nil
	}
	taken := r.data[:n:n]
	r.data = r.data[n:]
	return taken
}

// Uint reads a little-endian number of size bytes.
func (r *Reader) Uint(size int) (n uint64) {
	for i, b := range r.take(size) {
		n |= uint64(b) << (8 * i)
	}
	return n
}

// Uvarint reads a number of variable length.
func (r *Reader) Uvarint() uint64 {
	n, size := binary.Uvarint(r.data)
	if size <= 0 {
		r.Fail(errShort)
		return 0
	}
	r.data = r.data[size:]
	return n
}

// Count reads the number of the items that follow, each of at least size bytes.
func (r *Reader) Count(size int) int { return r.fitting(r.Uvarint(), size) }

func (r *Reader) fitting(n uint64, size int) int {
	if n > uint64(len(r.data)/size) {
		r.Fail(errShort)
		return 0
	}
	return int(n)
}

// Text reads a string.
func (r *Reader) Text() string { return string(r.take(r.Count(1))) }

// AppendText appends a string as Text reads it.
func AppendText(b []byte, s string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(s))), s...)
}
