package modeltest

import (
	"bytes"
	"slices"

	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

const ringDepth = 3

// A checkpoint is what a rewind must bring back.
type checkpoint struct {
	state
	mark    snapshot.Checkpoint
	handles []store.Entity
	file    []byte
}

func (m *machine) saved() []byte {
	var file bytes.Buffer
	equal(m, "error", snapshot.Save(&file, m.w), nil)
	return file.Bytes()
}

func (m *machine) checkpoint() {
	mark, err := m.ring.Checkpoint()
	equal(m, "error", err, nil)
	m.checkpoints = append(m.checkpoints, checkpoint{m.state(), mark, slices.Clone(m.handles), m.saved()})
	m.checkpoints = m.checkpoints[max(0, len(m.checkpoints)-ringDepth):]
}

// goBack returns to a checkpoint, by a rewind or through its file.
func (m *machine) goBack() {
	if len(m.checkpoints) == 0 {
		return
	}
	i := m.intn(len(m.checkpoints))
	c := m.checkpoints[i]
	if m.intn(4) > 0 {
		equal(m, "error", m.ring.Rewind(c.mark), nil)
		m.checkpoints = m.checkpoints[:i+1]
		m.tracked = map[store.Entity]bool{}
		for _, e := range c.model.selected(func(r record) bool { return r.num != 0 }) {
			m.tracked[e] = true
		}
	} else {
		f, err := snapshot.Open(bytes.NewReader(c.file), int64(len(c.file)), snapshot.Limits{})
		equal(m, "error", err, nil)
		equal(m, "error", f.Load(m.w), nil)
		m.checkpoints = nil
		clear(m.tracked)
	}
	m.model, m.handles = c.model.clone(), slices.Clone(c.handles)
	m.undo, m.redo, m.disturbed = nil, nil, false
	equal(m, "checksum after going back", m.w.Checksum(), c.checksum)
	equal(m, "the file is the same", bytes.Equal(m.saved(), c.file), true)
}
