package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/snapfile"
	"github.com/swath-ecs/swath/snapshot"
)

// A Chunk is a plugin's own data in a snapshot, such as a cooked mesh.
type Chunk struct {
	// Type is any from [snapshot.PluginChunk] up; zero stands for that one.
	// Plugins may share a type, since each chunk also carries its plugin's id.
	Type uint16

	// Kind tells a plugin's chunks of one type apart, and Version is that of the
	// bytes Save returns now. Version 0 is reserved.
	Kind, Version uint32

	// AnyVersion leaves it to Load to judge a version above Version, which is
	// otherwise refused.
	AnyVersion bool

	Save func() ([]byte, error)

	// Load checks the bytes that some version saved, and returns the function
	// that puts them to use, which is called only if the whole file loads.
	// A file without the chunk gives version 0 and no bytes.
	Load func(version uint32, data []byte) (apply func(), err error)
}

func (e *Engine) chunks() *Registry[Chunk] {
	return Service(e, func() *Registry[Chunk] { return NewRegistry[Chunk]("chunk") })
}

// AddChunk makes [Engine.Save] and [Engine.Load] include a chunk of the plugin's.
// If the world came from a file that has the chunk, it is loaded at once.
func (s *Scope) AddChunk(c Chunk) error {
	s.checkOpen()
	if s.plugin == nil || c.Version == 0 || c.Save == nil || c.Load == nil {
		return s.fail(errors.New("a chunk needs a plugin's scope, a version above 0, and Save and Load functions"))
	}
	c.Type = cmp.Or(c.Type, snapshot.PluginChunk)
	if c.Type < snapshot.PluginChunk {
		return s.fail(fmt.Errorf("chunk type %#04x is reserved; plugins use the types from %#04x up", c.Type, snapshot.PluginChunk))
	}
	if err := s.engine.chunks().Add(s, s.Name(c.name()), c); err != nil {
		return err
	}
	var kept []snapshot.Chunk
	for _, chunk := range snapfile.Kept((*core.World)(s.World())) {
		kept = append(kept, snapshot.Chunk(chunk))
	}
	if found := c.find(s.Owner(), kept); found.Plugin != "" {
		apply, err := c.prepare(found)
		if err != nil {
			return s.fail(fmt.Errorf("loading chunk %s: %w", c.name(), err))
		}
		apply()
	}
	return nil
}

// name tells the chunk from its plugin's others.
func (c Chunk) name() string {
	if c.Type == snapshot.PluginChunk {
		return fmt.Sprint(c.Kind)
	}
	return fmt.Sprintf("%#04x/%d", c.Type, c.Kind)
}

func (c Chunk) find(owner Owner, chunks []snapshot.Chunk) snapshot.Chunk {
	for _, chunk := range chunks {
		if chunk.Type == c.Type && chunk.Plugin == string(owner) && chunk.Kind == c.Kind {
			return chunk
		}
	}
	return snapshot.Chunk{}
}

func (c Chunk) prepare(saved snapshot.Chunk) (apply func(), err error) {
	if saved.Version > c.Version && !c.AnyVersion {
		return nil, fmt.Errorf("the file has version %d, but the plugin knows only up to %d", saved.Version, c.Version)
	}
	err = guarded(func() (err error) {
		apply, err = c.Load(saved.Version, saved.Data)
		return err
	})
	if apply == nil {
		apply = func() {}
	}
	return apply, err
}

// Save is [snapshot.Save] with the installed plugins' chunks added.
func (e *Engine) Save(dst io.Writer, chunks ...snapshot.Chunk) error {
	chunks = slices.Clip(chunks)
	for c := range e.chunks().All() {
		chunk := snapshot.Chunk{Type: c.Value.Type, Plugin: string(c.Owner), Kind: c.Value.Kind, Version: c.Value.Version}
		err := guarded(func() (err error) {
			chunk.Data, err = c.Value.Save()
			return err
		})
		if err != nil {
			return fmt.Errorf("plugin: saving chunk %s of %s: %w", c.Value.name(), c.Owner, err)
		}
		chunks = append(chunks, chunk)
	}
	return snapshot.Save(dst, e.world, chunks...)
}

// Load is [snapshot.File.Load] that also gives the installed plugins their
// chunks. After an error, neither the world nor any plugin has changed.
func (e *Engine) Load(f *snapshot.File, options ...snapshot.Option) error {
	var applies []func()
	for c := range e.chunks().All() {
		apply, err := c.Value.prepare(c.Value.find(c.Owner, f.Info().Chunks))
		if err != nil {
			return fmt.Errorf("plugin: loading chunk %s of %s: %w", c.Value.name(), c.Owner, err)
		}
		applies = append(applies, apply)
	}
	if err := f.Load(e.world, options...); err != nil {
		return err
	}
	for _, apply := range applies {
		apply()
	}
	return nil
}
