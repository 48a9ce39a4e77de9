package scene

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/snapshot"
)

// A Loader reads scenes. The zero Loader knows the built-in components and
// system kinds. Once set up, it may be used by many goroutines at once.
type Loader struct {
	// Input past a limit is refused before memory is spent on it. A limit of
	// zero or less means the default.
	MaxBytes    int64 // the size of each file
	MaxColumns  int   // the cells in a row of a table
	MaxDepth    int   // the nesting of lists and objects; at most DepthCeiling
	MaxEntities int   // from all sources together; at most store.MaxEntities
	MaxMemory   int64 // the least that the entities need; by default what the machine has

	// Dt and Precision, unless zero, replace those of the file. A snapshot's
	// precision cannot be changed.
	Dt        float64
	Precision Precision

	// Decimal is the decimal mark in tables, '.' or ','. If it is zero, each
	// table's numbers must tell.
	Decimal byte

	// Portable keeps simdjson out, even where it can run. Only speed differs.
	Portable bool

	// SkipSpawn checks the spawn groups but creates none of their entities,
	// for callers that want only the systems.
	SkipSpawn bool

	components []customComponent
	kinds      []kind
}

// Load reads the scene in a file with the zero [Loader].
func Load(path string) (*Scene, error) { return new(Loader).Load(path) }

// Load reads the scene in a file: JSON, a CSV table or a snapshot. It goes by
// the extension or, if that names no [Format], by the content. A fault in the
// content is an [*Error].
func (l *Loader) Load(path string) (*Scene, error) {
	return withFile(l, path, l.load)
}

// Parse is Load for the content of a file, which it neither changes nor keeps.
// It opens no file, so the scene cannot name tables.
func (l *Loader) Parse(name string, data []byte) (*Scene, error) {
	in, err := l.inputOf(name, data)
	if err != nil {
		return nil, err
	}
	return l.load(in)
}

// An input is a file of known format.
type input struct {
	name     string
	folder   string // of its tables, or "" if it may have none
	format   Format
	text     []byte            // all of it, unless it is a snapshot
	snapshot *io.SectionReader // which is not read whole, to spare the memory
}

func (l *Loader) inputOf(name string, data []byte) (input, error) {
	if err := l.checkSize(name, int64(len(data))); err != nil {
		return input{}, err
	}
	format, err := formatToRead(name, data)
	return input{name: name, format: format, text: data,
		snapshot: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))}, err
}

// withFile calls use while the file is open.
func withFile[T any](l *Loader, path string, use func(input) (*T, error)) (*T, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReader(f)
	head, _ := buffered.Peek(len(snapshot.Magic)) // an error will come again
	if info.Mode().IsRegular() && isSnapshot(head) {
		if _, err := formatToRead(path, head); err != nil {
			return nil, err
		}
		if err := l.checkSize(path, info.Size()); err != nil {
			return nil, err
		}
		return use(input{name: path, format: Snapshot, snapshot: io.NewSectionReader(f, 0, info.Size())})
	}
	data, err := l.readAll(path, buffered, info.Size())
	if err != nil {
		return nil, err
	}
	in, err := l.inputOf(path, data)
	if err != nil {
		return nil, err
	}
	in.folder = filepath.Dir(path)
	return use(in)
}

// readAll reads a file of that size, which for a pipe is zero.
func (l *Loader) readAll(path string, r io.Reader, size int64) ([]byte, error) {
	if err := l.checkSize(path, size); err != nil {
		return nil, err
	}
	if err := l.checkMemory(float64(size)); err != nil {
		return nil, &Error{File: path, Err: err}
	}
	if size > math.MaxInt-bytes.MinRead {
		return nil, &Error{File: path, Err: fmt.Errorf("%w for a 32-bit program", ErrTooLarge)}
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	n, err := data.ReadFrom(io.LimitReader(r, l.maxBytes()+1))
	if err == nil {
		err = l.checkSize(path, n)
	}
	return data.Bytes(), err
}

func (l *Loader) load(in input) (s *Scene, err error) {
	if err := l.checkSettings(); err != nil {
		return nil, err
	}
	switch in.format {
	case Snapshot:
		s, err = l.loadSnapshot(in)
	case CSV:
		s, err = l.parseCSV(in.name, in.text)
	default:
		s, err = l.parseJSON(in)
	}
	if err != nil {
		return nil, err
	}
	s.Source.Format = in.format
	return s, nil
}

func (l *Loader) checkSettings() error {
	switch {
	case !(l.Dt >= 0):
		return fmt.Errorf("scene: Loader.Dt is %v", l.Dt)
	case l.Precision != 0 && l.Precision != Float32 && l.Precision != Float64:
		return fmt.Errorf("scene: Loader.Precision is %v", l.Precision)
	case l.Decimal != 0 && l.Decimal != '.' && l.Decimal != ',':
		return errors.New("scene: Loader.Decimal is neither a point nor a comma")
	}
	return nil
}

func (l *Loader) parseJSON(in input) (*Scene, error) {
	d := l.newDecoder()
	d.folder = in.folder
	fault := jsonread.Read(in.text, l.maxDepth(), func(doc *jsonread.Document, top []jsonread.Field) {
		d.doc = doc
		d.decode(top)
	})
	if fault != nil {
		return nil, &Error{in.name, fault.Line, fault.Column, fault.Path, fault.Err}
	}
	return d.Scene, nil
}
