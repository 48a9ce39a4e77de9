package wasm

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/wasm/internal/codec"
)

// A system is one system of an installed mod.
type system struct {
	host     *Host
	owner    *installed
	id       int
	name     string // as in the manifest
	key      uint64 // hash of its full name
	bindings []binding
	dt       float64
	frame    uint64
	crashes  int  // in a row
	hinted   bool // at an undeclared read
	out      outbox
}

// A binding is what one name in a system's access sets has come to mean.
type binding struct {
	id       uint64
	name     string
	index    uint16
	grant    Grant
	written  bool
	resource bool

	// For a type that the host exposes.
	typ         *store.Type
	described   *gotype.Type
	plan        *codec.Plan
	query       *store.Query // nil for a resource
	finer       *store.Query // the same, with runs that end at the system's switchable components
	values      store.Column // on their way into the world
	plainWrites bool         // it is a component that the system may write, and its bytes need no decoding
	staged      int          // of values, by the last call

	skips [outcomes]int // positions in the outbox's list, from 1
}

const timeName = "swath.time"

// appendTime encodes what the system reads as "swath.time".
func (s *system) appendTime(dst []byte) []byte {
	seed := mix.FrameKey(s.host.world().Seed(), s.frame) ^ s.key
	dst = le.AppendUint64(dst, math.Float64bits(s.dt))
	return binary.AppendUvarint(binary.AppendUvarint(dst, s.frame), seed)
}

func (h *Host) newSystem(owner *installed, id int) *system {
	manifest := owner.mod.manifest
	declared := manifest.Systems[id]
	s := &system{host: h, owner: owner, id: id, name: declared.Name, key: mix.SystemKey(manifest.fullName(declared.Name))}
	var switchable []store.AnyComponent
	for i, name := range declared.types() {
		b := binding{id: TypeID(name), name: name, index: uint16(i), written: slices.Contains(declared.Writes, name)}
		x := h.exposureOf(name)
		b.grant, b.typ, b.plan = x.grant, x.typ, x.plan
		if b.resource = name == timeName || b.typ != nil && b.typ.Role() == store.RoleResource; b.typ != nil && !b.resource {
			b.query = h.world().View().Query(store.With(b.typ))
			b.plainWrites = b.written && b.grant == Writable && b.plan.Plain()
		}
		if b.typ != nil {
			b.values, b.described = b.typ.Make(0), gotype.Of(b.typ.GoType())
		}
		if s.bindings = append(s.bindings, b); b.switchable() {
			switchable = append(switchable, b.typ)
		}
	}
	for i := range s.bindings {
		if b := &s.bindings[i]; b.query != nil {
			b.finer = h.world().View().Query(store.With(b.typ), store.Optional(switchable...))
		}
	}
	return s
}

func (b *binding) switchable() bool { return b.query != nil && b.typ.Switchable() }

func (s *system) find(id uint64) *binding {
	for i := range s.bindings {
		if s.bindings[i].id == id {
			return &s.bindings[i]
		}
	}
	return nil
}

// readable is find for the types whose values the system may see.
func (s *system) readable(id uint64) *binding {
	switch b := s.find(id); {
	case b == nil:
		s.hint(id)
	case b.grant != Unexposed:
		return b
	}
	return nil
}

func (s *system) hint(undeclared uint64) {
	if !s.hinted {
		s.hinted = true
		s.fail(fmt.Errorf("%w: it reads %s, which is not among its reads, and gets nothing", ErrUndeclared, s.describe(undeclared)), "")
	}
}

// describe names a type id as well as can be done, for a message.
func (s *system) describe(id uint64) string {
	names := s.owner.mod.typeNames()
	for _, t := range slices.Concat(s.host.world().Components(), s.host.world().Resources()) {
		names = append(names, t.Name())
	}
	if i := slices.IndexFunc(names, func(name string) bool { return TypeID(name) == id }); i >= 0 {
		return names[i]
	}
	return fmt.Sprintf("type %#016x", id)
}

// scheduled returns the system as the scheduler needs it.
func (s *system) scheduled() scheduler.System {
	manifest := s.owner.mod.manifest
	declared := manifest.Systems[s.id]
	inFull := func(names []string) (full []string) {
		for _, name := range names {
			full = append(full, manifest.fullName(name))
		}
		return full
	}
	return scheduler.System{
		Name:   manifest.fullName(s.name),
		Before: inFull(declared.Before), After: inFull(declared.After), During: inFull(declared.During),
		Fixed: declared.Fixed, Create: s.create,
	}
}

func (s *system) create(setup *scheduler.Setup) scheduler.Step {
	setup.Declare("the memory of "+s.owner.mod.manifest.ID, scheduler.AccessHold)
	for _, b := range s.bindings {
		name := b.name
		if b.grant == Novel {
			// Under its own name it would seem to belong to a plugin, and keep that installed.
			name = bagName + "[" + name + "]"
		}
		if b.grant == Novel || b.typ != nil {
			setup.Declare(name, scheduler.AccessRead)
		}
		if b.written && (b.grant == Writable || b.grant == Novel) {
			setup.Declare(name, scheduler.AccessQueue)
		}
	}
	landing := scheduler.Queues(setup, func(struct{}) error {
		for _, err := range s.land() {
			s.host.report(err)
		}
		return nil
	})
	return setup.Task(func(t scheduler.Task) error {
		if s.run(t.Dt(), t.Frame()); !s.out.empty() {
			landing.Push(t, struct{}{})
		}
		return nil
	})
}

func (s *system) suspended() bool { return s.crashes >= s.owner.mod.limits.MaxFailures }

// run calls the mod, and leaves the outcome in the outbox.
func (s *system) run(dt float64, frame uint64) {
	if !s.out.empty() { // after a frame that failed
		s.clearOutbox()
	}
	if s.suspended() {
		return
	}
	s.dt, s.frame = dt, frame
	var returned error
	var c *crash
	if s.owner.instance == nil {
		s.owner.instance, c = s.owner.mod.instantiate(&s.out)
	}
	if c == nil {
		c, returned = s.owner.instance.call(s)
	}
	if c == nil {
		if s.crashes = 0; returned != nil {
			s.dropWrites()
			s.fail(returned, "")
		}
		return
	}
	s.owner.instance = nil
	s.dropWrites()
	s.fail(c.error, c.stack)
	if c.blameless {
		return
	}
	if s.crashes++; s.suspended() {
		s.fail(s.suspension(), "")
	}
}

func (s *system) suspension() error {
	return fmt.Errorf("%w after %s in a row, until the mod is reloaded", ErrSuspended, plural(s.crashes, "failure"))
}

func (s *system) fail(err error, stack string) {
	s.out.errors = append(s.out.errors, &Error{s.owner.mod.manifest.ID, s.name, err, stack})
}

// land delivers the outbox, and returns its errors.
func (s *system) land() []*Error {
	s.host.print(s.owner.mod.manifest.ID, s.out.printed)
	s.apply()
	errs := s.out.errors
	s.clearOutbox()
	return errs
}
