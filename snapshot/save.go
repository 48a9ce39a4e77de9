package snapshot

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/safefile"
	"github.com/swath-ecs/swath/internal/wire"
	"github.com/swath-ecs/swath/snapshot/internal/history"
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
	index   map[*core.Type]int // into types
	tables  []*core.Table
	chunks  []Chunk
	buffer  []byte
	sharing wire.Sharing
}

type savedType struct {
	declaration
	typ    *core.Type
	plan   *wire.Plan // nil for a placeholder
	links  []core.Link
	values []core.Array  // all of them, in arrays that are not empty
	owners []core.Entity // of a switchable component, whose values are one array
}

func newSaver(w *store.World, chunks []Chunk) (*saver, error) {
	s := &saver{world: (*core.World)(w), index: make(map[*core.Type]int), chunks: mergeChunks(keptChunks(w), chunks)}
	for i := range chunks {
		if err := chunks[i].check(); err != nil {
			return nil, err
		}
	}
	for _, t := range s.world.Types() {
		if !t.Persists() {
			continue
		}
		saved := savedType{typ: t}
		saved.gather()
		// Types without data are left out, so that registering one changes no file.
		if len(saved.values) == 0 {
			continue
		}
		if err := saved.prepare(); err != nil {
			return nil, err
		}
		s.index[t], s.types = len(s.types), append(s.types, saved)
	}
	s.tables = s.world.Tables()
	return s, s.findSharing()
}

func (s *savedType) gather() {
	switch t := s.typ; {
	case t.Is(core.Resource):
		s.values = []core.Array{t.Value()}
	case t.Is(core.Linked):
		if links, values := t.Links(); len(links) > 0 {
			s.links, s.values = links, []core.Array{values}
		}
	case t.Switched():
		if owners, values := t.Gather(); len(owners) > 0 {
			s.owners, s.values = owners, []core.Array{values}
		}
	default:
		for _, table := range t.Tables() {
			if table.Len() > 0 {
				s.values = append(s.values, t.Column(table))
			}
		}
	}
}

// prepare declares the type, and checks that its values can be saved.
func (s *savedType) prepare() (err error) {
	if e, ok := s.typ.Encoding().(*encoding); ok {
		s.declaration = e.declaration
		return nil
	}
	if s.declaration, err = declare(s.typ); err != nil {
		return err
	}
	for _, values := range s.values {
		if err := s.shape.CheckDepth(values); err != nil {
			return s.refusal(err)
		}
	}
	s.plan, err = wire.Match(s.shape, s.shape)
	return err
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
		case manyToMany, undirected:
			for _, l := range t.links {
				s.word(uint64(l.Source))
				s.word(uint64(l.Target))
			}
			s.finish(linksChunk)
			if t.valued() {
				s.values(t, t.values[0])
				s.finish(valuesChunk)
			}
		case switchable:
			s.handles(t.owners)
			s.finish(ownersChunk)
			s.values(t, t.values[0])
			s.finish(valuesChunk)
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
		s.count(table.Len())
		s.count(len(table.Types()))
		for _, t := range table.Types() {
			s.count(s.index[t])
		}
	}
	s.finish(worldChunk)
}

func (s *saver) writeTable(table *core.Table) {
	s.handles(table.Entities())
	s.finish(entitiesChunk)
	for _, word := range table.DisabledBits() {
		s.buffer = binary.LittleEndian.AppendUint64(s.buffer, word)
	}
	s.buffer = s.buffer[:min(len(s.buffer), (table.Len()+7)/8)]
	s.finish(disabledChunk)
	for _, t := range table.Types() {
		s.values(&s.types[s.index[t]], t.Column(table))
		s.finish(valuesChunk)
	}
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
