package scheduler

import (
	"unsafe"

	"github.com/swath-ecs/swath/store"
)

// These view rows as another type, which has the same layout.

func maskOf(rows []Dies) []bool { return unsafe.Slice((*bool)(unsafe.SliceData(rows)), len(rows)) }

func bytesOf(mask []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(mask))), len(mask))
}

func entitiesOf(rows []Self) []store.Entity { return unsafe.Slice(&rows[0].Entity, len(rows)) }
