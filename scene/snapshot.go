package scene

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/internal/scenelimit"
	"github.com/swath-ecs/swath/internal/snapfile"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

// chunkKeys are those of the JSON object in a snapshot's scene chunk.
var chunkKeys = []string{"version", "dt", "seed", "precision", "systems", "epoch"}

var epochCodec = codecFor[epoch]()

// isSnapshot goes by the part of the magic that line-end conversion leaves alone.
func isSnapshot(head []byte) bool {
	return bytes.HasPrefix(head, []byte(strings.TrimSpace(snapfile.Magic)))
}

func (s *Scene) writeSnapshot(w io.Writer) error {
	b, err := s.settingsJSON()
	if err != nil {
		return err
	}
	if b, err = epochCodec.Append(append(b, ",\n  \"epoch\": "...), reflect.ValueOf(s.epoch)); err != nil {
		return &Error{Path: "epoch", Err: err}
	}
	return snapshot.Save(w, s.World, snapshot.Chunk{Type: snapfile.SceneChunk, Data: append(b, "\n}\n"...)})
}

func (l *Loader) loadSnapshot(in input) (*Scene, error) {
	f, err := l.openSnapshot(in)
	if err != nil {
		return nil, err
	}
	d := l.newDecoder()
	err = d.readChunk(f, d.systemsOf)
	if err == nil {
		err = f.Load(d.World)
	}
	if err != nil {
		return nil, snapshotError(in.name, err)
	}
	return d.Scene, nil
}

func (l *Loader) openSnapshot(in input) (*snapshot.File, error) {
	// The entities are counted here, so that the error tells the limits apart.
	f, err := snapshot.Open(in.snapshot, in.snapshot.Size(), snapshot.Limits{MaxBytes: l.maxMemory(), MaxMemory: l.maxMemory(), MaxEntities: store.MaxEntities})
	if err != nil {
		return nil, snapshotError(in.name, err)
	}
	if n := f.Info().Entities; n > l.maxEntities() {
		return nil, &Error{File: in.name, Err: fmt.Errorf("%w: %d would pass the limit of %d", scenelimit.ErrEntities, n, l.maxEntities())}
	}
	return f, nil
}

func snapshotError(name string, err error) error {
	if errors.Is(err, snapshot.ErrLimit) {
		err = fmt.Errorf("%w: %w", scenelimit.ErrMemory, err)
	}
	return &Error{File: name, Err: err}
}

// readChunk sets the scene up from a snapshot's scene chunk, and calls systems
// with the chunk's members. A snapshot without one gets the defaults.
func (d *decoder) readChunk(f *snapshot.File, systems func(top fields)) error {
	info, text := f.Info(), []byte("{}")
	if i := slices.IndexFunc(info.Chunks, func(c snapshot.Chunk) bool { return c.Type == snapfile.SceneChunk }); i >= 0 {
		text = info.Chunks[i].Data
	} else if slices.ContainsFunc(info.Components, isWideMotion) {
		d.Precision = Float64
	}
	var conflict error
	fault := jsonread.Read(text, d.loader.maxDepth(), func(doc *jsonread.Document, members []jsonread.Field) {
		d.doc = doc
		top := fields(members)
		d.settings(top, chunkKeys)
		if at, ok := top.find("epoch"); ok {
			epochCodec.Decode(doc.At(at.Offset), reflect.ValueOf(&d.epoch).Elem())
		}
		if conflict = d.overrideAt(info.Frame); conflict == nil {
			d.register()
			systems(top)
		}
	})
	if fault != nil {
		return fmt.Errorf("in its scene chunk: %w", &Error{Path: fault.Path, Err: fault.Err})
	}
	return conflict
}

func isWideMotion(t snapshot.TypeInfo) bool {
	return strings.HasPrefix(t.Name, "motion.") && strings.Contains(t.Type, Float64.String())
}

// overrideAt is override for a run that has reached a frame.
func (d *decoder) overrideAt(frame uint64) error {
	if wanted := cmp.Or(d.loader.options.Precision, d.Precision); wanted != d.Precision {
		return fmt.Errorf("the snapshot is in %v and cannot be run in %v; to convert it, save it as .json first", d.Precision, wanted)
	}
	if cmp.Or(d.loader.options.Dt, d.Dt) != d.Dt {
		d.epoch = epoch{frame, d.timeAt(frame)}
	}
	return d.override()
}
