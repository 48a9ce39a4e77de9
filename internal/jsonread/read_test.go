package jsonread

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), 2)) // simdjson needs a core to spare
	os.Exit(m.Run())
}

// describe reads any value but null and spells out its bits.
func describe(r Reader, bits int) string {
	var parts []string
	switch r.Peek() {
	case Object:
		for i := 0; r.Member(i); i++ {
			parts = append(parts, string(r.Key()), describe(r, bits))
		}
	case List:
		for i := 0; r.Element(i); i++ {
			parts = append(parts, describe(r, bits))
		}
	case String:
		return strconv.Quote(string(r.Text()))
	case Bool:
		return fmt.Sprint(r.Bool())
	case Number:
		if bits == 0 {
			return fmt.Sprint(r.Integer())
		}
		return fmt.Sprintf("%x", r.Float(bits))
	default:
		Skip(r)
	}
	return fmt.Sprint(parts)
}

// readList describes the elements of a list. Numbers are integers if bits is 0.
func readList(elements string, bits int, simd bool) (values []string, accelerated int, fault *Fault) {
	fault = Read([]byte(`{"list": [`+elements+`]}`), 64, func(d *Document, fields []Field) {
		for _, f := range fields[1:] {
			Skip(d.At(f.Offset))
		}
		accelerated = d.Each(fields[0], simd, func(r Reader) { values = append(values, describe(r, bits)) })
		if len(values) != fields[0].Len {
			panic(fmt.Sprintf("read %d elements of %d", len(values), fields[0].Len))
		}
	})
	return values, accelerated, fault
}

// awkward holds what simdjson is known to get wrong, and more of the kind.
var awkward = []string{
	``, ` `, `1,`, `,1`, `1,,2`, `1 2`, `[1}`, `{"a":1]`, `{"a":1,"a":2}`, `{"a"}`, `1],"x":[2`,
	`0`, `-0`, `-0.0`, `-0e1`, `-01.5`, `01`, `00.5`, `1.`, `.5`, `-`, `+1`, `1e`, `1e-05`, `1E+2`, `1.9`, `1.5e1`,
	`1e39`, `1e309`, `1e-46`, `1e-400`, `3.4028235e38`, `3.4028236e38`, `7.038531e-26`, `1.0000000596046448`,
	`16777217`, `9007199254740993`, `9223372036854775808`, `-9223372036854775808`, `18446744073709551615`,
	`18446744073709551616`, `0.00038766340719874267`, `123456789012345678901234567890`,
	`true`, `false`, `null`, `truex`, "true\x00", `nul`, `NaN`, "1\f",
	`"é"`, `"\u00e9"`, `"\ud83d\ude00"`, `"\ud83d"`, `"\ude00x"`, `"\u12"`, `"\u+123"`, `"\x"`, `"a\"],"`, `"\\"`,
	"\"\t\"", "\"\xff\"", `"a`, `{"name": "},{", "position": [1, -2.5, 3e2]}, {}`,
}

// FuzzParsers checks the parsers against each other and against encoding/json.
func FuzzParsers(f *testing.F) {
	for _, s := range awkward {
		f.Add(s)
		f.Add(`{"k": 1}, ` + s + `, "padding to pass a word"`)
	}
	f.Fuzz(func(t *testing.T, elements string) {
		valid := json.Valid([]byte(`{"list": [` + elements + `]}`))
		for _, bits := range []int{0, 32, 64} {
			want, _, wantFault := readList(elements, bits, false)
			got, _, gotFault := readList(elements, bits, true)
			if fmt.Sprint(got, gotFault) != fmt.Sprint(want, wantFault) {
				t.Fatalf("%d bits: simdjson gave %v, %v; portable gave %v, %v", bits, got, gotFault, want, wantFault)
			}
			if wantFault == nil && !valid {
				t.Fatal("accepted invalid JSON")
			}
			if wantFault != nil && valid && !refusedByDesign(wantFault.Err) {
				t.Fatalf("refused valid JSON: %v", wantFault.Err)
			}
		}
	})
}

func refusedByDesign(err error) bool {
	for _, cause := range []string{"too large", "whole number", "UTF-8", "surrogate", "too deeply", "duplicate"} {
		if strings.Contains(err.Error(), cause) {
			return true
		}
	}
	return false
}

func TestChunks(t *testing.T) {
	const n = 40_000
	elements := make([]string, n)
	for i := range elements {
		elements[i] = fmt.Sprintf(`{"name": "},{%d", "at": [%d, -%d.5]}`, i, i, i)
	}
	// These make simdjson give up: before a chunk, and in the middle of one.
	elements[100], elements[n/2], elements[n/2+4000] = `16777217`, `-0`, `"\n"`
	list := strings.Join(elements, ",\n")
	want, _, fault := readList(list, 32, false)
	if fault != nil || len(want) != n {
		t.Fatalf("read %d elements, %v", len(want), fault)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, procs := range []int{1, 2, 3, 16} {
		runtime.GOMAXPROCS(procs)
		got, accelerated, fault := readList(list, 32, true)
		if fault != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%d cores: the values differ; fault %v", procs, fault)
		}
		if used := accelerated > n/10; used != (SIMD && procs > 1) {
			t.Errorf("%d cores: simdjson read %d of %d elements", procs, accelerated, n)
		}
		_, _, fault = readList(strings.Replace(list, "[30000,", "[30000 ", 1), 32, true)
		if fault == nil || fault.Line != 30001 || fault.Path != "list[30000].at" {
			t.Errorf("%d cores: fault %+v, want one on line 30001", procs, fault)
		}
	}
}

// Past 8 KiB simdjson takes another path, which fuzzing seldom reaches.
func TestDamagedLongList(t *testing.T) {
	clean := strings.Repeat(`{"name": "a b", "at": [10.5, -0.25, 3e2], "on": true},`, 200) + "{}"
	const damage = "\"\\{}[],: \t\n\x00\x1f-+.0ex"
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		list := []byte(clean)
		for range 1 + random.IntN(2) {
			list[random.IntN(len(list))] = damage[random.IntN(len(damage))]
		}
		want, _, wantFault := readList(string(list), 32, false)
		got, _, gotFault := readList(string(list), 32, true)
		if fmt.Sprint(got, gotFault) != fmt.Sprint(want, wantFault) {
			t.Fatalf("simdjson: %v; portable: %v; in %s", gotFault, wantFault, list)
		}
	}
}

func checkNumber(t *testing.T, number string) {
	t.Helper()
	for _, bits := range []int{32, 64} {
		want, err := strconv.ParseFloat(number, bits)
		for _, padding := range []string{"", ",        "} {
			var got float64
			failed := try(func() { got = (&text{data: []byte(number + padding)}).Float(bits) })
			if (failed != nil) != (err != nil) || err == nil && math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%s as float%d: got %v, %v; want %v, %v", number, bits, got, failed, want, err)
			}
		}
	}
}

func TestFloatsRoundAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		f := random.NormFloat64() * math.Pow10(random.IntN(50)-30)
		checkNumber(t, strconv.FormatFloat(f, 'f', -1, 64))
		checkNumber(t, strconv.FormatFloat(f, 'e', random.IntN(22), 64))
		// Halfway between two floats, and as near to it as the digits allow.
		halfway := (float64(float32(f)) + float64(math.Nextafter32(float32(f), 0))) / 2
		checkNumber(t, strconv.FormatFloat(halfway, 'e', 15+random.IntN(4), 64))
		checkNumber(t, fmt.Sprintf("%d.%s", 1<<52|random.Uint64()>>12, []string{"499", "5", "501"}[random.IntN(3)]))
	}
}

func FuzzNumber(f *testing.F) {
	for _, s := range append(awkward, `1e6`, `100e-2`, `0.0e99`, `1.8446744073709551615e19`, `1e20`) {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, number string) {
		exact, ok := new(big.Rat), len(number) < 100 && json.Valid([]byte(number))
		if _, exponent, _ := strings.Cut(strings.ToLower(number), "e"); ok && len(exponent) < 5 {
			_, ok = exact.SetString(number)
		} else {
			ok = false
		}
		if !ok {
			return
		}
		checkNumber(t, number)
		var got uint64
		var negative bool
		failed := try(func() { got, negative = (&text{data: []byte(number)}).Integer() })
		want := new(big.Int).Abs(exact.Num())
		fits := exact.IsInt() && want.IsUint64()
		if fits != (failed == nil) || fits && (got != want.Uint64() || negative != (exact.Sign() < 0)) {
			t.Fatalf("%s as an integer: got %d, negative %t, %v", number, got, negative, failed)
		}
	})
}
