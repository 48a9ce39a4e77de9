package core

import (
	"math"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
)

// nearlyExhausted returns a world whose one slot has one generation left.
func nearlyExhausted() *World {
	w := NewWorld()
	w.Destroy(w.Spawn(nil))
	w.slots.List[0].Generation = math.MaxUint32 - 1
	return w
}

func TestExhaustedSlotRetires(t *testing.T) {
	for _, batch := range []bool{false, true} {
		w := nearlyExhausted()
		last := w.Spawn(nil)
		check.Equal(t, "last handle", last, MakeEntity(0, math.MaxUint32))
		if batch {
			w.Clear("Clear")
		} else {
			w.Destroy(last)
		}
		for i := range uint32(20) {
			check.Equal(t, "next handle", w.Spawn(nil), MakeEntity(i+1, 1))
		}
		check.Equal(t, "Alive", w.Alive(last), false)
	}
}

func TestRevivedEntityRetiresItsSlotAgain(t *testing.T) {
	w := nearlyExhausted()
	w.slots.List[0].Generation--
	older := w.Spawn(nil)
	position := w.OpenJournal()
	w.Destroy(older)
	w.Spawn(nil)
	w.Rollback(position)
	w.CloseJournal()
	check.Equal(t, "Destroy of the revived entity", w.Destroy(older), true)
	check.Equal(t, "next handle", w.Spawn(nil), MakeEntity(1, 1))
}
