package main

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/snapfile"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

// foreignSnapshot returns the file of a program whose types the command does not know.
func foreignSnapshot(t *testing.T, name string, seed uint64) string {
	type wolf struct {
		Name string
		age  int
	}
	w := store.NewWorld()
	w.SetSeed(seed)
	// The command's own component of this name has another type.
	w.Spawn(store.Register[wolf](w, "motion.position").Of(wolf{name, 3}))
	_, err := lattice.Register(w, "zoo.grass", lattice.Shape{Width: 1, Height: 1}, len(name))
	check.OK(t, err)
	var data bytes.Buffer
	check.OK(t, snapshot.Save(&data, w))
	return file(t, "zoo.bin", data.String())
}

func TestDiff(t *testing.T) {
	saved := func(scene, name, frames string) string {
		path := filepath.Join(t.TempDir(), name)
		object(t, "run", scene, "--frames", frames, "--out", path)
		return path
	}
	akela, rex, seeded := foreignSnapshot(t, "Akela", 0), foreignSnapshot(t, "Rex\x1b", 0), foreignSnapshot(t, "Akela", 1)
	half, whole := saved(planets, "half.swath", "5"), saved(planets, "whole.swath", "10")
	table := func(x string) string { return file(t, "t.csv", "x,y,z\n1,2,3\n"+x+",5,6\n") }
	for _, c := range []struct {
		args   []string
		status int
		want   string // all of standard output for status 0, its start for 1, and part of standard error for 2
	}{
		{[]string{planets, planets}, 0, ""},
		{[]string{planets, saved(planets, "start.swath", "0")}, 0, ""},
		{[]string{whole, saved(half, "resumed.swath", "5")}, 0, ""},
		{[]string{whole, saved(planets, "whole.json", "10"), "--checksum-only"}, 0, ""},
		{[]string{akela, seeded, "--checksum-only", "--json"}, 0, `{"equal":true,"differences":[],"latent":[]}` + "\n"},

		{[]string{akela, seeded}, 1, "seed: 0 != 1 (not in the checksum)\n"},
		{[]string{akela, rex}, 1, `0v1 motion.position Name: "Akela" != "Rex\x1b"` + "\nzoo.grass cell (0, 0, 0): 5 != 4\n"},
		{[]string{akela, rex, "--json"}, 1, `{"equal":false,"differences":[{"kind":"component","name":"motion.position","entity":"0v1",` +
			`"field":"Name","a":"\"Akela\"","b":"\"Rex\\x1b\""},{"kind":"cell","name":"zoo.grass","cell":[0,0,0],"a":"5","b":"4"}],"latent":[]}`},
		{[]string{table("4"), table("4.5")}, 1, "1v1 motion.position X: 4 != 4.5\n"},
		{[]string{planets, half, "--limit", "1"}, 1, "0v1 motion.position X: 0 != "},

		{[]string{planets}, 2, "needs two files"},
		{[]string{planets, planets, planets}, 2, "unexpected argument"},
		{[]string{planets, planets, "--limit", "0"}, 2, "--limit"},
		{[]string{planets, "missing.swath"}, 2, "missing.swath"},
		{[]string{sceneFile(t, "{"), planets}, 2, "s.json"},
		{[]string{file(t, "cut.swath", snapfile.Magic), planets}, 2, "cut.swath: the file is damaged"},
		{[]string{half, half, "--max-entities", "2"}, 2, "see --max-entities"},
	} {
		status, stdout, stderr := swath(t, append([]string{"diff"}, c.args...)...)
		right := [...]bool{stdout == c.want && stderr == "", strings.HasPrefix(stdout, c.want) && stderr == "", stdout == "" && strings.Contains(stderr, c.want)}
		if status != c.status || !right[status] {
			t.Errorf("diff %v: status %d, output %q, errors %q; want %d and %q", c.args, status, stdout, stderr, c.status, c.want)
		}
	}
}
