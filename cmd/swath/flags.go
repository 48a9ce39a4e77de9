package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/swath-ecs/swath/internal/suggest"
)

// parseFlags is flags.Parse, but also takes -flag, as Go programs do, and
// suggests what a misspelt flag was meant to be.
func parseFlags(flags *pflag.FlagSet, args []string) error {
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if len(args[i]) <= len("-h") || args[i][0] != '-' {
			continue
		}
		args[i] = "--" + strings.TrimPrefix(args[i][1:], "-")
		if f := flags.Lookup(args[i][2:]); f != nil && f.NoOptDefVal == "" {
			i++ // its value, which may begin with a dash
		}
	}
	err := flags.Parse(args)
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		var known []string
		flags.VisitAll(func(f *pflag.Flag) { known = append(known, f.Name) })
		name := unknown.GetSpecifiedName()
		if near := suggest.Nearest(name, known); near != "" {
			return usagef("unknown flag --%s; did you mean %q?", name, "--"+near)
		}
		return usagef("unknown flag --%s", name)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		cause := invalid.Unwrap()
		if invalid.GetFlag().Value.Type() == "bool" {
			cause = errors.New("expected true or false")
		}
		return usagef("--%s %q: %v", invalid.GetFlag().Name, invalid.GetValue(), cause)
	}
	if err != nil {
		return usageError{err}
	}
	return nil
}

func printFlags(c *console, flags *pflag.FlagSet) error {
	t := c.table()
	flags.VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		switch f.DefValue {
		case "true":
			value = "=false"
		case "false":
			value = ""
		case "", "0":
			value = " " + value
		default:
			value, usage = " "+value, usage+" (default "+f.DefValue+")"
		}
		fmt.Fprintf(t, "  --%s%s\t%s\n", f.Name, value, usage)
	})
	return t.Flush()
}

// A count is a flag that holds a whole number within bounds. Unlike pflag's own,
// it takes 1e6 and does not take 010 for eight.
type count[N int | int64] struct {
	n      *N
	lo, hi N
}

func countVar[N int | int64](flags *pflag.FlagSet, n *N, name string, lo, hi N, usage string) {
	flags.Var(count[N]{n, lo, hi}, name, usage)
}

var decimal = regexp.MustCompile(`^\d+(\.\d+)?([eE]\+?\d\d?)?$`)

func (c count[N]) Set(s string) error {
	if s = strings.ReplaceAll(s, "_", ""); decimal.MatchString(s) {
		if r, ok := new(big.Rat).SetString(s); ok && r.IsInt() && r.Num().IsInt64() {
			if n := r.Num().Int64(); n >= int64(c.lo) && n <= int64(c.hi) {
				*c.n = N(n)
				return nil
			}
		}
	}
	return fmt.Errorf("expected a whole number from %d to %d", c.lo, c.hi)
}

func (c count[N]) String() string { return strconv.FormatInt(int64(*c.n), 10) }
func (c count[N]) Type() string   { return "N" }

// choiceVar defines a flag whose value is one of some words.
func choiceVar[T any](flags *pflag.FlagSet, value *T, name, usage string, choices map[string]T) {
	flags.Func(name, usage, func(word string) error {
		chosen, ok := choices[strings.ToLower(word)]
		if !ok {
			return fmt.Errorf("expected %s", strings.Join(slices.Sorted(maps.Keys(choices)), " or "))
		}
		*value = chosen
		return nil
	})
}

// parseDuration reads a positive number or a quotient of two.
func parseDuration(s string) (float64, error) {
	above, below, isQuotient := strings.Cut(s, "/")
	if !isQuotient {
		below = "1"
	}
	a, errAbove := strconv.ParseFloat(strings.ReplaceAll(above, "_", ""), 64)
	b, errBelow := strconv.ParseFloat(strings.ReplaceAll(below, "_", ""), 64)
	if dt := a / b; errAbove == nil && errBelow == nil && dt > 0 && dt <= math.MaxFloat64 {
		return dt, nil
	}
	return 0, errors.New("expected a number greater than zero, such as 0.01 or 1/60")
}
