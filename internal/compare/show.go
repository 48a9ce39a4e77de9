package compare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/swath-ecs/swath/internal/gotype"
)

// maxPrinted is the number of parts that are printed of one value. That also ends a cycle.
const maxPrinted = 200

// Show prints v much as %+v does, but follows pointers and quotes text.
func Show(v gotype.Value) string { return (&printer{left: maxPrinted}).show(v) }

// showRaw is Show without the help of String methods.
func showRaw(v gotype.Value) string { return (&printer{left: maxPrinted, raw: true}).show(v) }

type printer struct {
	left int // parts
	raw  bool
}

func (p *printer) show(v gotype.Value) string {
	p.left--
	if p.left < 0 {
		return "..."
	}
	if isNil(v) {
		return "nil"
	}
	var parts []string
	switch named, ok := v.Reflect().Interface().(fmt.Stringer); {
	case ok && v.Kind != gotype.Interface && !p.raw:
		quoted := strconv.Quote(fmt.Sprint(named))
		return quoted[1 : len(quoted)-1]
	case v.Kind == gotype.String:
		return strconv.Quote(v.Text())
	case p.raw && v.Kind <= gotype.Entity:
		return rawNumber(v)
	case p.raw && v.IsLive():
		return v.Go.String()
	case v.Kind == gotype.Pointer:
		return "&" + p.show(v.Inner())
	case v.Kind == gotype.Interface:
		return p.show(v.Inner())
	case v.Kind == gotype.Opaque:
		return v.Go.String()
	case v.Kind == gotype.Map:
		for key, value := range v.Entries {
			if parts = append(parts, p.show(key)+":"+p.show(value)); p.left < 0 {
				break
			}
		}
		slices.Sort(parts)
		return "map[" + strings.Join(parts, " ") + "]"
	case v.Kind == gotype.Struct:
		for i := 0; i < v.Parts() && p.left >= 0; i++ {
			parts = append(parts, v.Fields[i].Name+":"+p.show(v.Part(i)))
		}
		return "{" + strings.Join(parts, " ") + "}"
	case v.Kind == gotype.Array, v.Kind == gotype.Slice:
		for i := 0; i < v.Parts() && p.left >= 0; i++ {
			parts = append(parts, p.show(v.Part(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	}
	return fmt.Sprint(v.Reflect())
}

func rawNumber(v gotype.Value) string {
	switch v.Kind {
	case gotype.Float:
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	case gotype.Int:
		return strconv.FormatInt(v.Int(), 10)
	}
	return strconv.FormatUint(v.Bits(), 10)
}
