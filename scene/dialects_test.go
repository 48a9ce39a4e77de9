package scene_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scene"
)

func TestTablesOfPandasRAndNumPy(t *testing.T) {
	const (
		one      = `{"position": [1.5, 2, 3]}`
		two      = one + `, {"position": [4, 5, 6]}`
		sun      = `{"name": "Sun", "position": [1.5, 2, 3]}`
		unheaded = "the first was taken as its label"
	)
	for _, c := range []struct{ table, entities, warning string }{
		{",x,y,z\nSun,1.5,2,3", sun, ""},
		{",mass\n51,1\nSun,2", `{"name": "51", "mass": 1}, {"name": "Sun", "mass": 2}`, ""},
		{",x,y,z\n7,1.5,2,3\n-1,4,5,6", two, ""},
		{",Unnamed: 0,x,y,z\n0,Sun,1.5,2,3", sun, ""},
		{"...1,x,y,z\nSun,1.5,2,3", sun, ""},
		{",name,x,y,z\nstar,Sun,1.5,2,3", sun, "skipped the row labels in column 1"},
		{" x y z mass\n0 1.5 2 3 \n", one, ""},
		{"       x  y  z\nSun  1.5  2  3\n", sun, unheaded},
		{"name,mass\nNA,<NA>\nb,#N/A", `{"name": "NA"}, {"name": "b"}`, ""},

		{"\"x\"\t\"y\"\t\"z\"\n\"1\"\t1.5\t2\t3\n", one, ""},
		{"\"x\" \"y\" \"z\"\r\n\"Sun\" 1.5 2 3\r\n", sun, ""},
		{`"x","y","z"` + "\n" + `"9",1.5,2,3`, one, ""},
		{`"name" "mass"` + "\n" + `"1" "A b" NA` + "\n" + `"2" NA 1` + "\n" + `"3" "NA" 2`, `{"name": "A b"}, {"mass": 1}, {"name": "NA", "mass": 2}`, ""},
		{"x\ty\tz\n1\t1.5\t2\t3\n2\t4\t5\t6", two, unheaded},
		{`"","x","y","mass"` + "\n" + `"1",1,2,NA`, `{"position": [1, 2, 0]}`, ""},
		{`"";"x";"y";"z";"boss"` + "\n" + `"Sun";1,5;2;3;NA`, sun, ""},

		{"# x y z\n1.5e+00 2.0e+00 3.0e+00\n", one, ""},
		{"# the x y z of 2 stars\n# x y z\n  1.5   2\t3 \n\n  4 5 6\n# took 1 2 3 s\n", two, ""},
		{"# x,y,z\n1.5 2 3", one, ""},
		{"# x y z\n1.5, 2, 3", one, ""},
		{"# x [m] y [m] z [m]\n1.5 2 3", one, "units are not converted"},
		{"id mass\n1 2", `{"mass": 2}`, `"id"`},
		{"x y z\nx,y,z\n1.5,2,3", one, "skipped 1 line"},

		{"x,y,z,m\n1.5,2,3,1", one, `"m" (did you mean "mass"?)`},
		{"x,y,z,mass_kg\n1.5,2,3,1", one, `"mass_kg" (did you mean "mass"?)`},
		{"Frame,time,class,note,x,y,z\n0,0,a,b,1.5,2,3", one, `columns: "Frame", "time", "class", "note"]`},
	} {
		got, err := gameLoader().Parse("t.csv", []byte(c.table))
		if err != nil {
			t.Errorf("%q: %v", c.table, err)
			continue
		}
		want, warnings := parseWith(t, gameLoader(), `{"entities": [`+c.entities+`]}`), fmt.Sprint(got.Source.Warnings)
		if !bytes.Equal(write(t, got), write(t, want)) || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "[]" {
			t.Errorf("%q gave %s and\n%s", c.table, warnings, write(t, got))
		}
	}
}

func TestDoubtfulTablesAreRefused(t *testing.T) {
	for _, c := range []struct {
		decimal     byte
		table, want string
	}{
		{'.', "x;y;z\n\"12,3456\";1;2", `2:1: x: "12,3456" is no number with the decimal point`},
		{'.', "x;y\n1;1.234,5", "decimal point"},
		{',', "x;y\n1;2.5", `2:3: y: "2.5" is no number with the decimal comma`},
		{',', "x;y\n1;1,234.5", "decimal comma"},
		{0, "x,y,z\n\"1,5\",2.5,\"1,234\"", `mixes the decimal comma of "1,5" with the decimal point of "2.5"`},
		{0, "x;y;z\n1.234;1,5;2.5", "mixes"},
		{0, "x,y\n1,NA", "y: the cell is NA, but x is not"},
		{0, "x;y\n1,5;2;3", "the row has 3 cells"},
		{0, "x;y\n1;2;3", "the row has 3 cells"},
		{0, "x,y\n1,5,2\n2,5,3", "the row has 3 cells"},
		{0, "name mass\nAlpha Centauri 1", "the row has 3 cells"},
		{0, "\"name\",\"mass\"\n\"Sun\",1,5", "the row has 3 cells"},
		{0, "# x y z\n1 2 3\n4 5", "3:3: the row has 2 cells"},
		{0, "all about the mass of stars\nand more", "no header row"},
	} {
		_, err := scene.NewLoader(scene.Options{Decimal: c.decimal}).Parse("t.csv", []byte(c.table))
		check.Error(t, err, c.want)
	}
}
