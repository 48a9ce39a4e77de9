package wasm

import (
	"encoding/binary"
	"fmt"

	"github.com/swath-ecs/swath/internal/modlimit"
)

var le = binary.LittleEndian

// holds reports whether a range is aligned and known to be in the mod's memory.
func (in *instance) holds(address uint32, size uint64, align uint32) bool {
	return address&(align-1) == 0 && uint64(address)+size <= uint64(len(in.bytes))
}

// view returns part of the mod's memory, which lasts until the mod next runs.
func (in *instance) view(address uint32, size uint64, align uint32) ([]byte, error) {
	in.bytes, _ = in.memory.Read(0, in.memory.Size())
	switch {
	case in.holds(address, size, align):
		return in.bytes[address:][:size], nil
	case address&(align-1) != 0:
		return nil, fmt.Errorf("address %#x is not a multiple of %d", address, align)
	}
	return nil, fmt.Errorf("%d bytes at %#x are outside the mod's memory of %d", size, address, len(in.bytes))
}

// at is view for an import, which ends the call if the mod's pointer is bad.
func (in *instance) at(address uint32, size uint64, align uint32) []byte {
	if in.holds(address, size, align) {
		return in.bytes[address:][:size]
	}
	data, err := in.view(address, size, align)
	if err != nil {
		in.breach(err)
	}
	return data
}

// bytesArg returns a list<u8> that was passed as a pointer and a length.
func (in *instance) bytesArg(args []uint64) []byte {
	return in.at(uint32(args[0]), uint64(uint32(args[1])), 1)
}

// checkFits ends a call that asks for more than its memory could ever hold.
func (in *instance) checkFits(size uint64) {
	if size > uint64(in.limits.MaxMemory) {
		in.overflow()
	}
}

func (in *instance) overflow() {
	in.abort(fmt.Errorf("%w: the answer to %s has more bytes than %w, %d", ErrLimit, in.function.short(), modlimit.ErrMemory, in.limits.MaxMemory))
}

// allocate has the mod make room for a list, and returns its address and memory.
func (in *instance) allocate(size uint64, align uint32) (uint32, []byte) {
	if size == 0 && !in.allocatesEmpty {
		return align, nil
	}
	in.checkFits(size)
	if in.realloc == nil {
		in.breach(fmt.Errorf("the mod does not export %s", reallocExport.first))
	}
	// Without a handle, the allocator cannot come back here and run over its own stack.
	handle := in.handle
	in.handle, in.reallocStack = 0, [4]uint64{2: uint64(align), 3: size}
	if err := in.realloc.CallWithStack(in, in.reallocStack[:]); err != nil {
		in.abort(in.crashed(err).error)
	}
	in.handle = handle
	in.charge(int(size / 2))
	address := uint32(in.reallocStack[0])
	return address, in.at(address, size, align)
}

// returnList answers with a list of n elements, and returns their memory to be filled.
func (in *instance) returnList(ret uint64, n int, size uint32) []byte {
	address, data := in.allocate(uint64(n)*uint64(size), size)
	le.PutUint64(in.at(uint32(ret), 8, 4), uint64(address)|uint64(n)<<32)
	return data
}

// returnSome answers with an option that holds size bytes, and returns them to be filled.
func (in *instance) returnSome(ret, size uint64, align uint32) []byte {
	address, data := in.allocate(size, align)
	option := in.at(uint32(ret), 12, 4)
	option[0] = 1
	le.PutUint64(option[4:], uint64(address)|size<<32)
	return data
}

func (in *instance) returnBytes(ret uint64, data []byte) {
	copy(in.returnSome(ret, uint64(len(data)), 1), data)
}

func (in *instance) returnNone(ret uint64) { in.at(uint32(ret), 12, 4)[0] = 0 }
