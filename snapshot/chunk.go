package snapshot

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/snapfile"
	"github.com/swath-ecs/swath/internal/wire"
	"github.com/swath-ecs/swath/store"
)

// A Chunk is data that a file holds beside the world. [Save] writes chunks, and
// [File.Info] returns them.
//
// Types from [PluginChunk] up have an envelope: a Plugin id of 1 to 255 bytes
// of printable text, and a Kind and Version that mean what the plugin likes.
// In other types those fields are zero.
type Chunk struct {
	Type          uint16
	Plugin        string
	Kind, Version uint32
	Data          []byte
}

// PluginChunk is the first of the chunk types that belong to plugins and
// programs. Those below it are reserved for this module.
const PluginChunk = 0x8000

// keptChunks returns the chunks of the file that w was last loaded from.
func keptChunks(w *store.World) []Chunk {
	var chunks []Chunk
	for _, c := range snapfile.Kept((*core.World)(w)) {
		chunks = append(chunks, Chunk(c))
	}
	return chunks
}

// mergeChunks returns the kept chunks that none of the given replaces, then the given.
func mergeChunks(kept, given []Chunk) []Chunk {
	return append(slices.DeleteFunc(kept, func(old Chunk) bool {
		return slices.ContainsFunc(given, func(c Chunk) bool {
			return c.Type == old.Type && c.Plugin == old.Plugin && c.Kind == old.Kind
		})
	}), given...)
}

func (c *Chunk) check() error {
	switch {
	case c.Type < snapfile.SceneChunk:
		return fmt.Errorf("chunk type %#04x is reserved for the world", c.Type)
	case c.Type < PluginChunk:
		if c.Plugin != "" || c.Kind != 0 || c.Version != 0 {
			return fmt.Errorf("chunk type %#04x has no envelope; plugins use the types from %#04x up", c.Type, PluginChunk)
		}
	case c.Plugin == "" || len(c.Plugin) > 255 || !utf8.ValidString(c.Plugin) ||
		strings.ContainsFunc(c.Plugin, func(r rune) bool { return !unicode.IsPrint(r) }):
		return fmt.Errorf("chunk type %#04x needs a plugin id of 1 to 255 bytes of printable text, not %.40q", c.Type, c.Plugin)
	}
	return nil
}

func (c *Chunk) envelope() []byte {
	if c.Type < PluginChunk {
		return nil
	}
	b := wire.AppendText(nil, c.Plugin)
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(b, c.Kind), c.Version)
}

func parseChunk(typ uint16, data []byte) (Chunk, error) {
	c, r := Chunk{Type: typ}, wire.NewReader(data)
	if typ >= PluginChunk {
		c.Plugin, c.Kind, c.Version = r.Text(), uint32(r.Uint(4)), uint32(r.Uint(4))
	}
	if c.Data = r.Rest(); r.Err() != nil {
		return c, errors.New("the envelope of a plugin's chunk is cut short")
	}
	return c, c.check()
}
