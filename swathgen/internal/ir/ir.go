// Package ir is the scalar form of a kernel: what it does to one row, with
// every call inlined, in structured control flow on numbers and booleans.
package ir

import (
	"go/types"
	"iter"
)

// A Kernel is one function for one row.
type Kernel struct {
	Name      string
	Signature *types.Signature
	Params    []*Root // in the order of the signature
	Implied   []*Root // the package's variables and the nested slices that it reads
	Body      []Stmt
	Mask      *Root    // the last parameter, if the kernel is Masked
	Stencil   *Stencil // nil unless it runs on cells
}

// A Stmt is a *Value or one of the types below.
type Stmt interface{ stmt() }

type (
	// Declare begins the life of a local, as zero.
	Declare struct{ Root *Root }

	// Store writes a number or a boolean.
	Store struct {
		Place Place
		Value *Value
	}

	// CheckIndex panics unless the last step of Place is in range.
	CheckIndex struct{ Place Place }

	// Panic panics with a string.
	Panic struct{ Message string }

	// If runs one of two lists.
	If struct {
		Cond       *Value
		Then, Else []Stmt
	}

	// A Block runs its body once, or for ever if it loops, unless a Break leaves it.
	Block struct {
		Body  []Stmt
		Loops bool
		Trips int // how many turns a loop is likely to make at most, or 0
	}

	// Break leaves a block.
	Break struct{ Out *Block }
)

func (*Value) stmt()      {}
func (*Declare) stmt()    {}
func (*Store) stmt()      {}
func (*CheckIndex) stmt() {}
func (*Panic) stmt()      {}
func (*If) stmt()         {}
func (*Block) stmt()      {}
func (*Break) stmt()      {}

// An Op is how a value is computed. Each means what it does in Go.
type Op uint8

// The operations. And, Or and Not also take booleans.
const (
	Const Op = iota // Bits; it stands in no list of statements
	Load            // from Place
	Len             // of the table Place
	Add
	Sub
	Mul
	MulHigh // the upper half of a product of uint64s
	Div
	Rem
	And
	Or
	Xor
	AndNot
	Shl
	Shr
	Neg
	Not
	Min
	Max
	Equal
	Less
	LessEqual
	Convert // a float saturates as an integer, and NaN becomes 0
	Bitcast
	Abs
	Sqrt
	Floor
	Ceil
	Trunc
	RoundToEven
	OnesCount // of an unsigned integer, as the same type
	BitLen
	RowBit // the row's own, in the table of uint64s Place
)

// A Value is a number or a boolean that is computed once.
type Value struct {
	Op    Op
	Type  Type
	Args  []*Value
	Bits  uint64 // a signed integer's are extended to 64
	Place Place
}

// MayPanic reports whether the value must be computed even if nothing uses it.
func (v *Value) MayPanic() bool {
	switch v.Op {
	case Div, Rem:
		return v.Type.IsInteger() && (v.Args[1].Op != Const || v.Args[1].Bits == 0)
	case Shl, Shr:
		count := v.Args[1]
		return count.Type.IsSigned() && (count.Op != Const || int64(count.Bits) < 0)
	}
	return false
}

// Walk yields the statements of a list and of the lists within it, in order.
func Walk(list []Stmt) iter.Seq[Stmt] {
	return func(yield func(Stmt) bool) { walk(list, yield) }
}

func walk(list []Stmt, yield func(Stmt) bool) bool {
	for _, s := range list {
		if !yield(s) {
			return false
		}
		for _, inner := range lists(s) {
			if !walk(*inner, yield) {
				return false
			}
		}
	}
	return true
}

func lists(s Stmt) []*[]Stmt {
	switch s := s.(type) {
	case *If:
		return []*[]Stmt{&s.Then, &s.Else}
	case *Block:
		return []*[]Stmt{&s.Body}
	}
	return nil
}

// PlaceOf returns the place that s names. Its root is nil if there is none.
func PlaceOf(s Stmt) Place {
	switch s := s.(type) {
	case *Value:
		return s.Place
	case *Store:
		return s.Place
	case *CheckIndex:
		return s.Place
	}
	return Place{}
}

// Uses returns the values that s itself reads.
func Uses(s Stmt) []*Value {
	values := PlaceOf(s).Indexes()
	switch s := s.(type) {
	case *Value:
		return append(values, s.Args...)
	case *Store:
		return append(values, s.Value)
	case *If:
		return append(values, s.Cond)
	}
	return values
}

// Leaves reports whether some statement of the list breaks out of block.
func Leaves(list []Stmt, block *Block) bool {
	for s := range Walk(list) {
		if b, ok := s.(*Break); ok && b.Out == block {
			return true
		}
	}
	return false
}

// Ends reports whether control never reaches the end of the list.
func Ends(list []Stmt) bool {
	if len(list) == 0 {
		return false
	}
	switch s := list[len(list)-1].(type) {
	case *Break, *Panic:
		return true
	case *If:
		return Ends(s.Then) && Ends(s.Else)
	case *Block:
		return (s.Loops || Ends(s.Body)) && !Leaves(s.Body, s)
	}
	return false
}

// Writes reports whether the kernel stores to the root.
func (k *Kernel) Writes(root *Root) bool {
	for s := range Walk(k.Body) {
		if store, ok := s.(*Store); ok && store.Place.Root == root {
			return true
		}
	}
	return false
}

// Roots returns the parameters and then the implied roots.
func (k *Kernel) Roots() []*Root {
	return append(k.Params[:len(k.Params):len(k.Params)], k.Implied...)
}
