package index

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// entries is the storage that a follower keeps right.
type entries[K comparable] interface {
	Add(K, store.Entity) bool
	Remove(K, store.Entity) bool
	Other(K, store.Entity) store.Entity
	Bytes() (used, reserved int64)
}

// A follower keeps entries in step with a component. Assignments and
// structural changes reach it at once, through watchers. Writes in place happen
// after the store has handed out a view, so the next read looks for them.
type follower[K comparable] struct {
	typ        *core.Type
	sources    []*core.Type // typ and those that decide the filter
	filter     core.Filter
	appendKeys func([]K, store.Entity) []K
	entries    entries[K]
	stops      []func()

	// By slot, what is filed and under which keys: in lists if an entity
	// may have several, else in keys.
	filed   []store.Entity
	keys    []K
	lists   [][]K
	several bool
	scratch []K

	mu     sync.Mutex    // lets concurrent readers catch up once
	mark   atomic.Uint64 // blocks stamped up to this tick have been read
	behind atomic.Bool   // opened is not empty, or the index is closed
	opened []store.Entity
	closed bool
}

// maxOpened is the number of single rows past which stamps are read instead.
const maxOpened = 1024

func (f *follower[K]) start(c store.AnyComponent, into entries[K], appendKeys func([]K, store.Entity) []K, options []Option) {
	f.typ, f.entries, f.appendKeys = (*core.Type)(c.Type()), into, appendKeys
	if f.typ == nil {
		panic("index: zero handle; get one from store.Register")
	}
	w := f.typ.World()
	w.CheckWritable("making an index")
	f.filter.Add(w, core.NewTerm(core.With, f.typ))
	for _, o := range options {
		for _, term := range o.terms {
			f.filter.Add(w, core.Term(term))
		}
	}
	f.rescan()
	for _, t := range f.filter.Deciders() {
		if slices.Contains(f.sources, t) {
			continue
		}
		watcher := &core.Watcher{Touched: f.update}
		if t == f.typ {
			watcher.Opened, watcher.Bytes = f.noteOpened, f.bytes
		}
		f.sources, f.stops = append(f.sources, t), append(f.stops, t.Watch(watcher))
	}
	if slices.ContainsFunc(options, func(o Option) bool { return o.unique }) {
		f.stops = append(f.stops, w.AddValidator(f.validate))
	}
}

func (f *follower[K]) bytes() (used, reserved int64) {
	used, reserved = f.entries.Bytes()
	key := int64(reflect.TypeFor[K]().Size())
	own := int64(cap(f.filed))*8 + int64(cap(f.keys))*key + int64(cap(f.lists))*(24+key)
	return used + own, reserved + own
}

func (f *follower[K]) sourceTypes() []*store.Type {
	types := make([]*store.Type, len(f.sources))
	for i, t := range f.sources {
		types[i] = (*store.Type)(t)
	}
	return types
}

func (f *follower[K]) close() {
	for _, stop := range f.stops {
		stop()
	}
	f.stops, f.filed, f.keys, f.lists, f.scratch, f.opened = nil, nil, nil, nil, nil, nil
	f.closed = true
	f.behind.Store(true)
}

// filedUnder returns the keys that e is filed under.
func (f *follower[K]) filedUnder(e store.Entity) []K {
	switch i := int(e.Index()); {
	case e == 0 || i >= len(f.filed) || f.filed[i] != e:
		return nil
	case f.several:
		return f.lists[i]
	default:
		return f.keys[i : i+1]
	}
}

// currentKeys returns the keys that e should be filed under, until the next call.
func (f *follower[K]) currentKeys(e store.Entity) []K {
	if !f.filter.Matches(f.typ.World(), e) {
		return nil
	}
	f.scratch = f.appendKeys(f.scratch[:0], e)
	keys := f.scratch[:0]
	for _, key := range f.scratch {
		var zero K
		switch same := key; key {
		case zero: // or -0, which must not show which of the two came first
			keys = append(keys, zero)
		case same: // but not NaN
			keys = append(keys, key)
		}
	}
	return keys
}

func (f *follower[K]) update(e store.Entity) {
	old, keys := f.filedUnder(e), f.currentKeys(e)
	if slices.Equal(old, keys) {
		return
	}
	for _, key := range old {
		f.entries.Remove(key, e)
	}
	clear(old)
	for _, key := range keys {
		f.entries.Add(key, e)
	}
	i := int(e.Index())
	f.filed = reaching(f.filed, i)
	switch f.filed[i] = e; {
	case len(keys) == 0:
		f.filed[i] = 0
	case f.several:
		f.lists = reaching(f.lists, i)
		f.lists[i] = append(f.lists[i][:0], keys...)
	default:
		f.keys = reaching(f.keys, i)
		f.keys[i] = keys[0]
	}
}

// reaching returns s, lengthened if need be to have an element i.
func reaching[T any](s []T, i int) []T {
	if i < len(s) {
		return s
	}
	return slices.Grow(s, i+1-len(s))[:i+1]
}

func (f *follower[K]) noteOpened(e store.Entity) {
	if len(f.opened) < maxOpened {
		f.opened = append(f.opened, e)
		f.behind.Store(true)
	}
}

func (f *follower[K]) swept() bool { return f.typ.SweptSince(core.Tick(f.mark.Load())) }

func (f *follower[K]) refresh() {
	if f.behind.Load() || f.swept() {
		f.catchUp()
	}
}

func (f *follower[K]) catchUp() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		panic(fmt.Sprintf("index: an index of %q is used after Close", f.typ.Name()))
	}
	if f.swept() || len(f.opened) == maxOpened {
		f.rescan()
	} else {
		for _, e := range f.opened {
			f.update(e)
		}
		// This makes a loop in progress stamp its views again when it ends.
		f.typ.World().Mark()
	}
	f.opened = f.opened[:0]
	f.behind.Store(false)
}

// rescan reads the blocks that were stamped after the mark.
func (f *follower[K]) rescan() {
	since := core.Tick(f.mark.Load())
	for _, table := range f.typ.Tables() {
		if !f.filter.MatchesTable(table) {
			continue
		}
		entities := table.Entities()
		for lo := 0; lo < len(entities); lo += core.BlockRows {
			if f.typ.ChangedSince(table, lo/core.BlockRows, since) {
				for _, e := range entities[lo:min(lo+core.BlockRows, len(entities))] {
					f.update(e)
				}
			}
		}
	}
	f.mark.Store(uint64(f.typ.World().Mark()))
}
