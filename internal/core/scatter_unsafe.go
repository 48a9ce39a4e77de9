package core

import "unsafe"

// These copy many values of one column, in loops whose cache misses overlap.

// scatter gives each row the value at an offset in its element of src.
func (c *column) scatter(rows []int32, src Array, offset uintptr) {
	first := unsafe.Add(src.base, offset)
	switch c.shape {
	case shape4:
		scatter[uint32](c.base, rows, first, src.size)
	case shape8:
		scatter[uint64](c.base, rows, first, src.size)
	case shape12:
		scatter[bytes12](c.base, rows, first, src.size)
	case shape16:
		scatter[bytes16](c.base, rows, first, src.size)
	default:
		for i, row := range rows {
			c.typ.layout.Copy(c.at(int(row)), unsafe.Add(first, uintptr(i)*src.size))
		}
	}
}

func scatter[T any](base unsafe.Pointer, rows []int32, first unsafe.Pointer, stride uintptr) {
	for i, row := range rows {
		*elementOf[T](base, row) = *(*T)(unsafe.Add(first, uintptr(i)*stride))
	}
}

func elementOf[T any](base unsafe.Pointer, row int32) *T {
	return (*T)(unsafe.Add(base, uintptr(row)*unsafe.Sizeof(*(*T)(nil))))
}

// moveRows copies the value of each row of from to that of to.
func (c *column) moveRows(to, from []int32) {
	switch c.shape {
	case shape4:
		moveRows[uint32](c.base, to, from)
	case shape8:
		moveRows[uint64](c.base, to, from)
	case shape12:
		moveRows[bytes12](c.base, to, from)
	case shape16:
		moveRows[bytes16](c.base, to, from)
	default:
		for i, row := range to {
			c.typ.layout.Copy(c.at(int(row)), c.at(int(from[i])))
		}
	}
}

func moveRows[T any](base unsafe.Pointer, to, from []int32) {
	from = from[:len(to)]
	for i, row := range to {
		*elementOf[T](base, row) = *elementOf[T](base, from[i])
	}
}

// gather copies the pointer-free values of the rows to dst.
func (c *column) gather(dst Array, rows []int32) {
	switch c.shape {
	case shape4:
		gather(Elements[uint32](dst), c.base, rows)
	case shape8:
		gather(Elements[uint64](dst), c.base, rows)
	case shape12:
		gather(Elements[bytes12](dst), c.base, rows)
	case shape16:
		gather(Elements[bytes16](dst), c.base, rows)
	case shape24:
		gather(Elements[bytes24](dst), c.base, rows)
	default:
		for i, row := range rows {
			copy(bytesAt(dst.At(i), c.size), bytesAt(c.at(int(row)), c.size))
		}
	}
}

func gather[T any](dst []T, base unsafe.Pointer, rows []int32) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = *elementOf[T](base, row)
	}
}
