package txn_test

import (
	"errors"
	"fmt"

	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

func Example() {
	w := store.NewWorld()
	gold := store.Register[int](w, "game.gold")
	ann, bob := w.Spawn(gold.Of(10)), w.Spawn(gold.Of(0))

	m := txn.New(w, txn.Options{UndoLimit: 100})
	pay := txn.Register(m, "game.pay", func(_ *store.World, sum int) error {
		*gold.Ptr(bob) += sum
		*gold.Ptr(ann) -= sum
		if left, _ := gold.Get(ann); left < 0 {
			return errors.New("not enough gold")
		}
		return nil
	})
	txn.OnComponent(m, gold, func(_ store.View, changes []txn.Change[int]) {
		for _, c := range changes {
			fmt.Println(c.Entity, c.Before, "->", c.After)
		}
	})

	fmt.Println(pay.Run(7))
	fmt.Println(pay.Run(7))
	fmt.Println(m.Undo())
	// Output:
	// 1v1 0 -> 7
	// 0v1 10 -> 3
	// <nil>
	// txn: game.pay: not enough gold
	// 0v1 3 -> 10
	// 1v1 7 -> 0
	// <nil>
}
