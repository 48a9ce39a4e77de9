package main

import "github.com/swath-ecs/swath/scheduler"

//swath:kernel
func gust(vel *vec, dice *scheduler.Dice) {
	vel.X += dice.Float32() - 0.5
	vel.Y += dice.Float32() - 0.5
}
