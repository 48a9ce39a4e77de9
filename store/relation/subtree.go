package relation

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// CloneTree clones root and its [OneToMany.Descendants], as [store.World.Clone] does, and
// returns the clone of root, or zero if root is dead. The clones are enabled, so a disabled
// tree serves as a prefab.
//
// Where a value names a member of the tree, its copy names that member's clone. That covers
// the links of every OneToMany, and Entity fields and arrays, but not what lies behind slices,
// maps or pointers. Other handles stay as they are, so the new root has the target of the old.
// Hooks run once all the clones are whole.
func (r *OneToMany) CloneTree(root store.Entity) store.Entity {
	if !r.world.Alive(root) {
		return 0
	}
	return r.cloner.Clone(r.world, "CloneTree", func(originals *core.Roster) {
		r.walkTree(root, func(e store.Entity) { originals.Add(e) })
	})
}

// DisableTree disables root and its [OneToMany.Descendants], and reports whether root is alive.
// It panics inside a query loop or a hook.
func (r *OneToMany) DisableTree(root store.Entity) bool {
	return r.setTreeEnabled("DisableTree", root, false)
}

// EnableTree is the inverse of [OneToMany.DisableTree]. It also enables a member that was disabled on its own.
func (r *OneToMany) EnableTree(root store.Entity) bool {
	return r.setTreeEnabled("EnableTree", root, true)
}

func (r *OneToMany) setTreeEnabled(op string, root store.Entity, enabled bool) bool {
	if !r.world.Alive(root) {
		return false
	}
	r.world.CheckIdle(op)
	// Deferred work could change the tree, so it waits.
	r.world.Hold(func() {
		r.walkTree(root, func(e store.Entity) { r.world.SetEnabled(e, enabled) })
	})
	return true
}

// walkTree visits the living root and then its descendants.
func (r *OneToMany) walkTree(root store.Entity, visit func(store.Entity)) {
	visit(root)
	r.descend(root, func(source, _ store.Entity) bool {
		visit(source)
		return true
	})
}
