package inspect

import (
	"bytes"
	"slices"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/store"
)

// inputs are what the host has written to resources between frames, such as the keys
// of a game, so that a replay can do the same. Resources that hold pointers are left out.
type inputs struct {
	resources []*store.Type
	left      [][]byte // each, as the last frame left it
	before    []input  // of frame f, at f modulo their number
}

// An input is the resources that were written before one frame, and their values end to end.
type input struct {
	resources []*store.Type
	values    []byte
}

// reset finds the resources anew. There is room for the frames of a history, and for the one to come.
func (in *inputs) reset(w *store.World, frames int) {
	in.resources = slices.DeleteFunc(w.Resources(), func(t *store.Type) bool {
		return t.Transient() || gotype.Of(t.GoType()).HasPointers
	})
	in.left = make([][]byte, len(in.resources))
	if in.before == nil {
		in.before = make([]input, frames+1)
	}
	in.mark()
}

// mark follows a frame.
func (in *inputs) mark() {
	for i, t := range in.resources {
		in.left[i] = append(in.left[i][:0], t.ReadOne(0).Bytes()...)
	}
}

func (in *inputs) of(frame uint64) *input { return &in.before[frame%uint64(len(in.before))] }

// note records what has changed since the mark.
func (in *inputs) note(frame uint64) {
	written := in.of(frame)
	written.resources, written.values = written.resources[:0], written.values[:0]
	for i, t := range in.resources {
		if now := t.ReadOne(0).Bytes(); !bytes.Equal(now, in.left[i]) {
			written.resources, written.values = append(written.resources, t), append(written.values, now...)
		}
	}
}

func (in *inputs) repeat(w *store.World, frame uint64) {
	written := in.of(frame)
	values := written.values
	for _, t := range written.resources {
		value := t.Make(1)
		values = values[copy(value.Bytes(), values):]
		w.SetResource(value.Value(0))
	}
}
