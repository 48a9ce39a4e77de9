package ir

import (
	"go/types"
	"slices"
)

// Masked returns the kernel with a further parameter, a table with a bit for each
// row, and nothing to do for the rows whose bit is clear. The two share their statements.
func Masked(k *Kernel) *Kernel {
	word := &Shape{Kind: Scalar, Go: types.Typ[types.Uint64], Size: 8, Type: Uint64, Leaves: 1}
	mask := &Root{Name: "mask", Role: Table, Shape: &Shape{Kind: Slice, Go: types.NewSlice(word.Go), Size: 24, Elem: word, HasOpaque: true}}
	selected := &Value{Op: RowBit, Type: Bool, Place: Place{Root: mask}}
	return &Kernel{
		Name: k.Name, Signature: k.Signature, Params: append(slices.Clip(k.Params), mask), Implied: k.Implied,
		Body: []Stmt{selected, &If{Cond: selected, Then: k.Body}}, Mask: mask,
	}
}
