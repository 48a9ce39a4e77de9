package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/snapfile"
	"github.com/swath-ecs/swath/internal/wire"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot/internal/history"
	"github.com/swath-ecs/swath/snapshot/internal/image"
	"github.com/swath-ecs/swath/store"
)

// Load replaces the contents of w with the file's. After an error w is as it
// was. It panics inside a loop, a hook, a transaction or a frame.
//
// Types are matched by name, and their fields too: a new field is zero, and one
// that is gone is dropped. Any other change needs [Migrate]. A resource that
// the file lacks gets its initial value, unless it is transient.
//
// What w has not registered, it keeps for the next [Save], unless [DropUnknown]
// is given. Registering such a name later decodes it, but can only panic if
// the types do not match.
//
// Hooks hear of the old entities' destruction and the new ones' creation, on
// the terms of an undo. Undo history and checkpoints are dropped.
func (f *File) Load(w *store.World, options ...Option) error {
	return f.describe(f.load(w, options))
}

// LoadFile is [OpenFile] with the default limits, [File.Load] and [File.Close].
func LoadFile(path string, w *store.World, options ...Option) error {
	f, err := OpenFile(path, Limits{})
	if err != nil {
		return err
	}
	defer f.Close()
	return f.Load(w, options...)
}

// Verify reads the whole file, and checks all that does not depend on a world's
// types. It needs memory for the handles, and for one column of varying values.
func (f *File) Verify() error {
	return f.describe(newLoader(f).read())
}

func (f *File) load(w *store.World, options []Option) error {
	world := (*core.World)(w)
	world.CheckBetweenFrames("Load")
	l := newLoader(f)
	keep := !slices.ContainsFunc(options, func(o Option) bool { return o.dropUnknown })
	// A world without a clock is given one, but only once nothing can fail.
	clock, needsClock := history.Clock, false
	for i := range l.targets {
		t := &l.targets[i]
		registered := world.Lookup(t.name)
		if registered == nil && t.name == clock.Name() {
			registered, needsClock = clock, true
		}
		if registered != nil {
			if err := t.bind(registered, options); err != nil {
				return err
			}
		} else if keep {
			t.keep(&encoding{*t.declaration, slices.Clone(options), f.limits, l.referents, sync.OnceValue(t.shape.Mirror)})
		}
	}
	if err := l.read(); err != nil {
		return err
	}
	var chunks []snapfile.Chunk
	for i := 0; keep && i < len(f.chunks); i++ {
		chunks = append(chunks, snapfile.Chunk(f.chunks[i]))
	}
	if needsClock {
		scheduler.ClockOf(w)
	}
	l.image.Install(world, func() { snapfile.Keep(world, chunks) })
	return nil
}

// A target says what becomes of a saved type.
type target struct {
	*declaration
	entry      *image.Entry // nil if it is dropped
	registered *core.Type   // nil unless the world has it
	converter               // zero if it is dropped or kept as it is
}

func (t *target) bind(registered *core.Type, options []Option) (err error) {
	switch {
	case !registered.Persists():
		return nil
	case roleOf(registered).String() != t.role.String():
		return t.fault(fmt.Errorf("the name is now that of a %v", roleOf(registered)))
	}
	t.registered = registered
	t.entry = &image.Entry{Name: t.name, Layout: registered.Layout(), Traits: registered.Traits()}
	t.converter, err = converterFor(t.declaration, registered.Layout().GoType(), options)
	return err
}

func (t *target) keep(e *encoding) {
	layout := core.LayoutOf[core.Opaque]()
	if size, _ := t.shape.Size(); size == 0 {
		layout = core.LayoutOf[struct{}]()
	}
	t.entry = &image.Entry{Name: t.name, Layout: &layout, Traits: roleTraits[t.role], Encoding: e}
}

// A loader reads a file into an image.
type loader struct {
	*File
	targets   []target // by index in the schema
	image     *image.Image
	budget    wire.Budget
	buffer    []byte
	referents *wire.Referents
}

// newLoader returns a loader that drops every type.
func newLoader(f *File) *loader {
	l := &loader{File: f, targets: make([]target, len(f.schema)), budget: wire.Budget(f.limits.MaxMemory)}
	l.referents = wire.NewReferents(f.size)
	for i := range l.targets {
		l.targets[i].declaration = &f.schema[i]
	}
	return l
}

func (l *loader) read() error {
	err := l.readImage()
	if errors.Is(err, wire.ErrBudget) {
		return fmt.Errorf("the memory that the world needs is %w of %d bytes", ErrLimit, l.limits.MaxMemory)
	}
	return err
}

func (l *loader) readImage() error {
	const slotSize, handleSize = 12, 8
	slots := l.entities + int(l.dead.length/8)
	if err := errors.Join(l.budget.Spend(slots, slotSize), l.budget.Spend(l.entities, handleSize)); err != nil {
		return err
	}
	l.image = image.New(slots, len(l.tables))
	l.image.Seed = l.seed
	for _, group := range l.groups() {
		if err := l.readTable(group); err != nil {
			return err
		}
	}
	if err := l.readHandles(l.dead, l.image.AddDead); err != nil {
		return err
	}
	if err := l.image.SortSlots(); err != nil {
		return damaged(err)
	}
	if err := l.readHandles(l.spent, l.image.AddSpent); err != nil {
		return err
	}
	for i := range l.targets {
		var err error
		t := &l.targets[i]
		switch t.role {
		case resource:
			err = l.readResource(t, l.outside[i])
		case manyToMany, undirected:
			err = l.readLinks(t, l.owners[i], l.outside[i])
		case switchable:
			err = l.readSwitchable(t, l.owners[i], l.outside[i])
		}
		if err != nil {
			return t.fault(err)
		}
		if t.entry != nil {
			l.image.Entries = append(l.image.Entries, t.entry)
		}
	}
	return nil
}

// groups returns the file's tables in walking order, those together that differ
// only in components that are dropped, or switchable by now.
func (l *loader) groups() (groups [][]*fileTable) {
	byKey := make(map[string][]*fileTable)
	for i := range l.tables {
		key := tableKey(slices.DeleteFunc(slices.Clone(l.tables[i].types), l.leavesTables))
		byKey[key] = append(byKey[key], &l.tables[i])
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		groups = append(groups, byKey[key])
	}
	return groups
}

func (l *loader) leavesTables(typ int) bool {
	entry := l.targets[typ].entry
	return entry == nil || entry.Traits&core.Switchable != 0
}

func (l *loader) readTable(group []*fileTable) error {
	rows := 0
	for _, part := range group {
		rows += part.rows
	}
	var entries []*image.Entry
	for _, i := range group[0].types {
		if entry := l.targets[i].entry; !l.leavesTables(i) {
			if err := l.budget.Spend(rows, entry.Layout.Size()); err != nil {
				return err
			}
			entries = append(entries, entry)
		}
	}
	entities, columns := l.image.AddTable(entries, rows)
	if rows < minParallelRows {
		return cmp.Or(l.readRows(group, entities), l.readColumns(group, entities, columns))
	}
	// Placing rows waits on memory and reading columns on the system, so they
	// overlap well. They have nothing in common but the buffer.
	var placing sync.WaitGroup
	var rowsErr error
	twin := loader{File: l.File, image: l.image}
	defer placing.Wait() // in case a migration panics
	placing.Go(func() { rowsErr = twin.readRows(group, entities) })
	err := l.readColumns(group, entities, columns)
	placing.Wait()
	return cmp.Or(rowsErr, err)
}

const minParallelRows = 1 << 16

func (l *loader) readRows(group []*fileTable, entities []core.Entity) error {
	first := 0
	for _, part := range group {
		if err := l.readPart(part, entities, first); err != nil {
			return err
		}
		first += part.rows
	}
	return nil
}

func (l *loader) readColumns(group []*fileTable, entities []core.Entity, columns []core.Array) error {
	first := 0
	for _, part := range group {
		rest := columns
		for column, i := range part.types {
			var values core.Array
			if !l.leavesTables(i) {
				values, rest = rest[0].Slice(first, first+part.rows), rest[1:]
			} else if err := l.addLoose(&l.targets[i], entities[first:][:part.rows], &values); err != nil {
				return err
			}
			if err := l.readValues(&l.targets[i], part.columns[column], values, part.rows); err != nil {
				return l.targets[i].fault(err)
			}
		}
		first += part.rows
	}
	return nil
}
