package plan

import (
	"errors"
	"math"
	"strings"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/kernels/fmath"
	"github.com/swath-ecs/swath/scheduler"
)

func isInterval(t *gotype.Type, spec string) bool {
	return t.Kind != gotype.String && t.Kind != gotype.Bool && strings.Contains(spec, "..")
}

// sample reads LOW..HIGH or LOW..HIGH:log, and returns one dimension of a Latin
// hypercube: a value from each of n equal parts of the interval, in random order.
func sample(t *gotype.Type, spec string, n int, dice scheduler.Dice) ([]value, error) {
	spec, logarithmic := strings.CutSuffix(strings.TrimSpace(spec), ":log")
	lowText, highText, _ := strings.Cut(spec, "..")
	if strings.HasPrefix(highText, ".") {
		return nil, errors.New("an interval has two dots, as in 0..0.5")
	}
	ends, err := parseNumbers([]string{lowText, highText})
	if err != nil {
		return nil, err
	}
	for _, end := range ends {
		if _, err := fit(t, end); err != nil {
			return nil, errors.New("an end of the interval " + err.Error())
		}
	}
	low, _ := ends[0].Float64()
	high, _ := ends[1].Float64()
	switch {
	case low >= high:
		return nil, errors.New("the interval is empty; it reads LOW..HIGH")
	case logarithmic && low <= 0:
		return nil, errors.New("a logarithmic interval must lie above zero")
	case t.Kind != gotype.Float && max(-low, high) >= 1<<53:
		return nil, errors.New("an interval of whole numbers must lie within ±2^53")
	case n == 0:
		return nil, errors.New("an interval needs -samples, the number of points to draw")
	}
	from, to := low, high
	if t.Kind != gotype.Float {
		to++ // so that rounding down gives the highest number its share
	}
	if logarithmic {
		from, to = fmath.Log(from), fmath.Log(to)
	}
	values := make([]value, n)
	for i := range values {
		share := (float64(i) + dice.Float64()) / float64(n)
		// The conversions keep the compiler from fusing a multiply-add.
		x := float64(from*(1-share)) + float64(to*share)
		if logarithmic {
			x = fmath.Exp(x)
		}
		x = min(max(x, low), high)
		if t.Kind == gotype.Float {
			values[i] = floatValue(t, x)
		} else {
			values[i] = value{bits: uint64(int64(math.Floor(x)))}
		}
		other := dice.IntN(i + 1)
		values[i], values[other] = values[other], values[i]
	}
	return values, nil
}
