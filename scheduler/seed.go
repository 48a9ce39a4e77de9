package scheduler

import (
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/store"
)

//go:generate go run -C ../swathgen . ../scheduler

//swath:kernel
func seedDice(d *Dice, e *store.Entity, key uint64) { *d = Dice(mix.Fold(key, uint64(*e))) }

func (p *place) diceKey() uint64 { return p.frame.key ^ p.system.key }
