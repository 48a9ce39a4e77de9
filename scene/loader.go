package scene

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/store"
)

// The limits of a [Loader] that does not set its own.
const (
	DefaultMaxBytes    int64 = 4 << 30
	DefaultMaxDepth          = 64
	DefaultMaxEntities       = 200_000_000
)

// DepthCeiling is as far as [Loader.MaxDepth] can be raised. It keeps the
// recursive readers well within a goroutine's stack.
const DepthCeiling = 10_000

// A Loader reads scenes. The zero Loader knows the built-in components and
// system kinds. Once set up, it may be used by many goroutines at once.
type Loader struct {
	// Input past a limit is refused before memory is spent on it. A limit of
	// zero or less means the default.
	MaxBytes    int64 // the size of a file
	MaxDepth    int   // the nesting of lists and objects; at most DepthCeiling
	MaxEntities int   // listed and spawned together; at most store.MaxEntities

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

// Load reads the scene in a file. A fault in its content is an [*Error].
func (l *Loader) Load(path string) (*Scene, error) {
	if ext := extension(path); ext == ".csv" || ext == ".swath" {
		return nil, formatError(path)
	}
	data, err := l.readFile(path)
	if err != nil {
		return nil, err
	}
	return l.Parse(path, data)
}

// Parse reads the JSON scene in data, which it neither changes nor keeps. Its
// error is an [*Error] that gives name as the file.
func (l *Loader) Parse(name string, data []byte) (*Scene, error) {
	if int64(len(data)) > l.maxBytes() {
		return nil, l.tooLarge(name)
	}
	var s *Scene
	maxDepth := limit(l.MaxDepth, DefaultMaxDepth, DepthCeiling)
	fault := jsonread.Read(data, maxDepth, func(doc *jsonread.Document, fields []jsonread.Field) {
		s = decode(l, doc, fields)
	})
	if fault != nil {
		return nil, &Error{name, fault.Line, fault.Column, fault.Path, fault.Err}
	}
	return s, nil
}

func (l *Loader) readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > l.maxBytes() {
		return nil, l.tooLarge(path)
	}
	// A pipe has no size. One byte past the limit lets Parse refuse it.
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(f, l.maxBytes()+1))
	return data.Bytes(), err
}

func (l *Loader) tooLarge(name string) error {
	return &Error{File: name, Err: fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, l.maxBytes())}
}

func (l *Loader) maxBytes() int64 {
	return limit(l.MaxBytes, DefaultMaxBytes, math.MaxInt-bytes.MinRead)
}

func (l *Loader) maxEntities() int {
	return limit(l.MaxEntities, DefaultMaxEntities, store.MaxEntities)
}

func limit[N int | int64](set, fallback, ceiling N) N {
	if set <= 0 {
		set = fallback
	}
	return min(set, ceiling)
}
