package scheduler

import (
	"unsafe"

	"github.com/swath-ecs/swath/store"
)

// These view rows as another type, which has the same layout.

func maskOf[B ~bool](rows []B) []bool {
	return unsafe.Slice((*bool)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows))
}

func entitiesOf(rows []Self) []store.Entity { return unsafe.Slice(&rows[0].Entity, len(rows)) }

func outboxesOf[T any, R outlet[T]](rows []R) []Outbox[T] {
	return unsafe.Slice((*Outbox[T])(unsafe.Pointer(unsafe.SliceData(rows))), len(rows))
}
