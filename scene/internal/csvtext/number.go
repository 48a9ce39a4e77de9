package csvtext

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/swath-ecs/swath/internal/jsonread"
)

// ErrDecimal is the error for a number whose decimal mark cannot be told.
var ErrDecimal = errors.New("the decimal mark is unclear")

// numbers is what is known of the way a file writes them.
type numbers struct {
	given byte            // the decimal mark according to the caller, or zero
	usage map[byte]*usage // of each mark; nil until a number is in doubt
	plain []byte

	// Numeric marks the columns that may be searched for the decimal mark.
	Numeric []bool
}

// A usage is what a mark does in the numbers that leave no doubt.
type usage struct {
	decimal   string // a number that shows it to be the decimal mark, in quotes
	thousands bool
	weak      bool // it is in 0.0 or 1.5e9, which often escape conversion
}

// grouped matches numbers with the other mark, or a space or an apostrophe,
// between their thousands.
var grouped = map[byte]*regexp.Regexp{
	'.': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([, '’\x{a0}\x{202f}]\d{3})+(\.\d*)?$`),
	',': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([. '’\x{a0}\x{202f}]\d{3})+(,\d*)?$`),
}

// Float reads a number, rounded once to a float of that many bits.
func (t *Table) Float(cell []byte, bits int) (float64, error) {
	// Only three digits after the point can leave a plain number in doubt.
	if n := len(cell) - len(".234"); t.given != ',' && (n < 0 || cell[n] != '.') {
		if f, ok := jsonread.ShortFloat(cell, bits); ok {
			return f, nil
		}
	}
	text := tidy(cell)
	mark, doubtful := markOf(text)
	switch {
	case t.given != 0:
		mark = t.given
	case doubtful && !t.isDecimal(mark):
		return 0, t.unclear(text, mark)
	case mark == ',' && bytes.IndexByte(text, ',') < 0 && t.isDecimal('.'):
		mark = '.' // 1.234.567 is then no number
	}
	f, err := t.parse(text, mark, bits)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is too large for float%d", jsonread.Quote(cell), bits)
	case err != nil && t.given != 0 && t.readsWith(text, opposite(mark)):
		return 0, fmt.Errorf("%s is no number with the decimal %s that was asked for", jsonread.Quote(cell), markNames[mark])
	case err != nil:
		return 0, fmt.Errorf("expected a number, found %s%s", jsonread.Quote(cell), advice(text))
	}
	return f, nil
}

var markNames = map[byte]string{'.': "point", ',': "comma"}

func (t *Table) readsWith(text []byte, mark byte) bool {
	_, err := t.parse(text, mark, 64)
	return err == nil
}

// unclear returns the error for a number whose mark may separate thousands.
func (t *Table) unclear(text []byte, mark byte) error {
	whole, fraction, _ := bytes.Cut(text, []byte{mark})
	err := fmt.Errorf("%w: %q may be %s.%s or %[3]s%[4]s", ErrDecimal, text, whole, fraction)
	if comma, point := t.usage[','].decimal, t.usage['.'].decimal; comma != "" && point != "" {
		return fmt.Errorf("%w, since the table mixes the decimal comma of %s with the decimal point of %s", err, comma, point)
	}
	return err
}

// tidy removes space and mends a word processor's minus sign.
func tidy(text []byte) []byte {
	text = bytes.TrimSpace(text)
	for _, c := range text {
		if c >= 0x80 {
			return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("−"), []byte("-")), []byte("–"), []byte("-"))
		}
	}
	return text
}

// markOf returns the decimal mark that a number implies, or zero. It is doubtful
// if it could as well separate thousands, as in 1,234.
func markOf(text []byte) (mark byte, doubtful bool) {
	at, marks, mixed := 0, 0, false
	for i, c := range text {
		if c == '.' || c == ',' {
			mixed = mixed || marks > 0 && c != mark
			mark, at, marks = c, i, marks+1
		}
	}
	if marks > 1 && !mixed {
		return opposite(mark), false
	}
	if marks != 1 || len(text)-at != len(",234") {
		return mark, false
	}
	whole := text[:at]
	if at > 0 && (whole[0] == '-' || whole[0] == '+') {
		whole = whole[1:]
	}
	return mark, len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' && allDigits(whole) && allDigits(text[at+1:])
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func allDigits(text []byte) bool {
	for _, c := range text {
		if !isDigit(c) {
			return false
		}
	}
	return true
}

func looksNumeric(text []byte) bool {
	return len(bytes.Trim(text, "0123456789+-.,eE")) == 0 && bytes.ContainsAny(text, "0123456789")
}

// isDecimal reports whether the file's other numbers show that mark to be a
// decimal one. A point needs no showing, unless semicolons hint at commas.
func (t *Table) isDecimal(mark byte) bool {
	if t.usage == nil {
		t.study()
	}
	own, other := t.usage[mark], t.usage[opposite(mark)]
	if own.thousands || other.decimal != "" {
		return false
	}
	return own.decimal != "" || !other.weak && (own.weak || mark == '.' && t.sep != ';')
}

func opposite(mark byte) byte { return '.' + ',' - mark }

func (t *Table) study() {
	t.usage = map[byte]*usage{'.': {}, ',': {}}
	// Most files can be spared the pass, as no number in them can hold a comma.
	if t.sep == ',' && bytes.IndexByte(t.data, '"') < 0 {
		return
	}
	for rows := t.fork(); ; {
		cells, _ := rows.Next()
		if cells == nil {
			return
		}
		for i, numeric := range t.Numeric {
			text := tidy(cells[i].Text)
			switch mark, doubtful := markOf(text); {
			case !numeric || mark == 0 || doubtful:
			case bytes.IndexByte(text, opposite(mark)) >= 0:
				t.usage[opposite(mark)].thousands = true
				fallthrough
			case !bytes.ContainsAny(text, "eE") && bytes.ContainsAny(text, "123456789"):
				if t.usage[mark].decimal == "" {
					t.usage[mark].decimal = jsonread.Quote(text)
				}
			default:
				t.usage[mark].weak = true
			}
		}
	}
}

// parse keeps from strconv what else it would take: NaN, hexadecimal, 1_000.
func (t *Table) parse(text []byte, mark byte, bits int) (float64, error) {
	if mark == 0 {
		mark = '.'
	}
	t.plain = t.plain[:0]
	isGrouped := false
	for _, c := range text {
		switch {
		case isDigit(c) || c == '-' || c == '+' || c == 'e' || c == 'E':
			t.plain = append(t.plain, c)
		case c == mark:
			t.plain = append(t.plain, '.')
		case !isGrouped:
			if isGrouped = grouped[mark].Match(text); !isGrouped {
				return 0, strconv.ErrSyntax
			}
		}
	}
	return strconv.ParseFloat(string(t.plain), bits)
}

// advice says what to do about text that is no number.
func advice(text []byte) string {
	switch s := strings.ToLower(string(text)); strings.TrimLeft(s, "+-#") {
	case "", "nan", "na", "n/a", "null", "none", "?":
		return "; leave the cell empty if there is no value"
	case "inf", "infinity", "∞":
		return "; a value must be finite"
	default:
		if (s[0] == '(' || s[len(s)-1] == '-') && looksNumeric(bytes.Trim(text, "()")) {
			return "; write a negative number with the minus sign first"
		}
	}
	return ""
}
