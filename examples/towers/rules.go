package main

import (
	"github.com/swath-ecs/swath/kernels/fmath"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

//go:generate go run -C ../../swathgen . ../examples/towers

const (
	laneLength, laneGap = 1000, 40
	sight, shotSpeed    = 16, 3
	reloadFrames        = 10
	slowFrames          = 60
	poisonFrames        = 40
)

type vec struct{ X, Y float32 }

type ammunition int32

const (
	bullet ammunition = iota
	frost
	dart
)

type creep struct {
	Place  vec
	Speed  float32
	Health int32
}

func newCreep(x, y float32, dice *scheduler.Dice) creep {
	return creep{vec{x, y}, 0.5 + dice.Float32(), 40 + int32(dice.IntN(60))}
}

// walk moves a creep along its lane, and puts a new one in place of one that is killed or gets through.
//
//swath:kernel
func walk(place *vec, speed *float32, health *int32, slowed *scheduler.Optional[int32], dice *scheduler.Dice,
	dies *scheduler.Dies, next *scheduler.Birth[creep], kills, leaks *scheduler.Total[int32],
) {
	if slowed.Found {
		place.X += *speed / 2
	} else {
		place.X += *speed
	}
	switch {
	case *health <= 0:
		kills.Add(1)
	case place.X >= laneLength:
		leaks.Add(1)
	default:
		return
	}
	*dies = true
	next.Add(newCreep(0, place.Y, dice))
}

//swath:kernel
func wearOff(framesLeft *int32, ends *scheduler.Loses) {
	*framesLeft--
	*ends = *framesLeft == 0
}

//swath:kernel
func fester(health, framesLeft *int32, ends *scheduler.Loses) {
	*health--
	wearOff(framesLeft, ends)
}

// chase flies a shot towards its target. One whose target has died goes too.
//
//swath:kernel
func chase(place *vec, kind *ammunition, target *store.Entity, goal *scheduler.Other[vec], dies *scheduler.Dies,
	hurt, chill, taint *scheduler.Effect[int32],
) {
	way := vec{goal.Value.X - place.X, goal.Value.Y - place.Y}
	distance := fmath.Sqrt(way.X*way.X + way.Y*way.Y)
	*dies = scheduler.Dies(!goal.Found || distance <= shotSpeed)
	switch {
	case !goal.Found:
	case distance > shotSpeed:
		place.X += way.X * shotSpeed / distance
		place.Y += way.Y * shotSpeed / distance
	case *kind == bullet:
		hurt.Add(*target, -30)
	case *kind == frost:
		chill.Add(*target, -20)
	default:
		taint.Add(*target, -10)
	}
}
