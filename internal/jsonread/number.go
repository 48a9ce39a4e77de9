package jsonread

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
)

// A decimal is the number mantissa × 10^exponent, if it is exact.
type decimal struct {
	mantissa uint64
	exponent int
	negative bool
	exact    bool // false if the digits did not fit
}

// maxDigits is how many digits always fit in a mantissa.
const maxDigits = 19

// maxExponent is far past the range of a float, and far from that of an int.
const maxExponent = 1 << 24

// number reads a number and checks its syntax.
func (t *text) number() (d decimal) {
	data, start := t.data, t.pos
	first := start
	if d.negative = data[start] == '-'; d.negative {
		first++
	}
	end, mantissa := digits(data, first, 0)
	count := end - first
	if count == 0 {
		t.pos = end
		t.unexpected("a digit")
	}
	if count > 1 && data[first] == '0' {
		Fail(start, "a number cannot have a leading zero")
	}
	if end < len(data) && data[end] == '.' {
		first = end + 1
		if end, mantissa = digits(data, first, mantissa); end == first {
			t.pos = end
			t.unexpected("a digit after the point")
		}
		count += end - first
		if count > maxDigits && data[first-2] == '0' && count == end-first+1 {
			count = len(bytes.TrimLeft(data[first:end], "0"))
		}
		d.exponent = first - end
	}
	t.pos = end
	if end < len(data) && data[end]|0x20 == 'e' {
		d.exponent += t.exponent()
	}
	d.mantissa, d.exact = mantissa, count <= maxDigits
	return d
}

func (t *text) exponent() int {
	t.pos++
	negative := t.literal("-")
	if !negative {
		t.literal("+")
	}
	first, n := t.pos, 0
	for ; t.pos < len(t.data) && t.data[t.pos]-'0' <= 9; t.pos++ {
		n = min(n*10+int(t.data[t.pos]-'0'), maxExponent)
	}
	if t.pos == first {
		t.unexpected("a digit in the exponent")
	}
	if negative {
		return -n
	}
	return n
}

// powers are the powers of ten that a float64 holds exactly.
var powers = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// fives are the powers of five that a uint64 holds.
var fives = func() (p [28]uint64) {
	p[0] = 1
	for i := 1; i < len(p); i++ {
		p[i] = 5 * p[i-1]
	}
	return p
}()

// float returns the float64 nearest to d, for the numbers that files mostly hold.
func (d decimal) float() (f float64, ok bool) {
	switch {
	case !d.exact || d.exponent >= len(powers) || -d.exponent >= len(fives):
		return 0, false
	case d.mantissa == 0:
	case d.mantissa < 1<<53 && d.exponent >= 0:
		// With both operands exact, one operation rounds correctly.
		f = float64(int64(d.mantissa)) * powers[d.exponent]
	case d.mantissa < 1<<53 && -d.exponent < len(powers):
		f = float64(int64(d.mantissa)) / powers[-d.exponent]
	case d.exponent <= 0:
		f = quotient(d.mantissa, -d.exponent)
	default:
		return 0, false
	}
	if d.negative {
		f = -f
	}
	return f, true
}

// quotient returns n / 10^k, correctly rounded. It divides by 5^k to 62 bits or
// more, and keeps a remainder in the lowest bit so that it breaks a tie.
func quotient(n uint64, k int) float64 {
	up, down := bits.LeadingZeros64(n), bits.LeadingZeros64(fives[k])
	n <<= up
	q, r := bits.Div64(n>>2, n<<62, fives[k]<<down)
	scale := math.Float64frombits(uint64(1023-62-up+down-k) << 52)
	return float64(int64(q|min(r, 1))) * scale
}

func (t *text) Float(bits int) float64 {
	if t.Peek() != Number {
		t.mismatch(Number)
	}
	start := t.pos
	if f, ok := t.number().float(); ok {
		if f, ok := narrow(f, bits); ok {
			return f
		}
	}
	f, err := strconv.ParseFloat(string(t.data[start:t.pos]), bits)
	if err != nil {
		Fail(start, "%s is too large for float%d", t.since(start), bits)
	}
	return f
}

// ShortFloat is a fast way to what [strconv.ParseFloat] gives for text such as
// -12.5. It reports false for other forms, long numbers and hard cases.
func ShortFloat(text []byte, bits int) (float64, bool) {
	text, negative := bytes.CutPrefix(text, []byte("-"))
	end, mantissa := digits(text, 0, 0)
	count, point := end, end
	if end < len(text) && text[end] == '.' {
		end, mantissa = digits(text, end+1, mantissa)
		count = end - 1
	}
	f, ok := decimal{mantissa, point - count, negative, count <= maxDigits}.float()
	if !ok || count == 0 || end < len(text) {
		return 0, false
	}
	return narrow(f, bits)
}

// narrow rounds f, the float64 nearest to some decimal, to that many bits. It
// reports false if rounding the decimal itself could give another result: when
// f is halfway between two float32 values, or outside their normal range.
func narrow(f float64, bits int) (float64, bool) {
	if bits == 64 || f == 0 {
		return f, true
	}
	const dropped = 1<<29 - 1
	size := math.Abs(f)
	if size < 0x1p-126 || size > math.MaxFloat32 || math.Float64bits(f)&dropped == dropped/2+1 {
		return 0, false
	}
	return float64(float32(f)), true
}

func (t *text) Integer() (magnitude uint64, negative bool) {
	if t.Peek() != Number {
		t.mismatch(Number)
	}
	start := t.pos
	d := t.number()
	if d.exact && d.exponent == 0 {
		return d.mantissa, d.negative && d.mantissa != 0
	}
	var all []byte
	for _, c := range t.data[start:t.pos] {
		if c|0x20 == 'e' {
			break
		}
		if c-'0' <= 9 {
			all = append(all, c)
		}
	}
	significant := bytes.TrimRight(all, "0")
	if len(significant) == 0 {
		return 0, false
	}
	zeros := d.exponent + len(all) - len(significant)
	if zeros < 0 {
		Fail(start, "expected a whole number, found %s", t.since(start))
	}
	// Twenty zeros are enough to overflow.
	significant = append(significant, bytes.Repeat([]byte("0"), min(zeros, 20))...)
	magnitude, err := strconv.ParseUint(string(significant), 10, 64)
	if err != nil {
		Fail(start, "%s is too large for a 64-bit integer", t.since(start))
	}
	return magnitude, d.negative
}

// since returns the number just read, for a message.
func (t *text) since(start int) string {
	if t.pos-start > maxQuoted {
		return string(t.data[start:start+maxQuoted/2]) + "..."
	}
	return string(t.data[start:t.pos])
}
