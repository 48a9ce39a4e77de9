package values

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/store"
)

// step matches the start of a path: a field, or an index.
var step = regexp.MustCompile(`^(?:\.?([\pL_][\pL\pN_]*)|\[(\d{1,10})\])`)

// find returns the part of v at a path such as "Slots[2].Count".
func find(v gotype.Value, path string) (gotype.Value, error) {
	for rest := path; rest != ""; {
		match := step.FindStringSubmatch(rest)
		if match == nil {
			return v, fmt.Errorf("the path %q makes no sense from %q on; expected one such as Pos.X or Slots[2]", path, rest)
		}
		v = dereference(v)
		i, err := partNamed(v, match[1], match[2])
		if err != nil {
			return v, fmt.Errorf("the path %q: %w", path, err)
		}
		v, rest = v.Part(i), rest[len(match[0]):]
	}
	return v, nil
}

// partNamed returns the number of a field or, if there is no name, of an element.
func partNamed(v gotype.Value, field, index string) (int, error) {
	if !hasParts(v) || (v.Kind == gotype.Struct) != (field != "") {
		return 0, fmt.Errorf("%v has no part %s", v.Go, field+index)
	}
	if field == "" {
		i, err := strconv.Atoi(index)
		if err != nil || i >= v.Parts() {
			return 0, fmt.Errorf("there is no element %s among %d", index, v.Parts())
		}
		return i, nil
	}
	var names []string
	for _, f := range v.Fields {
		names = append(names, f.Name)
	}
	if i := slices.Index(names, field); i >= 0 && field != "_" {
		return i, nil
	}
	return 0, fmt.Errorf("%v has no field %q%s", v.Go, field, suggest.Hint(field, names))
}

// Set gives the number or string at a path the value that is written in s. After an error it is as it was.
func Set(whole reflect.Value, path, s string) error {
	v, err := find(gotype.VariableOf(whole), path)
	if err != nil {
		return err
	}
	v = dereference(v)
	parsed, err := parse(v.Type, s)
	if err != nil {
		return fmt.Errorf("%q does not fit %s: %w", Cut(s), TypeName(v.Go), err)
	}
	v.Reflect().Set(parsed.Convert(v.Go))
	return nil
}

func parse(t *gotype.Type, s string) (reflect.Value, error) {
	word, bits := strings.TrimSpace(s), 8*int(t.Size)
	switch t.Kind {
	case gotype.String:
		return reflect.ValueOf(s), nil
	case gotype.Entity:
		e, err := ParseEntity(word)
		return reflect.ValueOf(e), err
	case gotype.Bool:
		b, err := strconv.ParseBool(word)
		return reflect.ValueOf(b), expected(err, "true or false")
	case gotype.Int:
		n, err := strconv.ParseInt(word, 10, bits)
		least := int64(-1) << (bits - 1)
		return reflect.ValueOf(n), expected(err, fmt.Sprintf("a whole number from %d to %d", least, ^least))
	case gotype.Uint:
		n, err := strconv.ParseUint(word, 10, bits)
		return reflect.ValueOf(n), expected(err, fmt.Sprintf("a whole number from 0 to %d", ^uint64(0)>>(64-bits)))
	case gotype.Float:
		f, err := strconv.ParseFloat(word, bits)
		return reflect.ValueOf(f), expected(err, "a number within its range, such as 1.5")
	}
	return reflect.Value{}, errors.New("only a number, a boolean, a string or an entity can be set")
}

func expected(err error, what string) error {
	if err != nil {
		return errors.New("expected " + what)
	}
	return nil
}

// ParseEntity reads a handle as its String method prints it.
func ParseEntity(s string) (store.Entity, error) {
	if s == store.Entity(0).String() {
		return 0, nil
	}
	before, after, _ := strings.Cut(s, "v")
	index, errIndex := strconv.ParseUint(before, 10, 31)
	generation, errGeneration := strconv.ParseUint(after, 10, 32)
	if err := errors.Join(errIndex, errGeneration); err != nil {
		return 0, expected(err, "an entity such as 7v2, or none")
	}
	return store.Entity(generation<<32 | index), nil
}
