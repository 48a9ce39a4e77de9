package core

import "unsafe"

// An Array is a slice whose element type is known only at run time.
type Array struct {
	base unsafe.Pointer
	size uintptr
	n    int
}

// ArrayOf returns s as an Array.
func ArrayOf[T any](s []T) Array {
	return Array{unsafe.Pointer(unsafe.SliceData(s)), unsafe.Sizeof(*(*T)(nil)), len(s)}
}

// Elements returns a as a slice. T must be its element type.
func Elements[T any](a Array) []T { return unsafe.Slice((*T)(a.base), a.n) }

// NewArray returns n zero values.
func (l *Layout) NewArray(n int) Array { return Array{l.typed.allocate(n), l.size, n} }

// Len returns the number of elements.
func (a Array) Len() int { return a.n }

// At returns the address of element i, which must exist.
func (a Array) At(i int) unsafe.Pointer { return unsafe.Add(a.base, uintptr(i)*a.size) }

// Slice returns elements [lo, hi).
func (a Array) Slice(lo, hi int) Array {
	if lo < 0 || lo > hi || hi > a.n {
		panic("store: slice of an array is out of range")
	}
	if lo == hi {
		return Array{size: a.size}
	}
	return Array{a.At(lo), a.size, hi - lo}
}

// Bytes returns the memory of pointer-free elements.
func (a Array) Bytes() []byte { return bytesAt(a.base, uintptr(a.n)*a.size) }

// Column returns the values of t in a table that has it, and stamps nothing.
func (t *Type) Column(table *Table) Array { return Array{t.Base(table.id), t.layout.size, table.Len()} }

// Value returns the one value of a resource, and stamps nothing.
func (t *Type) Value() Array { return Array{t.value, t.layout.size, 1} }

// CopyArray assigns the elements of src to the first of dst.
func (l *Layout) CopyArray(dst, src Array) {
	if dst.n < src.n {
		panic("store: copy to a shorter array")
	}
	if src.n > 0 {
		l.typed.copyMany(dst.base, src.base, src.n)
	}
}

// column returns room for n values of a column, in a world with that many tables.
func (s *slab) column(l *Layout, n, tables int) unsafe.Pointer {
	switch {
	case n == 0 || l.size == 0:
		return unsafe.Pointer(&nothing)
	case l.HasPointers():
		return l.typed.allocate(n)
	}
	return unsafe.Pointer(&s.take(columnBytes(l, n), tables)[0])
}

// Whole returns t's values in a table that has it. T is the Go type.
func Whole[T any](t *Type, table uint32) []T {
	return Slice[T](t, table, 0, t.world.tables.all[table].Len())
}

// Room returns all the memory of t's pointer-free column in a table that has it.
func (t *Type) Room(table *Table) []byte {
	return bytesAt(t.Base(table.id), columnBytes(&t.layout, table.Cap()))
}

func columnBytes(l *Layout, n int) uintptr {
	return (uintptr(n)*l.size + columnAlign - 1) &^ (columnAlign - 1)
}

// ArrayIn returns the first n pointer-free values in some memory, which must be aligned and not empty.
func (l *Layout) ArrayIn(memory []byte, n int) Array {
	return Array{unsafe.Pointer(unsafe.SliceData(memory[:uintptr(n)*l.size])), l.size, n}
}

// LanesOf returns a as that many Ts for each element.
func LanesOf[T any](a Array, width int) []T { return unsafe.Slice((*T)(a.base), a.n*width) }

// ArrayAt returns n elements of that size, which begin at first.
func ArrayAt(first unsafe.Pointer, size uintptr, n int) Array { return Array{first, size, n} }
