// Package kernels applies arithmetic to whole slices of float32 or float64
// with the widest SIMD instructions the CPU has, and gives the same bits on
// every CPU.
//
// A lane is one element of a slice. A row is a packed vector of two or three
// lanes, so n positions are a slice of 3n floats: x, y, z, x, y, z and so on.
// A kernel that takes dim, the lanes in a row, and a [3]F ignores the third
// element when dim is 2.
//
// To compile your own Go to such instructions, use the command swathgen.
//
// # Kernels by task
//
//   - Motion: [AddScaled], [Bounce], [Wrap], [Attract].
//   - Two slices: [Add], [Sub], [Mul], [Div], [Min], [Max].
//   - A slice and a repeating vector or scalar: [AddVec], [MulVec], [SubFromVec], [Clamp].
//   - One slice: [Abs], [Sqrt], [Floor], [Exp], [Log], [SinCos].
//   - Masks: [Less], [LessEqual], [Equal], [LessEqualVec], [GreaterEqualVec], [Select], [Indices].
//   - Rows: [Dot], [Length], [Normalize], [ClampLength], [MulRows], [DivRows], [CellKeys].
//   - Reductions: [Sum], [Least], [Greatest], [Bounds].
//   - Filling lanes: [Random], [Field]. Picking at random: [Sample].
//   - Choosing instructions: [Current], [Use], [Levels], [CPU].
//
// # Rules for every kernel
//
// Slices may have any length and alignment. An output may be the very same
// slice as an input of the same type and length, unless the kernel says
// otherwise. Lengths that do not match and any other overlap with an output
// are programming mistakes: the kernel panics before it writes anything.
//
// Each operation is rounded on its own, so no level fuses a multiplication
// with an addition. Only the sign and payload of a NaN may differ between
// levels.
//
// Kernels allocate only to grow a list that they return, keep no slice, do not
// hold up the garbage collector however long their input, and may be called
// from many goroutines at once.
package kernels

// Float is the type of a lane.
type Float interface{ ~float32 | ~float64 }
