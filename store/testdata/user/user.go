// Package user imports only what a user's package can.
package user

import "github.com/swath-ecs/swath/store"

func Halves(e store.Entity) (uint32, uint32) { return e.Index(), e.Generation() }
