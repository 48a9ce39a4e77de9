package wire

import (
	"unsafe"

	"github.com/swath-ecs/swath/internal/core"
)

// CheckDepth returns an error if the references in Go values go on for ever,
// or for longer than a reader will follow them.
func (s *Shape) CheckDepth(values core.Array) error {
	if !s.recursive || values.Len() == 0 {
		return nil
	}
	return s.checkMany(values.At(0), values.Len(), 0)
}

func (s *Shape) checkMany(first unsafe.Pointer, n, depth int) error {
	if n > 0 && depth > maxDepth {
		return errTooDeep
	}
	for i := 0; s.refers && i < n; i++ {
		if err := s.check(s.at(first, i), depth); err != nil {
			return err
		}
	}
	return nil
}

func (s *Shape) check(p unsafe.Pointer, depth int) (err error) {
	switch s.kind {
	case kindArray:
		return s.elem.checkMany(p, s.length, depth)
	case kindStruct:
		for _, f := range s.fields {
			if err := f.shape.checkMany(unsafe.Add(p, f.offset), 1, depth); err != nil {
				return inField(f.name, err)
			}
		}
	case kindSlice:
		slice := (*sliceHeader)(p)
		return s.elem.checkMany(slice.first, slice.len, depth+1)
	case kindMap:
		s.entries(p, func(key, elem unsafe.Pointer) bool {
			if err = s.key.checkMany(key, 1, depth+1); err == nil {
				err = s.elem.checkMany(elem, 1, depth+1)
			}
			return err == nil
		})
	case kindPointer:
		if target := *(*unsafe.Pointer)(p); target != nil {
			return s.elem.checkMany(target, 1, depth+1)
		}
	}
	return err
}
