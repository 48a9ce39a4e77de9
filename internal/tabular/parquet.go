package tabular

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

const (
	parquetMagic = "PAR1"

	// A row group ends at either limit. Its pages wait in memory until then.
	groupBytes = 16 << 20
	groupRows  = 1 << 20

	maxPage = 1 << 30 // a page's size must fit an int32, even if compression enlarges it
)

var presence = &rle.Encoding{BitWidth: 1}

// A parquetEncoder makes a page of each vector, whose data is in Parquet's plain encoding
// already. It joins parquet-go's parts itself, because that library's writer takes one
// boxed value at a time, which is several times as slow.
type parquetEncoder struct {
	w       io.Writer
	columns []Column
	notes   map[string]string
	failed  bool // w has refused a write

	groups []rowGroup // those that are written
	open   rowGroup
	pages  [][]byte // of the open group, batch by batch; the next group reuses their memory

	page, levels, compressed []byte
	header                   pageHeader
	headerBytes              bytes.Buffer
	headerEncoder            *thrift.Encoder
}

// A pageHeader is the part of [format.PageHeader] that is needed. Unlike that, it encodes without allocating.
type pageHeader struct {
	Type       format.PageType       `thrift:"1,required"`
	Size       int32                 `thrift:"2,required"`
	Compressed int32                 `thrift:"3,required"`
	CRC        int32                 `thrift:"4,required"`
	Data       format.DataPageHeader `thrift:"5,required"`
}

// A rowGroup is what the footer must say of some rows, in little memory.
type rowGroup struct {
	offset, size, rows int64
	chunks             []chunk
}

// A chunk is one column of a row group.
type chunk struct {
	size, uncompressed, nulls int64
	min, max                  int64 // if the column is of Int64
}

func newParquetEncoder(w io.Writer, columns []Column, notes map[string]string) *parquetEncoder {
	e := &parquetEncoder{w: w, columns: columns, notes: notes}
	e.headerEncoder = thrift.NewEncoder(new(thrift.CompactProtocol).NewWriter(&e.headerBytes))
	e.openGroup(int64(len(parquetMagic)))
	return e
}

func (e *parquetEncoder) openGroup(offset int64) {
	e.open = rowGroup{offset: offset, chunks: make([]chunk, len(e.columns))}
	for i := range e.columns {
		e.open.chunks[i] = chunk{min: math.MaxInt64, max: math.MinInt64}
	}
	e.pages = e.pages[:0]
}

func (e *parquetEncoder) add(batch []Vector) error {
	for i := range batch {
		if len(batch[i].data) > maxPage {
			return fmt.Errorf("the texts of the column %q are too long for a page of Parquet", batch[i].Name)
		}
	}
	for i := range batch {
		if err := e.addPage(i, &batch[i]); err != nil {
			return err
		}
	}
	e.open.rows += int64(len(batch[0].present))
	if e.open.size < groupBytes && e.open.rows < groupRows {
		return nil
	}
	return e.writeGroup()
}

func (e *parquetEncoder) addPage(column int, c *Vector) (err error) {
	if e.levels, err = presence.EncodeLevels(e.levels, c.present); err != nil {
		return err
	}
	e.page = append(binary.LittleEndian.AppendUint32(e.page[:0], uint32(len(e.levels))), e.levels...)
	if c.Kind == reflect.Bool {
		e.page = appendBits(e.page, c.data)
	} else {
		e.page = append(e.page, c.data...)
	}
	e.compressed = s2.EncodeSnappy(e.compressed[:cap(e.compressed)], e.page)
	e.header = pageHeader{
		Type: format.DataPage, Size: int32(len(e.page)), Compressed: int32(len(e.compressed)), CRC: int32(crc32.ChecksumIEEE(e.compressed)),
		Data: format.DataPageHeader{
			NumValues: int32(len(c.present)), Encoding: format.Plain,
			DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
			Statistics: format.Statistics{NullCount: int64(bytes.Count(c.present, []byte{0}))},
		},
	}
	e.headerBytes.Reset()
	if err := e.headerEncoder.Encode(&e.header); err != nil {
		return err
	}
	e.pages = slices.Grow(e.pages, 1)[:len(e.pages)+1]
	kept := &e.pages[len(e.pages)-1]
	*kept = append(append((*kept)[:0], e.headerBytes.Bytes()...), e.compressed...)

	size, k := int64(e.headerBytes.Len()+len(e.compressed)), &e.open.chunks[column]
	e.open.size += size
	k.size += size
	k.uncompressed += int64(e.headerBytes.Len() + len(e.page))
	k.nulls += e.header.Data.Statistics.NullCount
	if c.Kind == reflect.Int64 {
		k.widen(c.data)
	}
	return nil
}

// widen keeps the bounds by which a reader skips to a frame or trial. Floats get
// none, since readers disagree on whether bounds cover NaN.
func (k *chunk) widen(data []byte) {
	lo, hi := k.min, k.max
	for ; len(data) >= 8; data = data[8:] {
		x := int64(binary.LittleEndian.Uint64(data))
		lo, hi = min(lo, x), max(hi, x)
	}
	k.min, k.max = lo, hi
}

func appendBits(b, bools []byte) []byte {
	for i, bit := range bools {
		if i%8 == 0 {
			b = append(b, 0)
		}
		b[len(b)-1] |= bit << (i % 8)
	}
	return b
}

func (e *parquetEncoder) writeGroup() error {
	if len(e.groups) == 0 {
		if err := e.write([]byte(parquetMagic)); err != nil {
			return err
		}
	}
	for column := range e.columns {
		for i := column; i < len(e.pages); i += len(e.columns) {
			if err := e.write(e.pages[i]); err != nil {
				return err
			}
		}
	}
	e.groups = append(e.groups, e.open)
	e.openGroup(e.open.offset + e.open.size)
	return nil
}

func (e *parquetEncoder) write(b []byte) error {
	_, err := e.w.Write(b)
	e.failed = e.failed || err != nil
	return err
}

// flush does nothing, as no row can be read without the footer.
func (e *parquetEncoder) flush() error { return nil }

func (e *parquetEncoder) close() (err error) {
	if !e.failed && e.open.rows > 0 {
		err = e.writeGroup()
	}
	if !e.failed {
		err = e.writeFooter()
	}
	if file, ok := e.w.(truncater); ok && e.failed {
		e.salvage(file)
	}
	return err
}

type truncater interface {
	io.Seeker
	Truncate(size int64) error
}

// salvage makes a file on a full disk readable, by giving up row groups until the footer fits.
func (e *parquetEncoder) salvage(file truncater) {
	for end := e.open.offset; ; {
		if len(e.groups) == 0 {
			end = 0
		}
		if _, err := file.Seek(end, io.SeekStart); err != nil || file.Truncate(end) != nil {
			return
		}
		if e.writeFooter() == nil || len(e.groups) == 0 {
			return
		}
		last := len(e.groups) - 1
		end, e.groups = e.groups[last].offset, e.groups[:last]
	}
}
