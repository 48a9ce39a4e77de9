package isa

// The kernels.
const (
	AddScaled Kernel = iota
	AddVec3
	AddVec4
	MulVec3
	MulVec4
	LessEqualVec3
	LessEqualVec4
	Bounce
	Wrap
	Attract
)
