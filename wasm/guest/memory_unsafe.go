package guest

import "unsafe"

// These are global because the host calls back into the guest during an import,
// which can move a stack.
var (
	// answer receives an import's result: a list's address and length, after a
	// tag if it is optional.
	answer [3]uint32
	// lists holds what the host allocates, as words for their alignment. An
	// import allocates once at most, so its list is the last one taken.
	lists pool[uint64]
	// emptyList is the address of every empty list, which takes nothing from the pool.
	emptyList uint64

	result        [3]uint32 // of run-system
	resultMessage string    // keeps the text alive until the host has read it
)

// allocate is cabi_realloc. The host only ever asks for new memory.
func allocate(size uint32) *uint64 {
	if size == 0 {
		return &emptyList
	}
	return &lists.take((int(size) + 7) / 8)[0]
}

// runSystem is run-system.
func runSystem(id, handle uint32) *[3]uint32 {
	message, failed := run(id, handle)
	result, resultMessage = [3]uint32{}, message
	if failed {
		address := uintptr(unsafe.Pointer(unsafe.StringData(resultMessage)))
		result = [3]uint32{1, uint32(address), uint32(len(message))}
	}
	return &result
}

func entityList() []Entity { return lastList[Entity](answer[1]) }

func optionalBytes() (data []byte, ok bool) {
	if uint8(answer[0]) == 0 {
		return nil, false
	}
	return lastList[byte](answer[2]), true
}

func lastList[T any](n uint32) []T {
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&lists.last()[0])), n)
}

// release frees the last list, given its length: an empty one took no memory.
func release(length int) {
	if length > 0 {
		lists.returnLast()
	}
}

func lend(data []byte) (first *byte, size uint32) {
	return unsafe.SliceData(data), uint32(len(data))
}
