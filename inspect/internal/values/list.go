// Package values lists the parts of any Go value as text, and sets them from text.
package values

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/store"
)

// The bounds of one listing. What lies beyond them is listed as a row that opens.
const (
	pageElements  = 100 // of the array or slice that was asked for
	innerElements = 16  // of one within it
	maxRows       = 400
	maxDepth      = 12
	maxEntries    = 200 // of a map
	maxText       = 1024
)

// A Row is one part of a value.
type Row struct {
	Path     string `json:"path"`
	Type     string `json:"type"`
	Text     string `json:"text"`
	Label    string `json:"label,omitempty"` // what a number's String method says
	Entity   bool   `json:"entity,omitempty"`
	Editable bool   `json:"editable,omitempty"`
	Opens    bool   `json:"opens,omitempty"` // it has parts, which a listing of its path shows
}

// A Listing is the rows of a part of a value.
type Listing struct {
	Rows []Row `json:"rows"`
	Next int   `json:"next,omitempty"` // the field or element at which the next page begins
}

// List returns the rows of the part of whole that is at a path, from one of its fields or elements on.
func List(whole reflect.Value, path string, from int) (Listing, error) {
	v, err := find(gotype.VariableOf(whole), path)
	if err != nil {
		return Listing{}, err
	}
	l := lister{Listing: Listing{Rows: []Row{}}}
	if v = dereference(v); !hasParts(v) {
		l.add(v, path, 0)
		return l.Listing, nil
	}
	for i := from; i < v.Parts(); i++ {
		if i-from == pageElements || len(l.Rows) >= maxRows {
			l.Next = i
			break
		}
		l.addPart(v, i, path, 0)
	}
	return l.Listing, nil
}

type lister struct {
	Listing
	copied bool // the value came out of a map or an interface, so no path leads to it
}

func (l *lister) addPart(v gotype.Value, i int, path string, depth int) {
	switch {
	case v.Kind != gotype.Struct:
		l.add(v.Part(i), fmt.Sprintf("%s[%d]", path, i), depth+1)
	case v.Fields[i].Name != "_" && v.Fields[i].Size > 0:
		l.add(v.Part(i), strings.TrimPrefix(path+"."+v.Fields[i].Name, "."), depth+1)
	}
}

func (l *lister) add(v gotype.Value, path string, depth int) {
	v = dereference(v)
	row := Row{Path: path, Type: TypeName(v.Go)}
	room := depth < maxDepth && len(l.Rows) < maxRows
	switch {
	case v.Kind <= gotype.String:
		whole := true
		row.Text, row.Label, row.Entity = text(v), label(v), v.Kind == gotype.Entity
		if v.Kind == gotype.String {
			row.Text = Cut(row.Text)
			whole = row.Text == v.Text() && utf8.ValidString(row.Text)
		}
		row.Editable = !l.copied && whole
	case v.Kind >= gotype.Slice && v.Target() == nil:
		row.Text = "nil"
	case hasParts(v) && room && v.Parts() > 0 && (v.Kind == gotype.Struct || v.Parts() <= innerElements):
		for i := range v.Parts() {
			l.addPart(v, i, path, depth)
		}
		return
	case hasParts(v):
		row.Text, row.Opens = fmt.Sprintf("%d parts", v.Parts()), v.Parts() > 0 && !l.copied
	case v.Kind == gotype.Interface && room:
		l.addCopy(v.Inner(), path, depth)
		return
	case v.Kind == gotype.Map && room && 0 < v.Parts() && v.Parts() <= maxEntries:
		l.addEntries(v, path, depth)
		return
	case v.Kind == gotype.Map:
		row.Text = fmt.Sprintf("%d entries", v.Parts())
	case speaksForItself(v):
		row.Text = Cut(fmt.Sprint(v.Reflect().Addr().Interface()))
	default:
		row.Text = row.Type
	}
	l.Rows = append(l.Rows, row)
}

func (l *lister) addCopy(v gotype.Value, path string, depth int) {
	outer := l.copied
	l.copied = true
	l.add(v, path, depth+1)
	l.copied = outer
}

func (l *lister) addEntries(v gotype.Value, path string, depth int) {
	type entry struct {
		key   string
		value gotype.Value
	}
	var entries []entry
	for key, value := range v.Entries {
		entries = append(entries, entry{Cut(fmt.Sprint(key.Reflect())), value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	for _, e := range entries {
		l.addCopy(e.value, path+"["+e.key+"]", depth)
	}
}

// TypeName spells a type as a program does. A handle is declared in an internal package.
func TypeName(t reflect.Type) string { return entityName.ReplaceAllString(t.String(), "store.Entity") }

var entityName = regexp.MustCompile(`\bcore\.Entity\b`)

// dereference follows pointers to data, but not handles, nor round a cycle of pointers.
func dereference(v gotype.Value) gotype.Value {
	for i := 0; i < maxDepth && v.Kind == gotype.Pointer && v.Target() != nil && !v.IsHandle(); i++ {
		v = v.Inner()
	}
	return v
}

// hasParts reports whether paths lead into v. The insides of a time or a mutex are nobody's to change.
func hasParts(v gotype.Value) bool {
	if v.Kind == gotype.Struct {
		return !speaksForItself(v) && !gotype.Of(reflect.PointerTo(v.Go)).IsHandle() && v.Go.PkgPath() != "sync"
	}
	return v.Kind == gotype.Array || v.Kind == gotype.Slice
}

// speaksForItself reports whether v is a struct such as a time or a big number, which hides its fields and prints itself.
func speaksForItself(v gotype.Value) bool {
	if v.Kind != gotype.Struct || !v.HasPointers || !reflect.PointerTo(v.Go).Implements(reflect.TypeFor[fmt.Stringer]()) {
		return false
	}
	for f := range v.Go.Fields() {
		if f.IsExported() {
			return false
		}
	}
	return true
}

// text returns a number or a string in the form that Set reads.
func text(v gotype.Value) string {
	switch v.Kind {
	case gotype.Bool:
		return strconv.FormatBool(v.Bits() != 0)
	case gotype.Int:
		return strconv.FormatInt(v.Int(), 10)
	case gotype.Uint:
		return strconv.FormatUint(v.Bits(), 10)
	case gotype.Float:
		return strconv.FormatFloat(v.Float(), 'g', -1, 8*int(v.Size))
	case gotype.Entity:
		return store.Entity(v.Bits()).String()
	}
	return v.Text()
}

func label(v gotype.Value) string {
	if named, ok := v.Reflect().Interface().(fmt.Stringer); ok && v.Kind < gotype.Entity {
		return Cut(fmt.Sprint(named)) // which outlives a panic in the method
	}
	return ""
}

// Cut shortens a text that is too long to show.
func Cut(s string) string {
	if len(s) <= maxText {
		return s
	}
	return strings.ToValidUTF8(s[:maxText], "") + "…"
}
