package snapshot

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/memory"
	"github.com/swath-ecs/swath/internal/snapfile"
	"github.com/swath-ecs/swath/internal/wire"
)

// Limits bound what a file may make a program allocate. A field that is zero
// has its default.
type Limits struct {
	// MaxBytes bounds the size of the file. The default is 64 GiB.
	MaxBytes int64
	// MaxMemory bounds the bytes that its entities and values need. The default
	// is 64 GiB, or what the process can have if that is less.
	MaxMemory int64
	// MaxEntities bounds the entities and free slots together. The default is 250 million.
	MaxEntities int
}

func (l Limits) withDefaults() Limits {
	return Limits{
		MaxMemory:   min(cmp.Or(l.MaxMemory, min(64<<30, memory.Ceiling())), math.MaxInt),
		MaxBytes:    min(cmp.Or(l.MaxBytes, 64<<30), math.MaxInt),
		MaxEntities: min(cmp.Or(l.MaxEntities, 250_000_000), core.MaxEntities),
	}
}

// A File is an opened snapshot. It may be loaded any number of times, into
// different worlds at once, for as long as its source can be read. One load
// may call ReadAt from two goroutines.
type File struct {
	src    io.ReaderAt
	owned  *os.File // src, if OpenFile opened it
	limits Limits

	size        int64
	version     int
	seed, frame uint64
	schema      []declaration
	tables      []fileTable
	dead, spent section
	outside     map[int]section // the data of types that are in no table, by index in schema
	owners      map[int]section // the entities that have a switchable component, or the links, likewise
	entities    int
	chunks      []Chunk
}

type fileTable struct {
	rows               int
	types              []int // indexes into the schema
	entities, disabled section
	columns            []section
}

// Open reads the outline of a snapshot of size bytes, and its chunks. It leaves
// the entities and values to [File.Load] and [File.Verify].
func Open(src io.ReaderAt, size int64, limits Limits) (*File, error) {
	f := &File{src: src, limits: limits.withDefaults()}
	if err := f.open(size); err != nil {
		return nil, f.describe(err)
	}
	return f, nil
}

// OpenFile is [Open] for the file at path, which its errors and those of the
// result name. The caller must close the result.
func OpenFile(path string, limits Limits) (*File, error) {
	src, err := os.Open(path)
	if err != nil {
		return nil, prefixed(err)
	}
	f := &File{src: src, owned: src, limits: limits.withDefaults()}
	stat, err := src.Stat()
	if err == nil {
		err = f.open(stat.Size())
	}
	if err != nil {
		src.Close()
		return nil, f.describe(err)
	}
	return f, nil
}

// Close closes the file that [OpenFile] opened. After [Open] it does nothing.
func (f *File) Close() error {
	if f.owned == nil {
		return nil
	}
	return prefixed(f.owned.Close())
}

func (f *File) describe(err error) error {
	if err != nil && f.owned != nil {
		err = fmt.Errorf("%s: %w", f.owned.Name(), err)
	}
	return prefixed(err)
}

func (f *File) open(size int64) error {
	if l := f.limits; min(l.MaxBytes, l.MaxMemory, int64(l.MaxEntities)) < 0 {
		return fmt.Errorf("a limit is negative in %+v", l)
	}
	header, err := readHeader(f.src, size)
	if err != nil {
		return err
	}
	if size > f.limits.MaxBytes {
		return fmt.Errorf("a file of %d bytes is %w of %d", size, ErrLimit, f.limits.MaxBytes)
	}
	f.size, f.version = size, int(versionIn(header))
	sections, err := readDirectory(f.src, size, header)
	if err != nil {
		return err
	}
	var parts sequence
	for _, s := range sections {
		if s.typ < snapfile.SceneChunk {
			parts.rest = append(parts.rest, s)
		} else if err := f.readChunk(s); err != nil {
			return err
		}
	}
	schema, world := parts.next(schemaChunk), parts.next(worldChunk)
	if parts.err != nil {
		return parts.err
	}
	if err := f.readOutline(schema, world); err != nil {
		return err
	}
	return f.locate(&parts)
}

func (f *File) readChunk(s section) error {
	data, err := s.readAll(f.src)
	if err != nil {
		return err
	}
	c, err := parseChunk(s.typ, data)
	if err != nil {
		return damaged(err)
	}
	f.chunks = append(f.chunks, c)
	return nil
}

func (f *File) readOutline(schema, world section) error {
	data, err := schema.readAll(f.src)
	if err != nil {
		return err
	}
	if f.schema, err = parseSchema(data, f.version); err != nil {
		return err
	}
	if data, err = world.readAll(f.src); err != nil {
		return err
	}
	r := wire.NewReader(data)
	f.seed, f.frame = r.Uint(8), r.Uint(8)
	for n := r.Count(2); n > 0 && r.Err() == nil; n-- {
		table := f.parseTable(r)
		if i := len(f.tables); i > 0 && slices.Compare(f.tables[i-1].types, table.types) >= 0 {
			r.Fail(fmt.Errorf("table %d is out of order", i))
		}
		f.tables = append(f.tables, table)
	}
	if err := r.End(); err != nil {
		return corrupt("list of tables: %w", err)
	}
	return nil
}

func (f *File) parseTable(r *wire.Reader) (table fileTable) {
	rows := r.Uvarint()
	if rows == 0 || rows > core.MaxEntities {
		r.Fail(fmt.Errorf("a table has %d rows", rows))
	}
	table.rows = int(rows)
	for n, least := r.Count(1), uint64(0); n > 0 && r.Err() == nil; n-- {
		i := r.Uvarint()
		if i < least || i >= uint64(len(f.schema)) || !f.schema[i].role.inTables() {
			r.Fail(fmt.Errorf("a table cannot have type %d", i))
		}
		table.types, least = append(table.types, int(i)), i+1
	}
	return table
}

// locate finds the chunks that the outline calls for, and holds their lengths
// against it. After that no count in the outline exceeds the file's size.
func (f *File) locate(parts *sequence) error {
	f.dead, f.spent = parts.records(deadChunk, 8), parts.records(spentChunk, 8)
	f.outside, f.owners = make(map[int]section), make(map[int]section)
	var entities int64
	for i := range f.tables {
		t := &f.tables[i]
		rows := int64(t.rows)
		t.entities, t.disabled = parts.next(entitiesChunk), parts.next(disabledChunk)
		parts.require(t.entities, t.entities.length == 8*rows)
		parts.require(t.disabled, t.disabled.length == 0 || t.disabled.length == (rows+7)/8)
		for _, typ := range t.types {
			t.columns = append(t.columns, parts.values(f.schema[typ].shape, rows))
		}
		entities += rows
	}
	for i, d := range f.schema {
		switch d.role {
		case resource:
			f.outside[i] = parts.values(d.shape, 1)
		case manyToMany, undirected:
			f.owners[i] = parts.records(linksChunk, 16)
			if d.valued() {
				f.outside[i] = parts.values(d.shape, f.owners[i].length/16)
			}
		case switchable:
			f.owners[i] = parts.records(ownersChunk, 8)
			parts.require(f.owners[i], f.owners[i].length <= 8*entities)
			f.outside[i] = parts.values(d.shape, f.owners[i].length/8)
		}
	}
	switch slots := entities + f.dead.length/8; {
	case parts.err != nil:
		return parts.err
	case len(parts.rest) > 0:
		return corrupt("the chunk at byte %d, of type %d, is not called for", parts.rest[0].offset, parts.rest[0].typ)
	case slots > int64(f.limits.MaxEntities):
		return fmt.Errorf("%d entities and free slots are %w of %d", slots, ErrLimit, f.limits.MaxEntities)
	}
	f.entities = int(entities)
	return nil
}

// A sequence hands out the world's chunks in order, and remembers the first fault.
type sequence struct {
	rest []section
	err  error
}

func (q *sequence) next(typ uint16) (s section) {
	if len(q.rest) > 0 && q.rest[0].typ == typ {
		s, q.rest = q.rest[0], q.rest[1:]
	} else if q.err == nil {
		q.err = corrupt("a chunk of type %d is missing", typ)
	}
	return s
}

func (q *sequence) require(s section, lengthIsRight bool) {
	if !lengthIsRight && q.err == nil {
		q.err = corrupt("the chunk at byte %d cannot have %d bytes", s.offset, s.length)
	}
}

func (q *sequence) records(typ uint16, size int64) section {
	s := q.next(typ)
	q.require(s, s.length%size == 0)
	return s
}

func (q *sequence) values(shape *wire.Shape, n int64) section {
	s := q.next(valuesChunk)
	size, fixed := shape.Size()
	least := n * int64(size)
	q.require(s, s.length == least || !fixed && s.length > least)
	return s
}
