package index

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// A DuplicateError reports two entities that share a key.
type DuplicateError struct {
	Component string
	Key       string // as printed by package fmt
	Entities  [2]store.Entity
}

func (e *DuplicateError) Error() string {
	return fmt.Sprintf("index: entities %v and %v share the key %s of %q", e.Entities[0], e.Entities[1], e.Key, e.Component)
}

// validate looks only at the changed entities, so that a duplicate made by a
// direct write does not fail every transaction after it.
func (f *follower[K]) validate(changes []core.Change) error {
	for i := range changes {
		if e, t := changes[i].Subject(); e != 0 && (t == nil || slices.Contains(f.sources, t)) {
			f.refresh()
			if err := f.checkEntity(e); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *follower[K]) check() error {
	f.refresh()
	for _, e := range f.filed {
		if err := f.checkEntity(e); err != nil {
			return err
		}
	}
	return nil
}

func (f *follower[K]) checkEntity(e store.Entity) error {
	for _, key := range f.filedUnder(e) {
		if other := f.entries.Other(key, e); other != 0 {
			return &DuplicateError{f.typ.Name(), fmt.Sprint(key), [2]store.Entity{other, e}}
		}
	}
	return nil
}
