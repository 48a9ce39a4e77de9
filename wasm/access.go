package wasm

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/wasm/internal/codec"
)

// TypeID returns the number by which a mod names a component or resource: the
// 64-bit FNV-1a hash of its name.
func TypeID(name string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(name))
	return h.Sum64()
}

func checkIDs(names []string) error {
	seen := map[uint64]string{TypeID(timeName): timeName}
	for _, name := range names {
		id := TypeID(name)
		if other, ok := seen[id]; ok && other != name {
			return fmt.Errorf("%q and %q have the same type id, %#016x; rename one", other, name, id)
		}
		seen[id] = name
	}
	return nil
}

// checkIDs refuses names whose ids would mean two things on this host, once the
// mod that they may replace has gone.
func (h *Host) checkIDs(names []string, replaced *installed) error {
	var known []string
	for _, name := range slices.Sorted(maps.Keys(h.exposed)) {
		if h.exposureOf(name).typ != nil {
			known = append(known, name)
		}
	}
	for _, other := range h.installed {
		if other != replaced {
			known = append(known, other.mod.typeNames()...)
		}
	}
	return checkIDs(append(known, names...))
}

// A Grant is what a host lets mods do with a type.
type Grant string

// The grants.
const (
	Unexposed Grant = "unexposed" // the world has it, but reads give none and writes are skipped
	ReadOnly  Grant = "read-only" // writes are skipped
	Writable  Grant = "writable"  // it can also be inserted and removed
	Novel     Grant = "novel"     // the world has no such type, so it is a component in the bag
)

type exposure struct {
	grant Grant
	typ   *store.Type
	plan  *codec.Plan
}

func (h *Host) exposureOf(name string) exposure {
	switch t := h.world().Lookup(name); {
	case name == timeName:
		return exposure{grant: ReadOnly}
	case t == nil:
		return exposure{grant: Novel}
	case t != h.exposed[name].typ: // the one that was exposed may have gone with its plugin
		return exposure{grant: Unexposed}
	}
	return h.exposed[name]
}

// Expose lets mods read, write, insert and remove the components and resources
// that they declare among these. It holds for mods that are installed or
// reloaded from now on. A mod may write any value of the type, NaN included, and
// like any write outside a transaction, one that breaks a unique index.
//
// It fails, and exposes none, if postcard has no form for a type, if two names
// have the same [TypeID], or if one is a relation.
func (h *Host) Expose(types ...store.AnyComponent) error { return h.expose(Writable, types) }

// ExposeReadOnly is [Host.Expose] for reading alone. It takes one-to-many
// relations too, whose value is the target.
func (h *Host) ExposeReadOnly(types ...store.AnyComponent) error { return h.expose(ReadOnly, types) }

func (h *Host) expose(grant Grant, types []store.AnyComponent) error {
	added := make(map[string]exposure)
	for _, c := range types {
		t := c.Type()
		if t == nil || h.world().Lookup(t.Name()) != t {
			panic("wasm: Expose of a handle that is zero, or belongs to another world")
		}
		switch {
		case t.Name() == bagName || t.Name() == timeName:
			return fmt.Errorf("wasm: cannot expose %q, which the host keeps for itself", t.Name())
		case t.Role() == store.RoleManyToMany, t.Role() == store.RoleOneToMany && grant == Writable:
			return fmt.Errorf("wasm: cannot expose %q as %s: it is a %s", t.Name(), grant, t.Role())
		case grant == Writable && core.IsReader(c):
			return fmt.Errorf("wasm: cannot expose %q as %s through its read-only Reader; use its Component", t.Name(), grant)
		}
		plan, err := codec.For(t.GoType())
		if err != nil {
			return fmt.Errorf("wasm: cannot expose %q: %w", t.Name(), err)
		}
		added[t.Name()] = exposure{grant, t, plan}
	}
	if err := h.checkIDs(slices.Sorted(maps.Keys(added)), nil); err != nil {
		return fmt.Errorf("wasm: %w", err)
	}
	maps.Copy(h.exposed, added)
	return nil
}

// A Request is a type that a mod asks for, and what it would get.
type Request struct {
	Name  string
	Write bool // by any of its systems
	Grant Grant
}

// Requests lists the access that m asks for, in name order, with what installing
// it now would grant. It changes nothing.
func (h *Host) Requests(m *Mod) []Request {
	names := m.typeNames()
	slices.Sort(names)
	var requests []Request
	for _, name := range slices.Compact(names) {
		writes := slices.ContainsFunc(m.manifest.Systems, func(s System) bool { return slices.Contains(s.Writes, name) })
		requests = append(requests, Request{name, writes, h.exposureOf(name).grant})
	}
	return requests
}
