package scene

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/swath-ecs/swath/store"
)

// recordColumns come before those of the components.
var recordColumns = []string{"frame", "time", "entity"}

// A Recorder writes a scene's trajectories as a table with one row for each
// entity in each recorded frame.
//
// The columns are frame, time and entity, then those of a saved table. The
// entity column holds a number that an entity keeps for life, across snapshots
// too, and that no other entity of the run has. Disabled entities and
// components without a key are left out. NaN and infinities are written.
type Recorder struct {
	scene  *Scene
	w      io.Writer
	all    *store.Query
	rows   rowWriter
	buf    []byte // whole rows, not yet written
	prefix []byte // the frame and the time
}

// NewRecorder returns a recorder that writes to w. It fails if a component's
// column has the name of another.
func (s *Scene) NewRecorder(w io.Writer) (*Recorder, error) {
	adopted, err := s.adopted()
	if err != nil {
		return nil, err
	}
	spans, err := adopted.spans(recordColumns...)
	if err != nil {
		return nil, &Error{Err: err}
	}
	r := &Recorder{scene: s, w: w, all: s.World.Query(), rows: rowWriter{spans: spans, nonFinite: true}}
	r.buf = r.rows.appendHeader(append(make([]byte, 0, 2*flushBytes), strings.Join(recordColumns, ",")+","...))
	return r, nil
}

// Record adds the rows of the scene as it is now. It is for use between frames,
// and allocates nothing for floats, vectors and strings. Rows are buffered
// until [Recorder.Flush].
func (r *Recorder) Record() error {
	r.prefix = append(strconv.AppendUint(r.prefix[:0], r.scene.Frame(), 10), ',')
	// Fifteen digits spare the reader 0.30000000000000004.
	r.prefix = append(strconv.AppendFloat(r.prefix, r.scene.Time(), 'g', 15, 64), ',')
	for rows := range r.all.Tables() {
		for _, e := range rows.Entities() {
			b := strconv.AppendUint(append(r.buf, r.prefix...), serial(e), 10)
			b, key, err := r.rows.append(append(b, ','), e)
			if err != nil {
				return &Error{Path: key, Err: fmt.Errorf("cannot record entity %v: %w", e, err)}
			}
			if r.buf = b; len(b) >= flushBytes {
				if err := r.Flush(); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// serial is the handle less its first generation, so that a scene's entities
// count from zero.
func serial(e store.Entity) uint64 { return uint64(e.Generation()-1)<<32 | uint64(e.Index()) }

// Flush writes the buffered rows.
func (r *Recorder) Flush() error {
	_, err := r.w.Write(r.buf)
	r.buf = r.buf[:0]
	return err
}
