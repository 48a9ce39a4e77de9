package delta

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/delta/internal/shadow"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/internal/wire"
	"github.com/swath-ecs/swath/store"
)

// This file checks and decodes a whole delta before anything in the world changes.

// An update is a decoded delta.
type update struct {
	pending             bool // it is sound, and yet to be committed
	feed, version, base uint64
	schema              *schema
	slots               int // the sender's entities are below

	gone, whole []uint32
	handles     []store.Entity // of whole
	disabled    section
	sections    []*section // those of the schema that the delta has

	// Committing reuses these.
	batch    []store.Entity
	reshaped []uint32
	values   []store.Value
	losses   []store.AnyComponent
}

// A schema is the sender's types, as the replica's.
type schema struct {
	encoded  []byte
	sections []section
}

// A section is the changes to one type.
type section struct {
	form
	removed, assigned []uint32 // slots or cells
	unlinked, linked  []shadow.Pair
	column            store.Column // the values of assigned or linked, with room to spare
	cells             wire.Values  // likewise, for a field

	nextRemoved, nextAssigned int
}

const slotSize = 12

func (r *Replica) read(body []byte) error {
	u, in := &r.update, &r.in
	*in = reader{Reader: *wire.NewReader(body), budget: wire.Budget(r.maxBytes)}
	defer func() { *in = reader{} }()
	u.feed, u.version, u.base = in.Uint(8), in.Uvarint(), in.Uvarint()
	if in.Err() != nil || u.feed == 0 || u.version == 0 || u.base > u.version {
		return refusal(ErrCorrupt, "its header is impossible")
	}
	if err := r.checkOrder(); err != nil {
		return err
	}
	var err error
	if u.schema, err = r.schemaFor(in); err != nil {
		return err
	}
	u.readEntities(in, max(r.slots, int(r.progress.Get().Slots)))
	if in.Err() != nil {
		return r.unreadable(fmt.Errorf("entities: %w", in.Err()))
	}
	if err := u.readSections(in); err != nil {
		return r.unreadable(err)
	}
	if e := r.localBelow(u.slots); e != 0 {
		return refusal(ErrMismatch, "the sender has come to %d slots, and the local entity %v is among them; give Options.Slots more", u.slots, e)
	}
	return nil
}

func (r *Replica) unreadable(err error) error {
	if errors.Is(err, wire.ErrBudget) {
		return refusal(ErrLimit, "%w; MaxBytes is %d", err, r.maxBytes)
	}
	return refusal(ErrCorrupt, "%w", err)
}

func (r *Replica) checkOrder() error {
	switch u, held := &r.update, r.held(); {
	case r.feed != 0 && u.feed != r.feed:
		return refusal(ErrMismatch, "it is from another feed; make a new Replica for each feed")
	case u.version <= held:
		return refusal(ErrOrder, "it leads to version %d, and the replica has %d", u.version, held)
	case u.base > held:
		r.lost = true
		return refusal(ErrOrder, "it builds on version %d, and the replica has only %d", u.base, held)
	case u.base > 0 && u.version <= r.schemaAt:
		// The world has been rewound, and the delta may have older types.
		r.lost = true
		return refusal(ErrOrder, "it leads to version %d, and the feed started again at %d", u.version, r.schemaAt)
	}
	return nil
}

// schemaFor returns the schema that the delta brings, or else the last.
func (r *Replica) schemaFor(in *reader) (*schema, error) {
	var encoded []byte
	if r.update.base == 0 {
		encoded = in.Bytes(in.Uvarint())
	} else {
		encoded = r.schema.encoded
	}
	if s := r.schema; s != nil && bytes.Equal(encoded, s.encoded) && !s.outdated(r.world) {
		return s, nil
	}
	return bind(r.world, encoded)
}

func (s *schema) outdated(w *store.World) bool {
	for i := range s.sections {
		if s.sections[i].outdated(w) {
			return true
		}
	}
	return false
}

// bind finds the world's counterpart of each type in an encoded schema.
func bind(w *store.World, encoded []byte) (*schema, error) {
	const leastSize = 3
	s, in, previous := new(schema), wire.NewReader(encoded), ""
	for range in.Count(leastSize) {
		sent := readDeclaration(in)
		if sent.name <= previous || sent.name == progressName {
			in.Fail(fmt.Errorf("the name %.100q is out of place", sent.name))
		}
		if in.Err() != nil {
			break
		}
		own, err := counterpart(w, &sent)
		if err != nil {
			return nil, err
		}
		s.sections, previous = append(s.sections, section{form: own}), sent.name
	}
	if err := in.End(); err != nil {
		return nil, refusal(ErrCorrupt, "schema: %w", err)
	}
	s.encoded = bytes.Clone(encoded)
	return s, nil
}

func counterpart(w *store.World, sent *declaration) (form, error) {
	t := w.Lookup(sent.name)
	if t == nil {
		var names []string
		for t := range w.AllTypes() {
			names = append(names, t.Name())
		}
		return form{}, refusal(ErrMismatch, "the %v %.100q is not registered; register it, or leave it out of the feed%s",
			sent.role, sent.name, suggest.Hint(sent.name, names))
	}
	own, err := formOf(t)
	switch {
	case err != nil:
		return own, refusal(ErrMismatch, "%w", err)
	case !own.equal(sent):
		return own, refusal(ErrMismatch, "%q is %v here, but %v at the sender", own.name, &own.declaration, sent)
	}
	return own, nil
}

func (u *update) readEntities(in *reader, ceded int) {
	u.gone = in.set(u.gone, store.MaxEntities)
	u.whole = in.set(u.whole, store.MaxEntities)
	u.slots = ceded
	if n := len(u.whole); n > 0 && int(u.whole[n-1]) >= ceded {
		u.slots = int(u.whole[n-1]) + 1
		in.spend(u.slots, slotSize)
	}
	u.handles = u.handles[:0]
	for i := 0; i < len(u.whole) && in.spend(1, 8); i++ {
		u.handles = append(u.handles, in.handle(uint64(u.whole[i])))
	}
}

func (u *update) readSections(in *reader) error {
	u.sections = u.sections[:0]
	for least := uint64(0); len(in.Rest()) > 0; {
		number := in.Uvarint()
		if in.Err() != nil || number < least || number >= uint64(firstTypeSection+len(u.schema.sections)) {
			return fmt.Errorf("section %d is unknown or out of order", number)
		}
		least = number + 1
		if number < firstTypeSection {
			u.disabled.readSlots(in, u.slots)
			if in.Uint(4) != 0 {
				in.Fail(errors.New("there are values"))
			}
			if in.Err() != nil {
				return fmt.Errorf("disabled entities: %w", in.Err())
			}
			continue
		}
		s := &u.schema.sections[number-firstTypeSection]
		u.sections = append(u.sections, s)
		if err := s.read(in, u.slots); err != nil {
			return s.fault(err)
		}
	}
	return nil
}

func (s *section) read(in *reader, slots int) error {
	switch {
	case s.role.onEntities():
		s.readSlots(in, slots)
	case s.role.linked():
		s.readLinks(in, slots)
	case s.role == field:
		s.assigned = in.set(s.assigned, s.extent.Len())
	default:
		s.assigned = in.set(s.assigned, 1)
	}
	n, data := len(s.assigned)+len(s.linked), in.Bytes(in.Uint(4))
	if in.Err() != nil {
		return in.Err()
	}
	if err := s.codec.Admit(data, n, &in.budget); err != nil || n == 0 {
		return err
	}
	return s.codec.Decode(s.room(n), data, &in.budget)
}

func (s *section) readSlots(in *reader, slots int) {
	s.removed = in.set(s.removed, slots)
	s.assigned = in.set(s.assigned, slots)
	for _, slot := range s.removed {
		if _, both := slices.BinarySearch(s.assigned, slot); both {
			in.Fail(fmt.Errorf("slot %d both gains and loses", slot))
			return
		}
	}
}

func (s *section) readLinks(in *reader, slots int) {
	s.unlinked = in.pairs(s.unlinked)
	s.linked = in.pairs(s.linked)
	if slices.ContainsFunc(s.linked, func(p shadow.Pair) bool { return !within(p, slots) }) {
		in.Fail(errRange)
	}
}

// within reports whether both ends are in the sender's slots.
func within(p shadow.Pair, slots int) bool {
	return int(max(p.Source.Index(), p.Target.Index())) < slots
}

// room returns the place for n values.
func (s *section) room(n int) wire.Values {
	if s.role == field {
		if s.cells.Len() < n {
			_, live := s.contents()
			cells := reflect.MakeSlice(live.Type(), max(n, 2*s.cells.Len()), max(n, 2*s.cells.Len()))
			s.cells = s.codec.Values(cells.Index(0), cells.Len())
		}
		return s.cells.Slice(0, n)
	}
	if s.column.Len() < n {
		s.column = s.typ.Make(max(n, 2*s.column.Len()))
	}
	return s.codec.Values(s.column.At(0), n)
}

// release empties the sections, and lets go of what their values refer to.
func (u *update) release() {
	u.disabled.release()
	for _, s := range u.sections {
		s.release()
	}
	clear(u.values[:cap(u.values)])
	u.sections = u.sections[:0]
}

func (s *section) release() {
	if n := min(len(s.assigned), s.column.Len()); n > 0 {
		if _, fixed := s.codec.Size(); !fixed {
			s.column.Slice(0, n).Clear()
		}
	}
	s.removed, s.assigned, s.unlinked, s.linked = s.removed[:0], s.assigned[:0], s.unlinked[:0], s.linked[:0]
	s.nextRemoved, s.nextAssigned = 0, 0
}
