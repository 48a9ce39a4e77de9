package game

import "iter"

// Dt is the time step that recordings are made at.
const Dt = 1.0 / 60

// A Recording is a player's input. Nothing else decides how a game goes.
type Recording []struct {
	Keys   Keys
	Frames int
}

// Frames yields the keys of each frame.
func (r Recording) Frames() iter.Seq[Keys] {
	return func(yield func(Keys) bool) {
		for _, held := range r {
			for range held.Frames {
				if !yield(held.Keys) {
					return
				}
			}
		}
	}
}

// Demo is a whole game, which clears one wave and is lost in the next.
var Demo = Recording{
	{Right | Fire, 59}, {Left | Fire, 97}, {Fire, 172}, {Left | Fire, 37}, {Left | Fire, 102},
	{Fire, 154}, {Thrust, 21}, {Left | Fire, 96}, {Thrust, 28}, {Left | Fire, 67},
	{Thrust, 15}, {Fire, 166}, {Fire, 186}, {Thrust, 34}, {Right | Fire, 223},
	{Thrust, 33}, {Fire, 60}, {Right | Fire, 83}, {Fire, 220}, {Left | Fire, 193},
	{Left | Fire, 57},
}
