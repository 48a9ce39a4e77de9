package scene_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/scheduler"
)

func entity(members string) string { return "{\"entities\": [{},\n{" + members + "}]}" }
func group(members string) string  { return "{\"spawn\": [\n{" + members + "}]}" }
func system(members string) string {
	return "{\"systems\": [{\"name\": \"advance\"},\n{" + members + "}]}"
}

// faults pairs scenes with how their errors begin, after the file's name.
var faults = []struct{ text, want string }{
	// Encoding and syntax.
	{" \n", `1:1: the file is empty`},
	{"{\n\"é\xff\"", `2:3: invalid UTF-8`},
	{"\xff\xfe{\x00\x00\xd8}\x00", `1:2: invalid UTF-16`},
	{"\xff\xfe{\x00}", `1:2: invalid UTF-16`},
	{"\xff\xfe\x00\x00{\x00\x00\x00", `1:1: the file is compressed, a spreadsheet or UTF-32`},
	{"\x1f\x8b\x08", `1:1: the file is compressed`},
	{`[]`, `1:1: expected an object, found a list`},
	{"{}\r\n\r{}", `3:1: expected the end of the file, found "{"`},
	{`{"dt": 1,}`, `1:9: JSON allows no comma before '}'`},
	{`{"entities": [{},]}`, `1:17: entities: JSON allows no comma before ']'`},
	{`{"entities": [{} {}]}`, `1:18: entities: expected ',' or ']', found "{"`},
	{`{"entities": [{"mass": 1]}`, `1:25: entities[0]: expected ',' or '}', found "]"`},
	{`{"entities": [{"mass": 1`, `1:25: entities[0]: expected ',' or '}', found the end of the file`},
	{`{dt: 1}`, `1:2: expected a key in double quotes, found "dt"`},
	{`{"dt" 1}`, `1:7: expected ':', found "1"`},
	{`{“dt”: 1}`, `1:2: expected a key in double quotes, found "“"; JSON strings take plain double quotes`},
	{"```json\n{}\n```", "1:1: expected a value, found \"`\"; remove the Markdown fence"},
	{"// mine\n{}", `1:1: expected a value, found "/"; JSON has no comments`},
	{"{\u00a0}", `1:2: expected a key in double quotes, found "\u00a0"; replace it with a plain space`},
	{entity(`"mass": NaN`), `2:10: entities[1].mass: expected a value, found "NaN"; numbers must be finite`},
	{entity(`"mass": -01.5`), `2:10: entities[1].mass: a number cannot have a leading zero`},
	{entity(`"mass": 1.`), `2:12: entities[1].mass: expected a digit after the point`},
	{entity(`"mass": 1e`), `2:12: entities[1].mass: expected a digit in the exponent`},
	{entity(`"name": "a\q"`), `2:12: entities[1].name: invalid escape sequence`},
	{entity(`"name": "\ud800"`), `2:11: entities[1].name: the escape sequence is half of a surrogate pair`},
	{entity("\"name\": \"\t\""), `2:11: entities[1].name: a control character in a string must be written \u0009`},
	{entity("\"name\": \"a\n"), `2:10: entities[1].name: the string is not closed on its line`},

	// The top level.
	{`{"novelty": 1, "version": 2}`, `1:27: version: unknown version 2`},
	{`{"entitys": []}`, `1:2: unknown key "entitys"; did you mean "entities"?`},
	{`{"\u001b[2J": 1}`, `1:2: unknown key "\x1b[2J"; expected one of version, dt,`},
	{`{"dt": 1, "d\u0074": 2}`, `1:11: duplicate key "dt"`},
	{`{"dt": 0}`, `1:8: dt: must be greater than zero`},
	{`{"dt": -1}`, `1:8: dt: must be greater than zero`},
	{`{"dt": 1e-60}`, `1:8: dt: must be greater than zero as a float32`},
	{`{"dt": 1e60}`, `1:8: dt: 1e60 is too large for float32`},
	{`{"dt": "0.1"}`, `1:8: dt: expected a number, found the string "0.1"`},
	{`{"seed": -1}`, `1:10: seed: cannot be negative`},
	{`{"seed": 18446744073709551616}`, `1:10: seed: 18446744073709551616 is too large for a 64-bit integer`},
	{`{"precision": "double"}`, `1:15: precision: expected "float32" or "float64", found "double"`},
	{`{"entities": null}`, `1:14: entities: expected a list, found null`},
	{`{"systems": {}}`, `1:13: systems: expected a list, found an object`},

	// Entities.
	{`{"entities": [1]}`, `1:15: entities[0]: expected an object, found a number`},
	{entity(`"posiion": [1, 2, 3]`), `2:2: entities[1]: unknown key "posiion"; did you mean "position"?`},
	{entity(`"mass": 1, "mass": 1`), `2:13: entities[1]: duplicate key "mass"`},
	{entity(`"position": [1, 2]`), `2:14: entities[1].position: expected a list of 3, found one of 2`},
	{entity(`"position": [1, 2, 3, 4]`), `2:14: entities[1].position: expected a list of 3, found one of 4`},
	{entity(`"position": [1, null, 3]`), `2:18: entities[1].position[1]: expected a number, found null`},
	{entity(`"mass": 3.5e38`), `2:10: entities[1].mass: 3.5e38 is too large for float32`},
	{entity(`"mass": {"min": 1, "max": 2}`), `2:10: entities[1].mass: expected a number, found an object`},
	{entity(`"name": 7`), `2:10: entities[1].name: expected a string, found a number`},
	{entity(`"boss": false`), `2:10: entities[1].boss: a tag can only be true`},
	{entity(`"unit": {}`), `2:10: entities[1].unit: missing key "hp"`},
	{entity(`"unit": {"hp": 128}`), `2:17: entities[1].unit.hp: expected a whole number from -128 to 127`},
	{entity(`"unit": {"hp": 1, "team": 256}`), `2:28: entities[1].unit.team: expected a whole number from 0 to 255`},

	// Spawn groups.
	{group(`"mass": 1`), `2:1: spawn[0]: missing key "count"`},
	{group(`"cuont": 1`), `2:2: spawn[0]: unknown key "cuont"; did you mean "count"?`},
	{group(`"count": 1.9`), `2:11: spawn[0].count: expected a whole number, found 1.9`},
	{group(`"count": 1.0000000000000000001`), `2:11: spawn[0].count: expected a whole number`},
	{group(`"count": -5`), `2:11: spawn[0].count: cannot be negative, found -5`},
	{group(`"count": 1e12`), `2:11: spawn[0].count: too many entities`},
	{group(`"count": 1, "mass": {"min": 1}`), `2:22: spawn[0].mass: missing key "max"`},
	{group(`"count": 1, "mass": {"min": 1, "mxa": 2}`), `2:33: spawn[0].mass: unknown key "mxa"; did you mean "max"?`},
	{group(`"count": 1, "position": {"min": [0, 1, 0], "max": [0, 0, 0]}`), `2:26: spawn[0].position: min is greater than max on the y axis`},
	{group(`"count": 1, "name": {"min": "a", "max": "z"}`), `2:22: spawn[0].name: expected a fixed value`},

	// Systems.
	{system(`"kind": "age"`), `2:1: systems[1]: missing key "name"`},
	{system(`"naem": "age"`), `2:2: systems[1]: unknown key "naem"; did you mean "name"?`},
	{system(`"name": "x", "knid": "age"`), `2:15: systems[1]: unknown key "knid"; did you mean "kind"?`},
	{system(`"name": "a\u001bb"`), `2:10: systems[1].name: a system's name must be printable and not empty, found "a\x1bb"`},
	{system(`"name": "advance"`), `2:10: systems[1].name: another system is named "advance"`},
	{system(`"name": "gravty"`), `2:10: systems[1].name: unknown system kind "gravty"; did you mean "gravity"?`},
	{system(`"name": "x", "kind": "teleport"`), `2:23: systems[1].kind: unknown system kind "teleport"; expected one of gravity,`},
	{system(`"name": "gravity"`), `2:1: systems[1]: missing key "acceleration"`},
	{system(`"name": "age", "aftre": []`), `2:17: systems[1]: unknown key "aftre"; did you mean "after"?`},
	{system(`"name": "age", "after": "advance"`), `2:26: systems[1].after: expected a list, found the string "advance"`},
	{system(`"name": "age", "after": ["advnce"]`), `2:27: systems[1].after[0]: scheduler: system "age" runs after unknown system "advnce"; did you mean "advance"?`},
	{system(`"name": "age", "before": ["age"]`), `2:28: systems[1].before[0]: scheduler: systems form a cycle`},
	{system(`"name": "age", "before": ["advance"], "after": ["advance"]`), `2:50: systems[1].after[0]: scheduler: systems form a cycle`},
	{system(`"name": "drag", "coefficient": -1`), `2:33: systems[1].coefficient: cannot be negative, found -1`},
	{system(`"name": "attract", "softening": -1`), `2:34: systems[1].softening: cannot be negative`},
	{system(`"name": "bounce", "min": [0, 0, 0], "max": [1, 1, 1], "restitution": -1`), `2:71: systems[1].restitution: cannot be negative`},
	{system(`"name": "bounce", "min": [0, 0, 2], "max": [1, 1, 1]`), `2:27: systems[1].min: min is greater than max on the z axis`},
	{system(`"name": "wrap", "min": [2, 0, 0], "max": [1, 1, 1]`), `2:25: systems[1].min: min is greater than max on the x axis`},
	{system(`"name": "wrap", "min": [-3e38, 0, 0], "max": [3e38, 1, 1]`), `2:47: systems[1].max: the size of the box is too large for float32`},
	{system(`"name": "heal", "amount": 0`), `2:1: systems[1]: heals nobody`},
}

func TestFaults(t *testing.T) {
	for _, portable := range []bool{false, true} {
		l := scene.Variant(gameLoader(), scene.Options{}, portable)
		for _, c := range faults {
			s, err := l.Parse("s.json", []byte(c.text))
			if s != nil || err == nil || !strings.HasPrefix(err.Error(), "s.json:"+c.want) {
				t.Errorf("%q\n got %v\nwant s.json:%s", c.text, err, c.want)
			}
		}
	}
}

func TestErrorKeepsItsCause(t *testing.T) {
	_, err := scene.NewLoader(scene.Options{}).Parse("s.json", []byte(system(`"name": "age", "after": ["age"]`)))
	place, _ := errors.AsType[*scene.Error](err)
	cycle, _ := errors.AsType[*scheduler.CycleError](err)
	if place == nil || place.File != "s.json" || place.Line != 2 || cycle == nil || cycle.Loop[0] != "age" {
		t.Errorf("got %#v", err)
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	text := strings.TrimSpace(readFile(t, "testdata/v1.json"))
	for n := range len(text) {
		if _, err := scene.NewLoader(scene.Options{}).Parse("s.json", []byte(text[:n])); err == nil {
			t.Fatalf("accepted the first %d bytes", n)
		}
	}
}
