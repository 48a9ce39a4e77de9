package main

import (
	"errors"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
)

func TestGuessedEncodingNamesTheFlag(t *testing.T) {
	table := file(t, "t.csv", "name\n\xd1\xee\xeb\xed\xf6\xe5")
	for _, command := range []string{"run", "plan", "inspect"} {
		_, stderr := succeed(t, command, table)
		check.Error(t, errors.New(stderr), "Windows-1252", "--encoding")
		status, _, stderr := swath(t, command, table, "--encoding", "klingon")
		check.Equal(t, "status", status, 2)
		check.Error(t, errors.New(stderr), `--encoding "klingon": unknown encoding`)
	}
}

func TestSystemsThatMatchNoEntityAreWarnedOf(t *testing.T) {
	const moving = `"position": [0, 0, 0], "velocity": [1, 0, 0]`
	for entities, want := range map[string]string{
		`"entities": [{` + moving + `}]`:              `"attract" matches no entity: it needs mass and position and velocity, and none has mass`,
		`"entities": [{` + moving + `}, {"mass": 1}]`: "none has all of them",
	} {
		_, stderr := succeed(t, "run", sceneFile(t, `{"systems": [{"name": "attract"}], `+entities+`}`))
		check.Error(t, errors.New(stderr), want)
	}
	spawned := sceneFile(t, `{"spawn": [{"count": 1, `+moving+`}]}`)
	object(t, "run", spawned)
	object(t, "plan", spawned)
}
