package snapshot

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/swath-ecs/swath/internal/snapfile"
)

// A file is a header, the chunks' bytes, a directory of them, and a trailer.
// With the directory last, a writer need not know a chunk's length beforehand.
const (
	version     = 2 // the latest; a file has the earliest that can hold its world
	endMarker   = "SWATHEND"
	headerSize  = 12 // magic, version
	entrySize   = 14 // type, checksum, length
	trailerSize = 20 // count, checksum, end marker

	// pieceSize is how much is checksummed while it is still in the cache.
	pieceSize = 256 << 10
)

// The types of the chunks that hold the world.
const (
	schemaChunk = iota + 1
	worldChunk
	deadChunk
	spentChunk
	entitiesChunk
	disabledChunk
	valuesChunk
	linksChunk
	ownersChunk
)

// Errors about a file wrap one of these, unless reading failed or the file's
// types do not fit the world's.
var (
	ErrFormat  = errors.New("not a snapshot")
	ErrVersion = errors.New("unknown format version")
	ErrCorrupt = errors.New("the file is damaged")
	ErrLimit   = errors.New("over the limit")
)

func corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrCorrupt, fmt.Errorf(format, args...))
}

func checksum(sum uint32, data []byte) uint32 {
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), data)
}

// A writer writes the container. Its buffer remembers the first error.
type writer struct {
	out       *bufio.Writer
	failed    bool
	header    []byte
	directory []byte
	length    uint64 // of the chunk in progress
	sum       uint32
}

func newWriter(dst io.Writer, version int) *writer {
	w := &writer{out: bufio.NewWriterSize(dst, 32<<10), header: binary.LittleEndian.AppendUint32([]byte(snapfile.Magic), uint32(version))}
	w.put(w.header)
	return w
}

func (w *writer) put(data []byte) {
	_, err := w.out.Write(data)
	w.failed = err != nil
}

// write adds to the chunk in progress.
func (w *writer) write(data []byte) {
	w.length += uint64(len(data))
	for len(data) > 0 && !w.failed {
		piece := data[:min(len(data), pieceSize)]
		w.sum = checksum(w.sum, piece)
		w.put(piece)
		data = data[len(piece):]
	}
}

// end ends the chunk in progress.
func (w *writer) end(typ uint16) {
	le := binary.LittleEndian
	w.directory = le.AppendUint64(le.AppendUint32(le.AppendUint16(w.directory, typ), w.sum), w.length)
	w.length, w.sum = 0, 0
}

func (w *writer) close() error {
	tail := binary.LittleEndian.AppendUint64(w.directory, uint64(len(w.directory)/entrySize))
	tail = binary.LittleEndian.AppendUint32(tail, checksum(checksum(0, w.header), tail))
	w.put(append(tail, endMarker...))
	return w.out.Flush()
}

// A section is where a chunk is in its file.
type section struct {
	typ            uint16
	sum            uint32
	offset, length int64
}

func readAt(src io.ReaderAt, dst []byte, offset int64) error {
	n, err := src.ReadAt(dst, offset)
	switch {
	case n == len(dst):
		return nil
	case err == nil || errors.Is(err, io.EOF):
		return corrupt("it is cut short")
	}
	return err
}

func readHeader(src io.ReaderAt, size int64) ([]byte, error) {
	header := make([]byte, min(max(size, 0), headerSize))
	if err := readAt(src, header, 0); err != nil {
		return nil, err
	}
	if n := min(len(header), len(snapfile.Magic)); n == 0 || string(header[:n]) != snapfile.Magic[:n] {
		return nil, ErrFormat
	}
	if size < headerSize+trailerSize {
		return nil, corrupt("it is cut short")
	}
	if v := versionIn(header); v < 1 || v > version {
		return nil, fmt.Errorf("%w %d; this program reads up to version %d", ErrVersion, v, version)
	}
	return header, nil
}

func versionIn(header []byte) uint32 { return binary.LittleEndian.Uint32(header[len(snapfile.Magic):]) }

// readDirectory returns the sections, which cover all the bytes between the
// header and the directory.
func readDirectory(src io.ReaderAt, size int64, header []byte) ([]section, error) {
	le, trailer := binary.LittleEndian, make([]byte, trailerSize)
	if err := readAt(src, trailer, size-trailerSize); err != nil {
		return nil, err
	}
	if string(trailer[12:]) != endMarker {
		return nil, corrupt("its end marker is missing, so it may be cut short")
	}
	count := le.Uint64(trailer)
	if count > uint64(size-headerSize-trailerSize)/entrySize {
		return nil, corrupt("its directory is longer than the file")
	}
	directory := make([]byte, count*entrySize)
	end := size - trailerSize - int64(len(directory))
	if err := readAt(src, directory, end); err != nil {
		return nil, err
	}
	if checksum(checksum(checksum(0, header), directory), trailer[:8]) != le.Uint32(trailer[8:]) {
		return nil, corrupt("its directory fails its checksum")
	}
	sections, offset := make([]section, count), int64(headerSize)
	for i := range sections {
		entry := directory[i*entrySize:]
		length := le.Uint64(entry[6:])
		if length > uint64(end-offset) {
			return nil, corrupt("chunk %d is longer than the file", i)
		}
		sections[i] = section{le.Uint16(entry), le.Uint32(entry[2:]), offset, int64(length)}
		if length == 0 && sections[i].sum != 0 {
			return nil, corrupt("the empty chunk %d fails its checksum", i)
		}
		offset += int64(length)
	}
	if offset != end {
		return nil, corrupt("%d bytes belong to no chunk", end-offset)
	}
	return sections, nil
}

// A sectionReader reads one chunk from its start to its end.
type sectionReader struct {
	src io.ReaderAt
	section
	done    int64
	running uint32
}

// read fills dst. With the last of the chunk's bytes it checks the sum.
func (r *sectionReader) read(dst []byte) error {
	for len(dst) > 0 {
		piece := dst[:min(len(dst), pieceSize)]
		if err := readAt(r.src, piece, r.offset+r.done); err != nil {
			return err
		}
		r.running, r.done, dst = checksum(r.running, piece), r.done+int64(len(piece)), dst[len(piece):]
	}
	if r.done == r.length && r.running != r.sum {
		return corrupt("the chunk at byte %d fails its checksum", r.offset)
	}
	return nil
}

func (s section) readAll(src io.ReaderAt) ([]byte, error) {
	r, data := sectionReader{src: src, section: s}, make([]byte, s.length)
	return data, r.read(data)
}
