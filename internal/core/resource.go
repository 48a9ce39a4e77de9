package core

import "github.com/swath-ecs/swath/internal/gotype"

// RegisterResource returns the resource of that name, creating it with the
// initial value if need be.
func RegisterResource[T any](w *World, name string, initial T, traits Traits) *Type {
	return w.Register(name, LayoutOf[T](), traits|Resource).startAs(ArrayOf([]T{initial}))
}

// RegisterLike registers the counterpart of another world's type.
func (w *World) RegisterLike(other *Type) *Type {
	t := w.Register(other.name, other.layout, other.traits&^Saved)
	if t.traits |= other.traits & Saved; t.Is(Resource) {
		initial := other.layout.clone(other.initial, 1)
		new(gotype.Copier).Detach(t.layout.described.At(initial))
		t.startAs(Array{initial, other.layout.size, 1})
	}
	return t
}

// startAs gives a resource that has just been registered its initial value.
func (t *Type) startAs(initial Array) *Type {
	if t.value == nil {
		t.value, t.initial = t.layout.New(), t.layout.clone(initial.base, 1)
		if !t.Is(Transient) {
			t.start.Keep(t.layout.described.At(t.initial))
			t.start.Seal()
		}
		t.ResetResource()
		t.world.noteType(t, true)
	}
	return t
}

// ResetResource gives a resource the value that it had when it was registered.
func (t *Type) ResetResource() {
	t.start.Restore()
	t.layout.Copy(t.value, t.initial)
	if t.reload != nil {
		t.reload()
	}
	t.NoteView()
}

// SetResource assigns to a resource.
func (w *World) SetResource(v Value) {
	t, value := Open(&v)
	t.OpenResource("Set")
	t.layout.Copy(t.value, value)
}

// OpenResource prepares a resource for writing in place.
func (t *Type) OpenResource(op string) {
	w := t.LiveWorld()
	w.CheckWritable(op)
	if w.records(t) {
		w.journal.changes = append(w.journal.changes, Change{op: opResource, typ: t, old: t.layout.clone(t.value, 1)})
	}
	t.NoteView()
}
