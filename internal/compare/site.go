package compare

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/swath-ecs/swath/internal/gotype"
)

// Absent is printed for a value that is not there.
const Absent = "absent"

// A Site is a place at which two values differ. It is valid during the call that it is passed to.
type Site struct {
	a, b gotype.Value
	path []step
}

// A step leads to a field, to a map's entry, or else to an element.
type step struct {
	field string
	key   gotype.Value
	index int
}

// maxSteps of a path are printed. A linked list may make it any length.
const maxSteps = 24

// Path returns the way to the site as in Go, such as `Pos.X` or `Bag["ore"][2]`. It is empty for the whole value.
func (s Site) Path() string {
	var path strings.Builder
	for i, st := range s.path {
		switch {
		case i == maxSteps/2 && len(s.path) > maxSteps:
			fmt.Fprintf(&path, ".(%d more)", len(s.path)-maxSteps)
		case i > maxSteps/2 && i < len(s.path)-maxSteps/2:
		case st.field != "":
			path.WriteString("." + st.field)
		case st.key.Type != nil:
			path.WriteString("[" + Brief(st.key) + "]")
		default:
			fmt.Fprintf(&path, "[%d]", st.index)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

// Texts prints the two values, in a way that tells them apart.
func (s Site) Texts() (a, b string) {
	if s.a.Type == nil || s.b.Type == nil {
		return Brief(s.a), Brief(s.b)
	}
	x, y := held(s.a), held(s.b)
	a, b = Brief(x), Brief(y)
	switch {
	case x.Kind == gotype.Slice && y.Kind == gotype.Slice && x.Parts() != y.Parts():
		return fmt.Sprintf("%s (length %d)", a, x.Parts()), fmt.Sprintf("%s (length %d)", b, y.Parts())
	case a != b:
		return a, b
	case x.Kind == gotype.String && y.Kind == gotype.String && x.Text() != y.Text():
		return fromDifference(x.Text(), y.Text())
	case x.Go != y.Go:
		return a + " (" + Cut(x.Go.String()) + ")", b + " (" + Cut(y.Go.String()) + ")"
	}
	// A String method has hidden the difference.
	return Cut(showRaw(x)), Cut(showRaw(y))
}

// fromDifference quotes two long strings from shortly before they part.
func fromDifference(a, b string) (string, string) {
	const context = 20
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	from := max(same-context, 0)
	for from < same && !utf8.RuneStart(a[from]) {
		from++
	}
	return Cut("..." + strconv.Quote(a[from:])), Cut("..." + strconv.Quote(b[from:]))
}

// Brief is [Show] for a value that may be absent, cut to a line.
func Brief(v gotype.Value) string {
	if v.Type == nil {
		return Absent
	}
	return Cut(Show(v))
}

// Cut shortens a text to a line.
func Cut(text string) string {
	const maxBytes = 160
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "..."
}
