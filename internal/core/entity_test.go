package core

import (
	"math"
	"reflect"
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

// oneNewborn is a litter of one entity without components.
type oneNewborn struct{}

func (oneNewborn) Litters() int              { return 1 }
func (oneNewborn) Len(int) int               { return 1 }
func (oneNewborn) Deliver(_ int, to *Cradle) { to.Take(ArrayOf(make([]struct{}, 1))) }

func TestANewbornCannotTakeAnExhaustedSlot(t *testing.T) {
	w := nearlyExhausted()
	last := w.Spawn(nil)
	brood, err := w.NewBrood(reflect.TypeFor[struct{}](), nil, oneNewborn{})
	check.OK(t, err)
	table, _ := w.TableOf(last)
	v := w.NewTurnover()
	v.Prepare([]*Table{table})
	v.Mark(table, 0, 1)
	v.Apply([]*Brood{brood}, false)
	check.Slice(t, "entities", table.Entities(), MakeEntity(1, 1))
	check.Equal(t, "Alive", w.Alive(last) || w.Alive(MakeEntity(0, 0)), false)
	check.Equal(t, "next handle", w.Spawn(nil), MakeEntity(2, 1))
}
