package wasm

import (
	"fmt"

	"github.com/swath-ecs/swath/internal/modlimit"
	"github.com/swath-ecs/swath/store"
)

// An outbox holds what one call has produced, until its writes are due. The
// values of the host's types are in their bindings.
type outbox struct {
	writes   []write
	novel    []byte         // the values of novel components
	entities []store.Entity // of each setComponent of the host's types, in turn
	printed  []byte
	spent    int64 // of Limits.MaxOutput
	skipped  []skipped
	errors   []*Error
}

type write struct {
	entity       store.Entity
	first, count int32 // among the binding's values, or the novel bytes
	binding      uint16
	op           op
}

const writeBytes = 24

type op uint8

const (
	setComponent op = iota
	addComponent
	removeComponent
	setResource
)

// skipped counts the writes of one type that failed for one reason.
type skipped struct {
	binding *binding
	reason  outcome
	first   store.Entity
	count   int
}

// An outcome is what became of a write.
type outcome uint8

const (
	landed outcome = iota
	notExposed
	readOnly
	notResource
	notComponent
	noQuery
	notAlive
	notPresent
	bagFull
	outcomes
)

func (s skipped) err() error {
	var why string
	switch s.reason {
	case notExposed:
		why = "the host does not expose it"
	case readOnly:
		why = "it is read-only"
	case notResource:
		why = "the host has no such resource"
	case notComponent:
		why = "it is a resource, not a component"
	case noQuery:
		why = "the query has a type that is undeclared, unexposed, novel or a resource"
	case notAlive:
		why = fmt.Sprintf("entity %v is not alive", s.first)
	case notPresent:
		why = fmt.Sprintf("entity %v lacks it", s.first)
	case bagFull:
		return fmt.Errorf("%w %s of %s: the novel components of entity %v would have more bytes than %w",
			ErrSkipped, plural(s.count, "write"), s.binding.name, s.first, modlimit.ErrValue)
	}
	return fmt.Errorf("%w %s of %s: %s", ErrSkipped, plural(s.count, "write"), s.binding.name, why)
}

func (o *outbox) skip(b *binding, why outcome, e store.Entity) {
	if at := b.skips[why]; at > 0 {
		o.skipped[at-1].count++
		return
	}
	o.skipped = append(o.skipped, skipped{b, why, e, 1})
	b.skips[why] = len(o.skipped)
}

// set queues the binding's values from first on for the last n entities. Writes
// of one type in a row become one, which can land as one copy.
func (o *outbox) set(b *binding, first int32, n int) {
	if last := len(o.writes) - 1; last >= 0 && o.writes[last].binding == b.index && o.writes[last].op == setComponent {
		o.writes[last].count += int32(n)
		return
	}
	o.writes = append(o.writes, write{binding: b.index, op: setComponent, first: first, count: int32(n)})
}

func (o *outbox) empty() bool {
	return len(o.writes)+len(o.printed)+len(o.skipped)+len(o.errors) == 0
}

// dropWrites forgets the system's writes, but not what it printed.
func (s *system) dropWrites() {
	o := &s.out
	for i := range s.bindings {
		b := &s.bindings[i]
		if b.staged > 0 && b.described.HasPointers {
			b.values.Slice(0, b.staged).Clear()
		}
		b.staged = 0
		clear(b.skips[:])
	}
	o.writes, o.novel, o.entities, o.skipped, o.spent = o.writes[:0], o.novel[:0], o.entities[:0], o.skipped[:0], 0
}

func (s *system) clearOutbox() {
	s.dropWrites()
	s.out.printed, s.out.errors = s.out.printed[:0], nil
}

// apply makes the writes in the order in which the mod asked for them.
func (s *system) apply() {
	w, o := s.host.world(), &s.out
	entities := o.entities
	for _, wr := range o.writes {
		b, e, first := &s.bindings[wr.binding], wr.entity, int(wr.first)
		switch {
		case b.grant == Novel:
			result := s.host.changeBag(wr.op, e, b.id, o.novel[wr.first:wr.first+wr.count], s.owner.mod.limits.MaxValue)
			if result != landed && wr.op != removeComponent {
				o.skip(b, result, e)
			}
		case wr.op == setComponent:
			s.setRun(b, entities[:wr.count], first)
			entities = entities[wr.count:]
		case wr.op == addComponent:
			if !w.Add(e, b.values.Value(first)) {
				o.skip(b, notAlive, e)
			}
		case wr.op == removeComponent:
			w.Remove(e, b.typ)
		default:
			w.SetResource(b.values.Value(first))
		}
	}
	for _, skip := range o.skipped {
		s.fail(skip.err(), "")
	}
}

func (s *system) setRun(b *binding, entities []store.Entity, first int) {
	for w := s.host.world(); ; {
		n := w.SetEach(entities, b.values.Slice(first, first+len(entities)))
		switch {
		case n == len(entities):
			return
		case w.Alive(entities[n]):
			s.out.skip(b, notPresent, entities[n])
		default:
			s.out.skip(b, notAlive, entities[n])
		}
		entities, first = entities[n+1:], first+n+1
	}
}
