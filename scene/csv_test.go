package scene_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/scenelimit"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/scheduler"
)

func parseTable(tb testing.TB, l *scene.Loader, text string) *scene.Scene {
	tb.Helper()
	s, err := l.Parse("t.csv", []byte(text))
	check.OK(tb, err)
	return s
}

func writeTable(tb testing.TB, s *scene.Scene) string {
	tb.Helper()
	var b strings.Builder
	check.OK(tb, s.Save(&b, scene.CSV))
	return b.String()
}

func inUTF16(text string, low, high int) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		b = append(b, byte(unit>>low), byte(unit>>high))
	}
	return string(b)
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func matching(pattern, with string) func(string) string {
	return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, with) }
}

func prefixing(prefix string) func(string) string {
	return func(text string) string { return prefix + text }
}

func decimalCommas(text string) string {
	return matching(`(;-?\d+)\.`, "$1,")(strings.ReplaceAll(text, ",", ";"))
}

// variants respell a table that has no quotes and begins with "name,x,y,z".
var variants = map[string]func(string) string{
	"clean":           prefixing(""),
	"BOM":             prefixing("\ufeff"),
	"UTF-16LE":        func(s string) string { return inUTF16("\ufeff"+strings.ReplaceAll(s, ",", "\t"), 0, 8) },
	"UTF-16BE":        func(s string) string { return inUTF16(s, 8, 0) },
	"Windows-1252":    replacing("ø", "\xf8", "’", "\x92"),
	"CRLF":            replacing("\n", "\r\n"),
	"CR":              replacing("\n", "\r"),
	"no last break":   strings.TrimSpace,
	"semicolons":      replacing(",", ";"),
	"decimal commas":  decimalCommas,
	"quoted commas":   matching(`,(-?\d+)\.([^,\n]*)`, `,"$1,$2"`),
	"tabs":            replacing(",", "\t"),
	"sep line":        func(s string) string { return "sep=|\r\n" + strings.ReplaceAll(s, ",", "|") },
	"header case":     matching(`^name,x,y,z,vx`, " Name ,X (pc),Position Y,Z,V_x"),
	"NumPy header":    prefixing("# "),
	"title":           prefixing("Stars, 5\" apart\nName,export\n\n"),
	"comments":        func(s string) string { return "# x,y,z\n" + strings.Replace(s, "\n", "\n# it's \"near\n#more\n", 2) },
	"fence":           func(s string) string { return "```csv\n" + s + "```\n" },
	"empty rows":      replacing("\n", "\n\n  \n,,,\n"),
	"trailing commas": replacing("\n", ",\n"),
	"in rows only":    matching(`(\d)\n`, "$1,,\n"),
	"spaces":          replacing(",", " , "),
	"quotes":          matching(`[^,\n]+`, `"$0"`),
	"exponents":       matching(`(,-?\d+\.\d+),`, "${1}E+00,"),
	"minus signs":     replacing(",-", ",−"),
	"pandas index":    func(s string) string { return matching(`\n(.)`, "\n7,$1")("," + s) },
	"other column":    matching(`(?m)^.`, "note,$0"),
}

const (
	cleanTable = "name,x,y,z,vx,vy,vz\nTromsø,1.125,-2.5,3,1e-05,0,0.25\nO’Hare,0,1.5,-1000.75,1,2,3\n"
	cleanScene = `{"dt": 100, "precision": "float64", "entities": [
		{"name": "Tromsø", "position": [1.125, -2.5, 3], "velocity": [1e-5, 0, 0.25]},
		{"name": "O’Hare", "position": [0, 1.5, -1000.75], "velocity": [1, 2, 3]}]}`
)

func testVariants(t *testing.T, table, json string) {
	want := parse(t, json)
	run(t, want, scheduler.Options{}, 97)
	for name, respell := range variants {
		t.Run(name, func(t *testing.T) {
			got := parseTable(t, scene.NewLoader(scene.Options{Dt: 100, Precision: scene.Float64}), respell(table))
			if run(t, got, scheduler.Options{}, 97); got.World.Checksum() != want.World.Checksum() {
				t.Errorf("got\n%.300s", writeTable(t, got))
			}
		})
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) { testVariants(t, cleanTable, cleanScene) }

func TestStarTableGivesTheScene(t *testing.T) {
	table, err := os.ReadFile("../../shared/data/stars.csv")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the star catalogue is not part of the repository:", err)
	}
	check.OK(t, err)
	testVariants(t, string(table), readFile(t, "../../shared/data/stars.json"))
}

// readings pairs tables with their entities, and their warnings if any.
var readings = []struct{ table, entities, warning string }{
	{"x,y,mass\n1,2,\n,,3", `{"position": [1, 2, 0]}, {"mass": 3}`, ""},
	{"mass,name\n", ``, ""},
	{"name\nname\n\"\"\n'\n't Hooft\n'=1\n\"#2\"", `{"name": "name"}, {"name": ""}, {"name": "'t Hooft"}, {"name": "=1"}, {"name": "#2"}`, ""},
	{"name,mass\n\" a,\"\"b\"\"\r\n\" ,+.5\n5\" disc,2.", `{"name": " a,\"b\"\r\n", "mass": 0.5}, {"name": "5\" disc", "mass": 2}`, ""},
	{"x;y\n1,234;0\n0,5;1.000,5", `{"position": [1.234, 0, 0]}, {"position": [0.5, 1000.5, 0]}`, ""},
	{"x,y\n\"1,234.5\",\"1,000,000\"\n1 000,1'000.5", `{"position": [1234.5, 1e6, 0]}, {"position": [1000, 1000.5, 0]}`, ""},
	{"x;y\n1,234;0.0\n0,5;1.5e1", `{"position": [1.234, 0, 0]}, {"position": [0.5, 15, 0]}`, ""},
	{"mass\n7.038531e-26\n1e-99", `{"mass": 7.038531e-26}, {"mass": 0}`, ""},
	{"Unnamed: 0,mass\n0,1\n1,", `{"mass": 1}`, "t.csv:3:1: skipped 1 row with nothing in any known column"},
	{"#,mass\n1,2", `{"mass": 2}`, ""},
	{"name,b,Mas,id\na,1,2,3\nb,1,2,3", `{"name": "a"}, {"name": "b"}`, `t.csv:1:6: skipped 3 unknown columns: "Mas" (did you mean "mass"?), "b", "id"`},
	{"Masses\n\nmass [kg]\n1", `{"mass": 1}`, "t.csv:1:1: skipped 1 line above the header\n" + `t.csv:3:1: units are not converted: "mass [kg]"`},
	{"name\n\x80", `{"name": "€"}`, "t.csv:2:1: the file is not UTF-8, and was read as Windows-1252"},
	{"boss,home_x,home_y,unit\nTRUE,1,2,\"{\"\"hp\"\": 3}\"", `{"boss": true, "home": [1, 2], "unit": {"hp": 3}}`, ""},
}

func TestReadings(t *testing.T) {
	for _, c := range readings {
		got, want := parseTable(t, gameLoader(), c.table), parseWith(t, gameLoader(), `{"entities": [`+c.entities+`]}`)
		var warnings []string
		for _, w := range got.Source.Warnings {
			warnings = append(warnings, w.Error())
		}
		if !bytes.Equal(write(t, got), write(t, want)) || strings.Join(warnings, "\n") != c.warning {
			t.Errorf("%q gave %q and\n%s", c.table, warnings, write(t, got))
		}
	}
}

// tableFaults pairs tables with how their errors begin, after the file's name.
var tableFaults = []struct{ text, want string }{
	{"\n", `1:1: the file is empty`},
	{"1,2,3\n4,5,6", `1:1: no header row; expected some of the columns name, x, y, z, vx,`},
	{"1,2\nx,y\n3,4", `1:1: this row of numbers is above the header`},
	{`{"dt": 1}`, `1:1: the file is named .csv but holds JSON; rename it to .json`},
	{"PK\x03\x04\x14\x00\xe9", `1:1: the file is compressed, a spreadsheet`},
	{"name\né\n\xe9", `3:1: invalid UTF-8`},
	{"x,y,X ", `1:5: columns 1 and 3 are both "x"`},
	{"x,yy,z", `1:6: there is a column "z" but no "y"; unknown: "yy" (did you mean "y"?)`},
	{"x,y,z\r1,2,", `2:5: z: the cell is empty, but y is not; give all of the position or none`},
	{"x,y,z\r\n1,2", `2:3: the row has 2 cells, but the header has 3`},
	{"x,y\n1,5,2", `2:5: the row has 3 cells, but the header has 2; a name or number that holds "," needs quotes`},
	{"x,y,mass\n1,2,3\n1,5,2,", `3:7: the row has 4 cells, but the header has 3`},
	{"name,mass\n\"a,1\nb,2", `2:1: the quote is not closed`},
	{"name,mass\n\"a\"b,1", `2:1: text follows the closing quote`},
	{"name,mass\n#a,1", `2:1: a row that begins with "#" may be data or a comment`},
	{"name,mass\né,NaN", `2:3: mass: expected a number, found "NaN"; leave the cell empty`},
	{"mass\n-inf", `2:1: mass: expected a number, found "-inf"; a value must be finite`},
	{"mass\n0x10", `2:1: mass: expected a number, found "0x10"`},
	{"mass\n-.", `2:1: mass: expected a number`},
	{"mass\n1_0", `2:1: mass: expected a number`},
	{"mass\n1 2", `2:1: mass: expected a number`},
	{"mass\n1.2.3", `2:1: mass: expected a number`},
	{"mass\n(1.5)", `2:1: mass: expected a number, found "(1.5)"; write a negative number with the minus sign first`},
	{"mass\n1e39", `2:1: mass: "1e39" is too large for float32`},
	{"x;y\n1;1,234", `2:3: y: the decimal mark is unclear: "1,234" may be 1.234 or 1234`},
	{"x;y\n1.234;2", `2:1: x: the decimal mark is unclear: "1.234" may be 1.234 or 1234`},
	{"x;y\n1,5;1.234", `2:5: y: the decimal mark is unclear`},
	{"x,y\n0.5,\"1,234\"", `2:5: y: the decimal mark is unclear`},
	{"x;y\n1,5;1.234\n1.5e9;0", `2:5: y: the decimal mark is unclear`},
	{"x,y\n1.234,1.234.567", `2:7: y: expected a number`},
	{"x\ty\n1.234\t1.234.567", `2:1: x: the decimal mark is unclear`},
	{"x,y\npc,pc\n1,2", `2:1: x: expected a number, found "pc"; if this is a row of units`},
	{"x,y\n1,2\nx,y", `3:1: x: the header appears again`},
	{"name,mass\na,1\nb,2\nTOTAL,3\n", `4:1: the last row looks like a row of totals`},
	{"unit\n\"{\"\"hp\"\": 1.9}\"", `2:1: unit: expected a whole number, found 1.9`},
}

func TestTableFaults(t *testing.T) {
	for _, c := range tableFaults {
		s, err := gameLoader().Parse("t.csv", []byte(c.text))
		if s != nil || err == nil || !strings.HasPrefix(err.Error(), "t.csv:"+c.want) {
			t.Errorf("%q\n got %v\nwant t.csv:%s", c.text, err, c.want)
		}
	}
}

func TestTableNumbersAreRoundedOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	numbers := []string{"-0", "007", ".5", "16777217", "16777217.000000001", "9007199254740993"}
	for range 5000 {
		numbers = append(numbers, fmt.Sprintf("%.*f", random.IntN(22), random.NormFloat64()*1000))
	}
	for _, precision := range []scene.Precision{scene.Float32, scene.Float64} {
		s := parseTable(t, scene.NewLoader(scene.Options{Precision: precision}), "mass\n"+strings.Join(numbers, "\n"))
		for i, row := range strings.Fields(writeTable(t, s))[1:] {
			got, _ := strconv.ParseFloat(strings.Trim(row, ","), int(precision))
			if want, _ := strconv.ParseFloat(numbers[i], int(precision)); math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%s became the %v %v", numbers[i], precision, got)
			}
		}
	}
}

func TestDecimalSettlesDoubt(t *testing.T) {
	for mark, want := range map[byte][]float32{'.': {1234, 5.678}, ',': {1.234, 5678}} {
		s := parseTable(t, scene.NewLoader(scene.Options{Decimal: mark}), "name;mass\na;1,234\nb;5.678")
		if got := column(s.World, motion.Register[float32](s.World).Mass); !slices.Equal(got, want) {
			t.Errorf("with %c got %v", mark, got)
		}
	}
}

func TestTableLimitsRefuseEarly(t *testing.T) {
	long, wide := "mass\n"+strings.Repeat("1\n", 200_000), "mass\n1"+strings.Repeat(",", 400_000)
	for want, c := range map[error]struct {
		scene.Options
		text string
	}{
		scenelimit.ErrEntities: {scene.Options{Limits: scene.Limits{MaxEntities: 199_999}}, long},
		scenelimit.ErrBytes:    {scene.Options{Limits: scene.Limits{MaxBytes: 1000}}, long},
		scenelimit.ErrMemory:   {scene.Options{Limits: scene.Limits{MaxMemory: 1e6}}, long},
		scenelimit.ErrColumns:  {scene.Options{Limits: scene.Limits{MaxColumns: 100}}, wide},
	} {
		var err error
		data := []byte(c.text)
		if n := allocated(func() { _, err = scene.NewLoader(c.Options).Parse("t.csv", data) }); !errors.Is(err, want) ||
			!errors.Is(err, scene.ErrLimit) || n > 1e6 {
			t.Errorf("got %v after allocating %d bytes, want %v", err, n, want)
		}
	}
}

func TestTableReadsBack(t *testing.T) {
	names := []string{"", "'", "''", "=1+1", "'=1", "+1", "-1", "@a", "\t=", "\r=", " =1", " a ", "#1", "a,b;c",
		"\"", "a\r\nb", "a\x00", "'t Hooft", "é🎇", "\ufeff", "x", "Total"}
	random := rand.New(rand.NewPCG(1, 2))
	l := scene.NewLoader(scene.Options{Precision: scene.Float64})
	s := parseWith(t, l, `{}`)
	mass := motion.Register[float64](s.World).Mass
	for _, m := range []float64{math.Copysign(0, -1), 1.234, math.MaxFloat64, math.SmallestNonzeroFloat64} {
		s.World.Spawn(mass.Of(m))
	}
	for range 3000 {
		s.World.Spawn(mass.Of(math.Float64frombits(random.Uint64() &^ (1 << 52))))
	}
	for _, name := range names {
		s.World.Spawn(s.Name.Of(name))
	}
	text := writeTable(t, s)
	if again := parseTable(t, l, text); again.World.Checksum() != s.World.Checksum() {
		t.Errorf("read back other values, with the names %q", column(again.World, again.Name))
	}
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	check.OK(t, err)
	for _, row := range rows {
		if regexp.MustCompile(`^(\s*[-=+@]|[\t\r])`).MatchString(row[0]) {
			t.Errorf("a spreadsheet would run %q", row[0])
		}
	}
}

func TestUnwritableTables(t *testing.T) {
	for want, spoil := range map[string]func(*scene.Scene){
		"cannot hold NaN":      func(s *scene.Scene) { s.World.Spawn(motion.Register[float32](s.World).Mass.Of(float32(math.NaN()))) },
		"which is not UTF-8":   func(s *scene.Scene) { s.World.Spawn(s.Name.Of("\xff")) },
		"it is disabled":       func(s *scene.Scene) { s.World.Disable(s.World.Spawn(s.Name.Of("a"))) },
		"it has no components": func(s *scene.Scene) { s.World.Spawn() },
	} {
		s := parse(t, `{}`)
		spoil(s)
		if err := s.Save(new(bytes.Buffer), scene.CSV); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	l := scene.NewLoader(scene.Options{})
	scene.RegisterComponent[int](l, "X", "game.x")
	if err := parseWith(t, l, `{}`).Save(new(bytes.Buffer), scene.CSV); !strings.Contains(fmt.Sprint(err), `cannot have the column "X"`) {
		t.Errorf("a key that is also a column gave %v", err)
	}
}

// Files that users have must go on reading, so testdata/v1.csv never changes.
func TestVersion1Table(t *testing.T) {
	golden, want := readFile(t, "testdata/v1.csv"), parse(t, readFile(t, "testdata/v1.frame4.json"))
	got := parseTable(t, scene.NewLoader(scene.Options{}), golden)
	for e := range want.World.Query().Entities() {
		if len(want.World.ComponentsOf(e)) == 0 {
			want.World.Destroy(e)
		}
	}
	if writeTable(t, got) != golden || writeTable(t, want) != golden {
		t.Errorf("read\n%sand wrote\n%s", writeTable(t, got), writeTable(t, want))
	}
}

// FuzzTable checks that an error has a place, and that whatever is read is
// written so that it reads back the same.
func FuzzTable(f *testing.F) {
	f.Add(readFile(f, "testdata/v1.csv"))
	for _, respell := range variants {
		f.Add(respell(cleanTable))
	}
	for _, c := range readings {
		f.Add(c.table)
	}
	for _, c := range tableFaults {
		f.Add(c.text)
	}
	l := gameLoader()
	f.Fuzz(func(t *testing.T, text string) {
		s, err := l.Parse("t.csv", []byte(text))
		if err != nil {
			if e, ok := errors.AsType[*scene.Error](err); !ok || e.Line < 1 || e.Column < 1 {
				t.Fatalf("error without a place: %v", err)
			}
			return
		}
		written := writeTable(t, s)
		if again := parseTable(t, l, written); again.World.Checksum() != s.World.Checksum() || again.Source.Warnings != nil {
			t.Fatalf("did not read back, with the warnings %v:\n%s", again.Source.Warnings, written)
		}
	})
}
