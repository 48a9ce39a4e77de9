package main_test

import "testing"

const stencilPrelude = `package user

import (
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/scheduler"
)

type near = lattice.Near[int32]

var _ scheduler.Dice

//swath:kernel
`

func TestStencilsThatCannotBeCompiled(t *testing.T) {
	isLong(t)
	for kernel, want := range map[string]string{
		"func k(c *int32, n *near, dx int) { *c = n.At(dx, 0) }":                  "user.go:13:42: a kernel cannot use an offset or a radius that is computed",
		"func k(c *int32, n *near) { for range n.Moore(0) { *c++ } }":             "the radius is 0; it must be at least 1",
		"func k(c *int32, n *near) { for _, x := range n.Moore3(4) { *c += x } }": "a kernel cannot use over 512 neighbours; use lattice.Stencil",
		"func k(_ *lattice.Here) {}":                                              "kernel k has no cell to write",
		"func k(c *bool) { *c = b.Empty(0) }\nvar b lattice.Board":                "take a lattice.Vacancies",
		"func k(n *near) {}": "kernel k has no cell to write",
		"func k(c *int32, n *near, dies *scheduler.Dies) {}": "kernel k runs on cells, so it cannot take dies",
		"func k(c *int32, n near) { *c = n.At(0, 0) }":       "a kernel cannot use",
	} {
		newModule(t, map[string]string{"user.go": stencilPrelude + kernel + "\n"}).fails([]string{tool}, want)
	}
}

func TestAStencilsNamesDoNotDisturbTheOutput(t *testing.T) {
	m := newModule(t, map[string]string{"user.go": stencilPrelude +
		"func k(line *int32, sweep, _ *near, lattice []int32, setup int32, _ *scheduler.Dice) { *line = sweep.At(1, -1) + lattice[setup] }\n"})
	m.run(tool)
	m.run("go", "vet", ".")
}
