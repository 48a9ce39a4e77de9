package inspect

import (
	"fmt"
	"slices"
	"sort"

	"github.com/swath-ecs/swath/internal/memory"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

// A history keeps the world as each recent frame found it, and the way from there to the present.
type history struct {
	world  *store.World
	ring   *snapshot.Ring // nil if none is kept
	dts    []float64      // of frame f, at f modulo their number
	inputs inputs
	edits  []edit // in the order in which they were made
	fits   int    // the number of entities for which there is known to be room
	kept   bool   // the world is as in the latest checkpoint

	// After a rewind, these are the frame that the world should be at, and the
	// frame and checksum that the host had reached. Otherwise present is zero.
	// A checksum of zero is not compared.
	at, present, checksum uint64
}

// An edit is one that the page has made before a frame.
type edit struct {
	frame  uint64
	repeat func()
}

func (h *history) edited(frame uint64, repeat func()) {
	h.kept = false
	if h.ring != nil {
		h.edits = append(h.edits, edit{frame, repeat})
	}
}

func (h *history) open(w *store.World, frames int) error {
	if frames == 0 {
		return nil
	}
	h.world, h.dts = w, make([]float64, frames)
	if err := h.checkRoom(); err != nil {
		return err
	}
	h.ring = snapshot.NewRing(w, frames)
	return nil
}

// checkRoom refuses a history that could take over half of the memory, before the world has grown by a quarter.
func (h *history) checkRoom() error {
	stats := h.world.Stats()
	need, room := float64(len(h.dts))*float64(stats.UsedBytes), memory.Usable()/2
	if need > room {
		return fmt.Errorf("a history of %d frames may take %.0f MB, and there is room for %.0f MB; keep at most %.0f",
			len(h.dts), need/1e6, room/1e6, max(room/float64(stats.UsedBytes)-1, 0))
	}
	h.fits = stats.Entities + stats.Entities/4 + 1024
	return nil
}

// keep precedes a frame.
func (h *history) keep(frame uint64, dt float64) error {
	h.dts[frame%uint64(len(h.dts))] = dt
	if h.kept && frame == h.at && h.present != 0 {
		h.kept = false
		return nil
	}
	if h.ring.Len() == 0 { // so the world's types may have changed
		h.inputs.reset(h.world, len(h.dts))
	}
	if h.present == 0 {
		h.inputs.note(frame)
		// An edit lies ahead only if the host has gone back itself.
		h.edits = slices.DeleteFunc(h.edits, func(e edit) bool { return e.frame > frame || e.frame+uint64(len(h.dts)) < frame })
	}
	if h.world.Len() > h.fits {
		if err := h.checkRoom(); err != nil {
			return err
		}
	}
	_, err := h.ring.Checkpoint()
	return err
}

func (h *history) dt(frame uint64) float64 { return h.dts[frame%uint64(len(h.dts))] }

// oldest returns the earliest frame that the world can go back to, which may be the current one.
func (h *history) oldest(frame uint64) uint64 {
	if h.ring == nil {
		return frame
	}
	span := min(frame, uint64(len(h.dts)))
	back := sort.Search(int(span), func(i int) bool { return h.ring.Before(frame-1-uint64(i)) == snapshot.Checkpoint{} })
	return frame - uint64(back)
}

// rewind goes back from one frame to another, or to an earlier one if that was not kept. It returns which.
func (h *history) rewind(from, to uint64) (uint64, error) {
	if h.ring == nil {
		return 0, fmt.Errorf("cannot go back to frame %d: no history is kept", to)
	}
	checkpoint := h.ring.Before(to)
	if oldest := h.oldest(from); to < oldest || checkpoint == (snapshot.Checkpoint{}) {
		return 0, fmt.Errorf("cannot go back to frame %d: the history begins at %d", to, oldest)
	}
	if h.present == 0 {
		h.present, h.checksum = from, h.world.Checksum()
		h.inputs.note(from)
	}
	h.at, h.kept = checkpoint.Frame(), true
	return h.at, h.ring.Rewind(checkpoint)
}

// behind reports whether there are frames to replay. There are none once the host has moved the clock itself.
func (h *history) behind(frame func() uint64) bool {
	if h.present != 0 && (frame() != h.at || h.at >= h.present) {
		h.forgetPresent()
	}
	return h.present != 0
}

func (h *history) forgetPresent() { h.present, h.kept = 0, false }

// ended follows every frame, even one that has failed.
func (h *history) ended() {
	if h.ring != nil {
		h.inputs.mark()
	}
}

// replayed follows a replayed frame. It reports false if that has reached the present, and finds it changed.
func (h *history) replayed(frame uint64) (same bool) {
	h.at = frame
	h.inputs.repeat(h.world, frame)
	for _, e := range h.edits {
		if e.frame == frame {
			e.repeat()
		}
	}
	return frame != h.present || h.checksum == 0 || h.world.Checksum() == h.checksum
}

func (h *history) close() {
	if ring := h.ring; ring != nil {
		h.ring = nil
		ring.Close()
	}
}
