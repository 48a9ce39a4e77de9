package store

import (
	"fmt"
	"strings"

	"github.com/swath-ecs/swath/internal/compare"
)

// TableInfo describes the entities that have one set of components.
type TableInfo struct {
	Components    []*Type // in name order, without the switchable and the transient
	Len, Disabled int     // Len includes the disabled

	// The bytes of its handles and columns, without what components point to.
	UsedBytes, ReservedBytes int64
}

// TableInfos describes the tables that have entities, in the order of [Query.Tables].
func (w *World) TableInfos() []TableInfo {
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
			part += ": " + compare.Show(t.ReadOne(e).at(0))
		}
		parts = append(parts, part)
	}
	if !w.Enabled(e) {
		return fmt.Sprintf("%v (disabled) {%s}", e, strings.Join(parts, ", "))
	}
	return fmt.Sprintf("%v {%s}", e, strings.Join(parts, ", "))
}
