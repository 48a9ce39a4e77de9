package conformance

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// audit fails if a step changes what it has no right to. The scheduler checks what it does not
// write. What a tile step does write is looked at after each tile and after the step.
func (k *kit[S, A]) audit(s scheduler.SystemPlan, state S, args A) {
	if s.Kind == scheduler.KindTile || s.Kind == scheduler.KindTask {
		k.auditOnce(s, state, args, false)
	}
	if s.Kind == scheduler.KindTile {
		k.auditOnce(s, state, args, true)
	}
}

func (k *kit[S, A]) auditOnce(s scheduler.SystemPlan, state S, args A, scattered bool) {
	a := auditor{system: s}
	w := plain
	w.small, w.checked = true, true
	r := k.build(w, func(def *scheduler.System) {
		if def.Name == s.Name && s.Kind == scheduler.KindTile {
			afterEachTile(def, func(t scheduler.Tile) { a.inspect(t.Entities()) })
		}
	})
	defer r.scheduler.Close()
	r.seed(state, args)
	a.name = func(e store.Entity) string {
		if i := slices.Index(r.entities, e); i >= 0 {
			return k.model.name(reflect.ValueOf(state), i)
		}
		return e.String()
	}
	if scattered {
		scatter(r.world, r.entities)
	}
	r.drive(r.begin(), []string{s.Name}, func(run func() error) error {
		a.record(r.world)
		if err := run(); err != nil {
			a.failForWrite(r.world, err)
			return err
		}
		a.inspect(nil)
		return a.err
	})
}

// scatter spreads the entities over tables by tags that no system knows of. A
// small case would otherwise be one tile, with no rows outside it.
func scatter(w *store.World, entities []store.Entity) {
	for bit := range 3 {
		tag := store.Register[struct{}](w, fmt.Sprint("conformance.scatter", bit))
		for i, e := range entities {
			if i>>bit&1 == 1 {
				tag.Add(e, struct{}{})
			}
		}
	}
}

// afterEachTile makes a system, whose step is for tiles, call f after each.
func afterEachTile(def *scheduler.System, f func(scheduler.Tile)) {
	create := def.Create
	def.Create = func(s *scheduler.Setup) scheduler.Step {
		// Such a step is the function given to EachTile, under another type.
		var step func(scheduler.Tile)
		reflect.ValueOf(&step).Elem().Set(reflect.ValueOf(create(s)))
		return s.EachTile(func(t scheduler.Tile) {
			step(t)
			f(t)
		})
	}
}

// An auditor watches a world during one step.
type auditor struct {
	system scheduler.SystemPlan
	name   func(store.Entity) string
	cells  []cell
	err    error // the first offence
}

// A cell is a resource, or one component of one entity.
type cell struct {
	entity store.Entity // zero for a resource
	name   string
	value  gotype.Value // in place
	known  []leaf
}

func (a *auditor) record(w *store.World) {
	if a.system.Kind != scheduler.KindTile {
		return
	}
	add := func(e store.Entity, t *store.Type) {
		// Transient pointers lead to services and caches, which change as they please.
		if v := gotype.VariableOf(t.ReadOne(e).At(0)); v.Size > 0 && (!t.Transient() || !v.HasPointers) && slices.Contains(a.system.Writes, t.Name()) {
			var f flattener
			f.value("", v)
			a.cells = append(a.cells, cell{e, t.Name(), v, f.leaves})
		}
	}
	for _, t := range w.Resources() {
		add(0, t)
	}
	for rows := range w.Query(store.IncludeDisabled()).Tables() {
		for _, t := range w.ComponentsOf(rows.Entities()[0]) {
			for _, e := range rows.Entities() {
				add(e, t)
			}
		}
	}
}

// inspect looks for changes after a tile of these entities or, given none,
// after the step.
func (a *auditor) inspect(tile []store.Entity) {
	var f flattener
	for i := 0; i < len(a.cells) && a.err == nil; i++ {
		c := &a.cells[i]
		f.leaves = f.leaves[:0]
		if f.value("", c.value); slices.EqualFunc(f.leaves, c.known, leaf.equal) {
			continue
		}
		// Reductions are stored, and accumulated parts merged, when the last tile is done.
		merged := tile == nil && (c.entity == 0 || slices.Contains(a.system.Accumulates, c.name))
		if !merged && !slices.Contains(tile, c.entity) {
			a.reportStray(c)
		}
		c.known = slices.Clone(f.leaves)
	}
}

// failForWrite fails in the terms of the case if the scheduler has caught a write to a component or resource.
func (a *auditor) failForWrite(w *store.World, err error) {
	must(a.err) // which came first
	write, ok := errors.AsType[*scheduler.WriteError](err)
	if !ok || w.Lookup(write.Name) == nil || w.Lookup(write.Name).Role() == store.RoleManyToMany {
		return
	}
	offence, path := "without declaring it", write.Field
	if slices.Contains(a.system.Reads, write.Name) || slices.Contains(a.system.Lookups, write.Name) {
		offence = "through a read-only view"
	}
	if path != "" && path[0] != '[' {
		path = "." + path
	}
	a.blame(write.Entity, write.Name, fmt.Sprintf("%s: value%s went from %s to %s", offence, path, write.Old, write.New))
	must(a.err)
}

func (a *auditor) reportStray(c *cell) {
	f := flattener{paths: true}
	f.value("", c.value)
	i := 0
	for f.leaves[i].equal(c.known[i]) {
		i++
	}
	a.blame(c.entity, c.name, fmt.Sprintf("outside its tile's rows: value%s went from %v to %v", f.leaves[i].path, c.known[i], f.leaves[i]))
}

func (a *auditor) blame(e store.Entity, name, offence string) {
	what := fmt.Sprintf("resource %q", name)
	if e != 0 {
		what = fmt.Sprintf("component %q of %s", name, a.name(e))
	}
	a.err = fmt.Errorf("system %q wrote %s %s", a.system.Name, what, offence)
}
