package store

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/swath-ecs/swath/internal/gotype"
)

// TableInfo describes the entities that have one set of components.
type TableInfo struct {
	Components    []*Type // in name order, without the switchable and the transient
	Len, Disabled int     // Len includes the disabled

	// The bytes of its handles and columns, without what components point to.
	UsedBytes, ReservedBytes int64
}

// Tables describes the tables that have entities, in the order of [Query.Tables].
func (w *World) Tables() []TableInfo {
	var infos []TableInfo
	for _, table := range w.core().Tables() {
		s := table.Stats()
		infos = append(infos, TableInfo{publicTypes(table.Types()), s.Entities, s.Disabled, s.UsedBytes, s.ReservedBytes})
	}
	return infos
}

// Describe returns e with its values on one line, for people to read, as in
// "7v2 {demo.frozen, demo.position: {X:1 Y:2}}". A long value is cut short with "...".
func (w *World) Describe(e Entity) string {
	if !w.Alive(e) {
		return fmt.Sprintf("%v (dead)", e)
	}
	var parts []string
	for _, t := range w.ComponentsOf(e) {
		part := t.Name()
		if t.GoType().Size() > 0 && t.Role() != RoleUnregistered {
			left := maxPrinted
			part += ": " + show(t.ReadOne(e).at(0), &left)
		}
		parts = append(parts, part)
	}
	if !w.Enabled(e) {
		return fmt.Sprintf("%v (disabled) {%s}", e, strings.Join(parts, ", "))
	}
	return fmt.Sprintf("%v {%s}", e, strings.Join(parts, ", "))
}

// maxPrinted is the number of parts that Describe prints of one value. That also ends a cycle.
const maxPrinted = 200

// show prints v much as %+v does, but follows pointers and quotes text.
func show(v gotype.Value, left *int) string {
	if *left--; *left < 0 {
		return "..."
	}
	if v.Kind >= gotype.Slice && v.Target() == nil {
		return "nil"
	}
	var parts []string
	switch named, ok := v.Reflect().Interface().(fmt.Stringer); {
	case ok && v.Kind != gotype.Interface:
		quoted := strconv.Quote(fmt.Sprint(named))
		return quoted[1 : len(quoted)-1]
	case v.Kind == gotype.String:
		return strconv.Quote(v.Text())
	case v.Kind == gotype.Pointer:
		return "&" + show(v.Inner(), left)
	case v.Kind == gotype.Interface:
		return show(v.Inner(), left)
	case v.Kind == gotype.Opaque:
		return v.Go.String()
	case v.Kind == gotype.Map:
		for key, value := range v.Entries {
			if parts = append(parts, show(key, left)+":"+show(value, left)); *left < 0 {
				break
			}
		}
		slices.Sort(parts)
		return "map[" + strings.Join(parts, " ") + "]"
	case v.Kind == gotype.Struct:
		for i := 0; i < v.Parts() && *left >= 0; i++ {
			parts = append(parts, v.Fields[i].Name+":"+show(v.Part(i), left))
		}
		return "{" + strings.Join(parts, " ") + "}"
	case v.Kind == gotype.Array, v.Kind == gotype.Slice:
		for i := 0; i < v.Parts() && *left >= 0; i++ {
			parts = append(parts, show(v.Part(i), left))
		}
		return "[" + strings.Join(parts, " ") + "]"
	}
	return fmt.Sprint(v.Reflect())
}
