package jsonread

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/swath-ecs/swath/internal/textfile"
)

// A Fault is an error with its place in the document.
type Fault struct {
	Line, Column int    // from 1, in characters
	Path         string // as in entities[2].position
	Err          error
}

// explain gives a failure its place. Positions and paths are worked out only
// here, by reading the document again, so that reading a good one tracks
// neither. Bad syntax anywhere takes precedence, being the likely cause.
func (d *Document) explain(f *failure) *Fault {
	l := locator{text: d.at(0), target: f.offset}
	if syntax := try(l.document); syntax != nil {
		f, l.found = syntax, l.path()
	}
	fault := faultAfter(d.data[:f.offset], f.err)
	fault.Path = l.found
	return fault
}

// faultAfter returns a fault at the end of the text.
func faultAfter(before []byte, err error) *Fault {
	line, column := textfile.End(before)
	return &Fault{Line: line, Column: column, Err: err}
}

// A locator checks a document's syntax and finds the path to an offset.
type locator struct {
	*text
	target int
	found  string
	steps  []pathStep
}

// A pathStep is the index of an element, or the offset of a member's key.
type pathStep struct {
	n     int
	isKey bool
}

func (l *locator) document() {
	l.value()
	l.end()
}

func (l *locator) value() {
	if l.Offset() == l.target {
		l.found = l.path()
	}
	switch l.Peek() {
	case Object:
		for i := 0; l.Member(i); i++ {
			at := l.Offset()
			if at == l.target {
				l.found = l.path()
			}
			l.Key()
			l.descend(pathStep{at, true})
		}
	case List:
		for i := 0; l.Element(i); i++ {
			l.descend(pathStep{i, false})
		}
	default:
		l.skipScalar()
	}
}

func (l *locator) descend(s pathStep) {
	l.steps = append(l.steps, s)
	l.value()
	l.steps = l.steps[:len(l.steps)-1]
}

// maxSteps keeps the path of a deeply nested fault readable.
const maxSteps = 12

func (l *locator) path() string {
	var b strings.Builder
	for i, s := range l.steps {
		if i == maxSteps {
			return b.String() + "..."
		}
		if !s.isKey {
			b.WriteString("[" + strconv.Itoa(s.n) + "]")
			continue
		}
		if i > 0 {
			b.WriteByte('.')
		}
		key := string((&text{data: l.data, pos: s.n}).quoted())
		if key == "" || len(key) > maxQuoted || strings.ContainsFunc(key, needsQuotes) {
			key = Quote(key)
		}
		b.WriteString(key)
	}
	return b.String()
}

func needsQuotes(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
