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

	"golang.org/x/text/encoding/htmlindex"

	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/internal/scenelimit"
	"github.com/swath-ecs/swath/internal/snapfile"
)

// Options configure a [Loader]. The zero value reads a file as it is.
type Options struct {
	_ [0]func() // not comparable, so that any field can be added

	Limits Limits

	// Dt and Precision, unless zero, replace those of the file. A snapshot's
	// precision cannot be changed.
	Dt        float64
	Precision Precision

	// Decimal is the decimal mark in tables, '.' or ','. If it is zero, each
	// table's numbers must tell.
	Decimal byte

	// Encoding is that of tables without a byte order mark, by its name on the
	// web, such as "windows-1250" or "shift_jis". It does not apply to JSON.
	Encoding string

	// SkipSpawn checks the spawn groups but creates none of their entities, for
	// callers that want only the systems. Saving such a scene leaves them out.
	SkipSpawn bool
}

// A Loader reads scenes. Once its components and system kinds are registered,
// it may be used by many goroutines at once.
type Loader struct {
	options    Options
	portable   bool // tests keep simdjson out, even where it can run
	components []customComponent
	kinds      []kind
}

// NewLoader returns a loader that knows the built-in components and system
// kinds. An option that is out of range fails each load.
func NewLoader(options Options) *Loader { return &Loader{options: options} }

// LoadFile is [Loader.LoadFile] with the zero [Options].
func LoadFile(path string) (*Scene, error) { return NewLoader(Options{}).LoadFile(path) }

// LoadFile reads the scene in a file: JSON, a CSV table or a snapshot. It goes by
// the extension or, if that names no [Format], by the content. A fault in the
// content is an [*Error].
func (l *Loader) LoadFile(path string) (*Scene, error) {
	return withFile(l, path, l.load)
}

// Parse is LoadFile for the content of a file, which it neither changes nor
// keeps. It opens no file, so the scene cannot name tables.
func (l *Loader) Parse(name string, data []byte) (*Scene, error) {
	if err := l.options.check(); err != nil {
		return nil, err
	}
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
	if err := l.options.check(); err != nil {
		return nil, err
	}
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
	head, _ := buffered.Peek(len(snapfile.Magic)) // an error will come again
	if info.Mode().IsRegular() && isSnapshot(head) {
		if _, err := formatToRead(path, head); err != nil {
			return nil, err
		}
		// By default it may be as large as any world that could be saved.
		if err := l.checkSize(path, info.Size()); err != nil && l.options.Limits.MaxBytes != 0 {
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
		return nil, &Error{File: path, Err: fmt.Errorf("%w for a 32-bit program", scenelimit.ErrBytes)}
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	n, err := data.ReadFrom(io.LimitReader(&growingInput{loader: l, path: path, from: r}, l.maxBytes()+1))
	if err == nil {
		err = l.checkSize(path, n)
	}
	return data.Bytes(), err
}

func (l *Loader) load(in input) (s *Scene, err error) {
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

func (o Options) check() error {
	switch l := o.Limits; {
	case min(l.MaxBytes, l.MaxMemory) < 0 || min(l.MaxColumns, l.MaxDepth, l.MaxEntities) < 0:
		return fmt.Errorf("scene: a limit is negative in %+v", l)
	case !(o.Dt >= 0):
		return fmt.Errorf("scene: Options.Dt is %v", o.Dt)
	case o.Precision != 0 && o.Precision != Float32 && o.Precision != Float64:
		return fmt.Errorf("scene: Options.Precision is %v", o.Precision)
	case o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',':
		return errors.New("scene: Options.Decimal is neither a point nor a comma")
	}
	if _, err := htmlindex.Get(o.Encoding); err != nil && o.Encoding != "" {
		return fmt.Errorf("scene: unknown encoding %q; expected a name such as windows-1250 or shift_jis", o.Encoding)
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
