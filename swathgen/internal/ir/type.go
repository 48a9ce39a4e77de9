package ir

import "math"

// A Type is that of a value. Vectors exist only where int has 64 bits.
type Type uint8

// The types.
const (
	Bool Type = iota
	Int8
	Int16
	Int32
	Int64
	Int
	Uint8
	Uint16
	Uint32
	Uint64
	Uint
	Uintptr
	Float32
	Float64
)

// String returns the type's name in Go.
func (t Type) String() string {
	return [...]string{
		"bool", "int8", "int16", "int32", "int64", "int",
		"uint8", "uint16", "uint32", "uint64", "uint", "uintptr", "float32", "float64",
	}[t]
}

// Size returns the bytes that a value takes in memory.
func (t Type) Size() int { return [...]int{1, 1, 2, 4, 8, 8, 1, 2, 4, 8, 8, 8, 4, 8}[t] }

// Bits returns the size in bits.
func (t Type) Bits() int { return 8 * t.Size() }

// IsFloat reports whether t is float32 or float64.
func (t Type) IsFloat() bool { return t >= Float32 }

// IsInteger reports whether t is a signed or unsigned integer.
func (t Type) IsInteger() bool { return t != Bool && !t.IsFloat() }

// IsSigned reports whether t is a signed integer.
func (t Type) IsSigned() bool { return Int8 <= t && t <= Int }

// IsUnsized reports whether t is narrower on a 32-bit machine.
func (t Type) IsUnsized() bool { return t == Int || t == Uint || t == Uintptr }

// Range returns the least and the greatest value of an integer type.
func (t Type) Range() (least int64, greatest uint64) {
	if t.IsSigned() {
		return -1 << (t.Bits() - 1), 1<<(t.Bits()-1) - 1
	}
	return 0, math.MaxUint64 >> (64 - t.Bits())
}

// Integer returns a constant, wrapped around to fit t. A boolean is 0 or 1.
func Integer(t Type, bits uint64) *Value {
	unused := 64 - t.Bits()
	if t.IsSigned() {
		return &Value{Type: t, Bits: uint64(int64(bits) << unused >> unused)}
	}
	return &Value{Type: t, Bits: bits << unused >> unused}
}

// Boolean returns a constant.
func Boolean(truth bool) *Value {
	if truth {
		return Integer(Bool, 1)
	}
	return Integer(Bool, 0)
}

// Float returns a constant, rounded to t.
func Float(t Type, x float64) *Value {
	if t == Float32 {
		return &Value{Type: t, Bits: uint64(math.Float32bits(float32(x)))}
	}
	return &Value{Type: t, Bits: math.Float64bits(x)}
}

// Float returns the number that a constant float is.
func (v *Value) Float() float64 {
	if v.Type == Float32 {
		return float64(math.Float32frombits(uint32(v.Bits)))
	}
	return math.Float64frombits(v.Bits)
}
