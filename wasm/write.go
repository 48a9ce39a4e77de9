package wasm

import (
	"fmt"

	"github.com/swath-ecs/swath/internal/modlimit"
	"github.com/swath-ecs/swath/store"
)

// These are the functions of the contract that write. They fill the outbox.

func (in *instance) writeResource(args []uint64) {
	in.queueValue(setResource, 0, args[0], args[1:])
}

func (in *instance) writeComponent(args []uint64) {
	e, out := store.Entity(args[0]), in.out
	// The commonest write, of plain bytes that there is room for, takes a short cut.
	if b := in.system.find(args[1]); b != nil && b.plainWrites && b.staged < b.values.Len() {
		value := b.values.Slice(b.staged, b.staged+1).Bytes()
		if data := in.bytesArg(args[2:]); len(data) == len(value) {
			in.spend(writeBytes + int64(len(data)))
			copy(value, data)
			out.entities = append(out.entities, e)
			out.set(b, int32(b.staged), 1)
			b.staged++
			return
		}
	}
	in.queueValue(setComponent, e, args[1], args[2:])
}

func (in *instance) insertComponent(args []uint64) {
	in.queueValue(addComponent, store.Entity(args[0]), args[1], args[2:])
}

func (in *instance) removeComponent(args []uint64) {
	e, b := store.Entity(args[0]), in.declaredWrite(args[1])
	if in.admits(b, false, e) {
		in.spend(writeBytes + in.surcharge(b, e))
		in.out.writes = append(in.out.writes, write{entity: e, binding: b.index, op: removeComponent})
	}
}

// declaredWrite traps unless the system declared that it writes the type.
func (in *instance) declaredWrite(id uint64) *binding {
	b := in.system.find(id)
	if b == nil || !b.written {
		in.abort(fmt.Errorf("%w: %s of %s, which is not among the system's writes", ErrTrap, in.function.short(), in.system.describe(id)))
	}
	return b
}

// admits reports whether the host takes such a write, and notes why if it does not.
func (in *instance) admits(b *binding, resource bool, e store.Entity) bool {
	switch {
	case b.grant == Unexposed:
		in.out.skip(b, notExposed, e)
	case b.grant == ReadOnly:
		in.out.skip(b, readOnly, e)
	case resource && !b.resource:
		in.out.skip(b, notResource, e)
	case !resource && b.resource:
		in.out.skip(b, notComponent, e)
	default:
		return true
	}
	return false
}

func (in *instance) queueValue(op op, e store.Entity, id uint64, bytesArg []uint64) {
	b := in.declaredWrite(id)
	data := in.bytesArg(bytesArg)
	if !in.admits(b, op == setResource, e) {
		return
	}
	w := write{entity: e, binding: b.index, op: op}
	if b.grant == Novel {
		in.checkValue(b, len(data))
		in.spend(writeBytes + int64(len(data)) + in.surcharge(b, e))
		w.first, w.count = int32(len(in.out.novel)), int32(len(data))
		in.out.novel = append(in.out.novel, data...)
	} else {
		if b.described.HasPointers {
			in.checkValue(b, len(data))
		}
		if w.first = in.stage(b, data, 1, writeBytes); op == setComponent {
			in.out.entities = append(in.out.entities, e)
			in.out.set(b, w.first, 1)
			return
		}
	}
	in.out.writes = append(in.out.writes, w)
}

// surcharge is the output that a change costs for rewriting a bag which others
// have filled beyond this mod's limit.
func (in *instance) surcharge(b *binding, e store.Entity) int64 {
	if b.grant != Novel {
		return 0
	}
	bag, _ := in.system.host.bags.Get(e)
	return max(int64(len(bag.Large))-in.limits.MaxValue, 0)
}

func (in *instance) checkValue(b *binding, size int) {
	if int64(size) > in.limits.MaxValue {
		in.abort(fmt.Errorf("%w: a value of %s has more bytes than %w, %d", ErrLimit, b.name, modlimit.ErrValue, in.limits.MaxValue))
	}
}

// stage decodes exactly n values into the binding, and returns the index of the
// first. The caller needs overhead bytes more to queue them.
func (in *instance) stage(b *binding, data []byte, n int, overhead int64) int32 {
	size := int64(n) * int64(b.described.Size)
	in.spend(overhead + max(size, int64(len(data))))
	first := b.staged
	b.staged += n
	if b.staged > b.values.Len() {
		b.values = b.values.Resized(max(b.staged, 2*b.values.Len()))
	}
	values := b.values.Slice(first, b.staged)
	if b.plan.Plain() {
		if size != int64(len(data)) {
			in.breach(fmt.Errorf("%s of %s should have %d bytes, not %d", plural(n, "value"), b.name, size, len(data)))
		}
		copy(values.Bytes(), data)
		return int32(first)
	}
	for i := range n {
		part := data
		if b.described.HasPointers {
			part = data[:min(int64(len(data)), in.limits.MaxValue)] // a byte can decode to many
		}
		rest, allocated, err := b.plan.DecodeSized(part, values.At(i).Addr().UnsafePointer())
		if err != nil && len(part) < len(data) {
			in.breach(fmt.Errorf("value %d is no %s, or has more bytes than %w: %w", i, b.name, modlimit.ErrValue, err))
		} else if err != nil {
			in.breach(fmt.Errorf("value %d is no %s: %w", i, b.name, err))
		}
		if data = data[len(part)-len(rest):]; allocated > 0 {
			in.spend(allocated)
			in.charge(callWork)
		}
	}
	if len(data) > 0 {
		in.breach(fmt.Errorf("%s left over after %s of %s", plural(len(data), "byte"), plural(n, "value"), b.name))
	}
	return int32(first)
}
