package plan

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/internal/tabular"
)

// maxValues bounds the values of one parameter, and the samples.
const maxValues = 1_000_000

var errTooMany = fmt.Errorf("more than %d values", maxValues)

// A value is what one parameter can be: the bits of a number or bool, or a string.
type value struct {
	bits uint64
	text string
}

func valueOf(v gotype.Value) value {
	switch v.Kind {
	case gotype.String:
		return value{text: v.Text()}
	case gotype.Int:
		return value{bits: uint64(v.Int())}
	}
	return value{bits: v.Bits()}
}

func (v value) setIn(f *tabular.Field, params tabular.Values) {
	if f.Kind == reflect.String {
		f.SetText(params, 0, v.text)
	} else {
		f.SetBits(params, 0, v.bits)
	}
}

// Format spells a parameter as its flag would take it.
func Format(v gotype.Value) string {
	switch v.Kind {
	case gotype.String:
		return strconv.Quote(v.Text())
	case gotype.Float:
		return strconv.FormatFloat(v.Float(), 'g', -1, 8*int(v.Size))
	case gotype.Int:
		return strconv.FormatInt(v.Int(), 10)
	case gotype.Bool:
		return strconv.FormatBool(v.Bits() == 1)
	}
	return strconv.FormatUint(v.Bits(), 10)
}

// parseList reads values and ranges with commas between them.
func parseList(t *gotype.Type, list string) (values []value, err error) {
	if strings.TrimSpace(list) == "" {
		return nil, errors.New("there is no value")
	}
	if t.Kind == gotype.String {
		return parseTexts(list)
	}
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.TrimSpace(item); t.Kind != gotype.Bool && strings.Contains(item, ":") {
			values, err = appendRange(values, t, item)
		} else {
			values, err = appendOne(values, t, item)
		}
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// parseTexts reads a row of CSV, so that a text in quotes may hold commas.
func parseTexts(list string) (values []value, err error) {
	if !utf8.ValidString(list) {
		return nil, errors.New("the text is not UTF-8")
	}
	r := csv.NewReader(strings.NewReader(list))
	r.TrimLeadingSpace = true
	rows, err := r.ReadAll()
	if err != nil || len(rows) != 1 {
		return nil, errors.New(`put a text with commas, quotes or line breaks in quotes, as in "a,""b"""`)
	}
	for _, text := range rows[0] {
		values = append(values, value{text: text})
	}
	return values, nil
}

func appendOne(values []value, t *gotype.Type, item string) ([]value, error) {
	if t.Kind == gotype.Bool {
		truth, err := strconv.ParseBool(item)
		if err != nil {
			return nil, fmt.Errorf("%q is neither true nor false", item)
		}
		return append(values, map[bool]value{true: {bits: 1}}[truth]), nil
	}
	if sign := infinities[strings.ToLower(item)]; sign != 0 && t.Kind == gotype.Float {
		return append(values, floatValue(t, math.Inf(sign))), nil
	}
	number, err := parseNumber(item)
	if err != nil {
		return nil, err
	}
	v, err := fit(t, number)
	if err != nil {
		return nil, fmt.Errorf("%s %w", item, err)
	}
	return append(values, v), nil
}

var infinities = map[string]int{"inf": 1, "+inf": 1, "-inf": -1}

// appendRange counts in exact decimals, so that 0:1:0.1 has 0.3 and ends at 1.
func appendRange(values []value, t *gotype.Type, item string) ([]value, error) {
	parts := strings.Split(item, ":")
	if len(parts) == 2 && t.Kind != gotype.Float {
		parts = append(parts, "1")
	}
	if len(parts) != 3 {
		return nil, fmt.Errorf("the range %s must be FIRST:LAST:STEP", item)
	}
	numbers, err := parseNumbers(parts)
	if err != nil {
		return nil, err
	}
	next, last, step := numbers[0], numbers[1], numbers[2]
	if step.Sign() == 0 {
		return nil, fmt.Errorf("the range %s has a step of zero", item)
	}
	steps := last.Quo(last.Sub(last, next), step)
	switch {
	case steps.Sign() < 0:
		return nil, fmt.Errorf("the range %s is empty; it reads FIRST:LAST:STEP", item)
	case steps.Cmp(big.NewRat(int64(maxValues-len(values)), 1)) >= 0:
		return nil, errTooMany
	case steps.Sign() > 0 && steps.Cmp(big.NewRat(1, 1)) < 0:
		return nil, fmt.Errorf("the range %s is shorter than its step; it reads FIRST:LAST:STEP", item)
	}
	for range floor(steps).Int64() + 1 {
		v, err := fit(t, next)
		if err != nil {
			return nil, fmt.Errorf("the range %s has a value that %w", item, err)
		}
		values = append(values, v)
		next.Add(next, step)
	}
	return values, nil
}

func floor(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }

// decimal keeps out octal and quotients, and numbers that would take long to read.
var decimal = regexp.MustCompile(`^[+-]?(\d{1,40}(\.\d{0,40})?|\.\d{1,40})([eE][+-]?\d{1,3})?$`)

func parseNumber(text string) (*big.Rat, error) {
	if bare := strings.ReplaceAll(strings.TrimSpace(text), "_", ""); decimal.MatchString(bare) {
		if number, ok := new(big.Rat).SetString(bare); ok {
			return number, nil
		}
	}
	return nil, fmt.Errorf("%q is not a number", text)
}

func parseNumbers(texts []string) (numbers []*big.Rat, err error) {
	numbers = make([]*big.Rat, len(texts))
	for i, text := range texts {
		if numbers[i], err = parseNumber(text); err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

// fit returns a number as a value of t. Its error lacks a subject.
func fit(t *gotype.Type, number *big.Rat) (value, error) {
	whole, zero := number.Num(), reflect.Zero(t.Go)
	switch {
	case t.Kind == gotype.Float:
		f, _ := number.Float64()
		if t.Size == 4 {
			narrow, _ := number.Float32()
			f = float64(narrow)
		}
		if !math.IsInf(f, 0) && (f != 0 || number.Sign() == 0) {
			return floatValue(t, f), nil
		}
	case !number.IsInt():
		return value{}, errors.New("is not a whole number")
	case t.Kind == gotype.Int:
		if whole.IsInt64() && !zero.OverflowInt(whole.Int64()) {
			return value{bits: uint64(whole.Int64())}, nil
		}
	case whole.IsUint64() && !zero.OverflowUint(whole.Uint64()):
		return value{bits: whole.Uint64()}, nil
	}
	return value{}, fmt.Errorf("does not fit the type %v", t.Go.Kind())
}

func floatValue(t *gotype.Type, f float64) value {
	if t.Size == 4 {
		return value{bits: uint64(math.Float32bits(float32(f)))}
	}
	return value{bits: math.Float64bits(f)}
}
