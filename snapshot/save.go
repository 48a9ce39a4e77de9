package snapshot

import (
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/safefile"
	"github.com/swath-ecs/swath/snapshot/internal/history"
	"github.com/swath-ecs/swath/snapshot/internal/wire"
	"github.com/swath-ecs/swath/store"
)

// Save writes w and the chunks to dst. It only reads the world, and equal
// worlds give equal bytes. If a value cannot be saved, nothing is written.
// Values that share memory do so after a load too.
//
// What the last load did not understand is written again, and so are its
// chunks, but for those with the Type, Plugin and Kind of one given here.
func Save(dst io.Writer, w *store.World, chunks ...Chunk) error {
	s, err := newSaver(w, chunks)
	if err == nil {
		err = s.save(dst)
	}
	return prefixed(err)
}

// SaveFile is [Save] to a temporary file, which is synced and then renamed to
// path. Whatever goes wrong, an earlier file stays whole.
func SaveFile(path string, w *store.World, chunks ...Chunk) error {
	s, err := newSaver(w, chunks)
	if err == nil {
		err = safefile.Write(path, s.save)
	}
	return prefixed(err)
}

func prefixed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("snapshot: %w", err)
}

// A saver holds a world that is known to be fit for saving.
type saver struct {
	*writer
	world   *core.World
	types   []savedType
	tables  []savedTable
	chunks  []Chunk
	buffer  []byte
	sharing wire.Sharing
}

type savedType struct {
	declaration
	typ   *core.Type
	plan  *wire.Plan // nil for a placeholder
	links []core.Link
}

// A savedTable joins the tables that differ only in transient components.
type savedTable struct {
	types []int
	parts []*core.Table
	rows  int
}

func newSaver(w *store.World, chunks []Chunk) (*saver, error) {
	s := &saver{world: (*core.World)(w), chunks: mergeChunks(keptChunks(w), chunks)}
	for i := range chunks {
		if err := chunks[i].check(); err != nil {
			return nil, err
		}
	}
	index := make(map[*core.Type]int)
	for _, t := range s.world.Types() {
		// Types without data are left out, so that registering one changes no file.
		links := t.Links()
		if !t.Persists() || len(links) == 0 && len(valuesOf(t)) == 0 {
			continue
		}
		saved, err := prepareType(t)
		if err != nil {
			return nil, err
		}
		saved.links, index[t] = links, len(s.types)
		s.types = append(s.types, saved)
	}
	if err := s.findSharing(); err != nil {
		return nil, err
	}
	byKey := make(map[string]savedTable)
	for _, table := range s.world.Tables() {
		var types []int
		for _, t := range table.Types() {
			if i, ok := index[t]; ok {
				types = append(types, i)
			}
		}
		key := tableKey(types)
		byKey[key] = savedTable{types, append(byKey[key].parts, table), byKey[key].rows + table.Len()}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		s.tables = append(s.tables, byKey[key])
	}
	return s, nil
}

// valuesOf returns all the values of a type, in arrays that are not empty.
func valuesOf(t *core.Type) (values []core.Array) {
	if t.Is(core.Resource) {
		return []core.Array{t.Value()}
	}
	for _, table := range t.Tables() {
		if table.Len() > 0 {
			values = append(values, t.Column(table))
		}
	}
	return values
}

func prepareType(t *core.Type) (savedType, error) {
	if e, ok := t.Encoding().(*encoding); ok {
		return savedType{declaration: e.declaration, typ: t}, nil
	}
	d, err := declare(t)
	if err != nil {
		return savedType{}, err
	}
	for _, values := range valuesOf(t) {
		if err := d.shape.CheckDepth(values); err != nil {
			return savedType{}, d.refusal(err)
		}
	}
	plan, err := wire.Match(d.shape, d.shape)
	return savedType{declaration: d, typ: t, plan: plan}, err
}

func (s *saver) save(dst io.Writer) error {
	s.writer = newWriter(dst, s.version())
	s.writeOutline()
	for e := range s.world.Slots().Dead {
		s.word(uint64(e))
	}
	s.finish(deadChunk)
	s.handles(s.world.Slots().SpentHandles())
	s.finish(spentChunk)
	for _, table := range s.tables {
		s.writeTable(table)
	}
	for i := range s.types {
		switch t := &s.types[i]; t.role {
		case resource:
			s.values(t, t.typ.Value())
			s.finish(valuesChunk)
		case manyToMany:
			for _, l := range t.links {
				s.word(uint64(l.Source))
				s.word(uint64(l.Target))
			}
			s.finish(linksChunk)
		}
	}
	for _, c := range s.chunks {
		s.write(c.envelope())
		s.write(c.Data)
		s.end(c.Type)
	}
	return s.close()
}

func (s *saver) writeOutline() {
	s.count(len(s.types))
	for i := range s.types {
		s.buffer = s.types[i].append(s.buffer, s.sharing.Marks(s.types[i].shape))
	}
	s.finish(schemaChunk)
	s.word(s.world.Seed())
	s.word(history.Frame(s.world))
	s.count(len(s.tables))
	for _, table := range s.tables {
		s.count(table.rows)
		s.count(len(table.types))
		for _, i := range table.types {
			s.count(i)
		}
	}
	s.finish(worldChunk)
}

func (s *saver) writeTable(table savedTable) {
	for _, part := range table.parts {
		s.handles(part.Entities())
	}
	s.finish(entitiesChunk)
	if slices.ContainsFunc(table.parts, (*core.Table).HasDisabled) {
		s.write(disabledBits(table))
	}
	s.finish(disabledChunk)
	for _, i := range table.types {
		for _, part := range table.parts {
			s.values(&s.types[i], s.types[i].typ.Column(part))
		}
		s.finish(valuesChunk)
	}
}

func disabledBits(table savedTable) []byte {
	bits, at := make([]byte, (table.rows+7)/8), 0
	for _, part := range table.parts {
		for row := range part.Len() {
			if part.Disabled(row) {
				bits[at/8] |= 1 << (at % 8)
			}
			at++
		}
	}
	return bits
}

func (s *saver) handles(entities []core.Entity) {
	if wire.LittleEndian() {
		s.write(core.ArrayOf(entities).Bytes())
		return
	}
	for _, e := range entities {
		s.word(uint64(e))
	}
}

func (s *saver) values(t *savedType, values core.Array) {
	size, fixed := t.shape.Size()
	switch {
	case size == 0:
	case t.plan == nil:
		for _, value := range core.Elements[core.Opaque](values) {
			s.buffer = s.sharing.AppendEncoded(s.buffer, t.shape, value)
			s.spill()
		}
	case t.plan.Verbatim():
		s.write(values.Bytes())
	default:
		step := 1
		if fixed {
			step = max(1, bufferSize/size)
		}
		for lo := 0; lo < values.Len() && !s.failed; lo += step {
			s.buffer = t.plan.Encode(s.buffer, values.Slice(lo, min(lo+step, values.Len())), &s.sharing)
			s.spill()
		}
	}
}

// bufferSize is how many encoded bytes are handled at a time.
const bufferSize = 64 << 10

func (s *saver) count(n int) { s.buffer = binary.AppendUvarint(s.buffer, uint64(n)) }

func (s *saver) word(n uint64) {
	s.buffer = binary.LittleEndian.AppendUint64(s.buffer, n)
	s.spill()
}

func (s *saver) spill() {
	if len(s.buffer) >= bufferSize {
		s.write(s.buffer)
		s.buffer = s.buffer[:0]
	}
}

// finish ends a chunk, with what is left of it in the buffer.
func (s *saver) finish(typ uint16) {
	s.write(s.buffer)
	s.buffer = s.buffer[:0]
	s.end(typ)
}
