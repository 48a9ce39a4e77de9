package command

import "github.com/swath-ecs/swath/internal/core"

// A Tree is a relation that acts on whole subtrees. It is logged among the linkers.
type Tree interface {
	Linker
	CloneTree(root core.Entity) core.Entity
	EnableTree(root core.Entity) bool
	DisableTree(root core.Entity) bool
}

// CloneTree queues the cloning of a subtree and returns a provisional handle of the new root.
func (b *Buffer) CloneTree(tree Tree, root core.Entity) core.Entity {
	b.pushTree(opCloneTree, tree, root)
	return b.newHandle()
}

// EnableTree queues the enabling of a subtree.
func (b *Buffer) EnableTree(tree Tree, root core.Entity) { b.pushTree(opEnableTree, tree, root) }

// DisableTree queues the disabling of a subtree.
func (b *Buffer) DisableTree(tree Tree, root core.Entity) { b.pushTree(opDisableTree, tree, root) }

func (b *Buffer) pushTree(op op, tree Tree, root core.Entity) {
	b.push(op, 0, root)
	b.queue.linkers.Log(b.index).Extend(1)[0] = tree
}
