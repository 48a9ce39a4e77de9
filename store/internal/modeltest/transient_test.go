package modeltest

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/swath-ecs/swath/store"
)

// Two machines do the same, but one marks and unmarks entities between its actions.
func TestTransientDataChangesNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var tape []int
		plain := newMachine(t, func(n int) int {
			tape = append(tape, drawFrom(t)(n))
			return tape[len(tape)-1]
		})
		defer plain.scheduler.Close()
		marked := newMachine(t, func(int) (n int) {
			n, tape = tape[0], tape[1:]
			return n
		})
		defer marked.scheduler.Close()
		// The names sort before and after those of the model.
		tag := store.Register[struct{}](marked.w, "a.selected", store.Transient())
		label := store.Register[func()](marked.w, "z.label", store.Transient())
		random := rand.New(rand.NewPCG(1, uint64(drawFrom(t)(100))))

		names := slices.Sorted(maps.Keys(plain.actions()))
		for range 30 {
			name := rapid.SampledFrom(names).Draw(t, "action")
			for _, m := range []*machine{plain, marked} {
				m.actions()[name]()
				m.verify()
			}
			for _, e := range marked.handles {
				switch random.IntN(8) {
				case 0:
					tag.Add(e, struct{}{})
				case 1:
					label.Add(e, func() {})
				case 2:
					tag.Remove(e)
					label.Remove(e)
				}
			}
			equal(plain, "checksum", marked.w.Checksum(), plain.w.Checksum())
			same(plain, "order", slices.Collect(marked.all.Entities()), slices.Collect(plain.all.Entities()))
			same(plain, "file", marked.saved(), plain.saved())
			equal(plain, "steps to undo", len(marked.undo), len(plain.undo))
		}
	})
}
