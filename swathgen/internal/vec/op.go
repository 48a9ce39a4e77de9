package vec

// An Op is what an instruction does.
type Op uint8

// The operations. Those before Load are pure: their results depend on their
// operands and on memory that the routine never writes.
const (
	Const        Op = iota // Imm in every 64 bits; a mask is all true or all false
	Literal                // the bytes of Data
	SplatWord              // parameter Param, which is a count
	Fetch                  // Size bytes at parameter Param plus Imm, plus lane 0 of A if there is one
	Stash                  // A where GatherPieces can read its lanes one by one
	GatherPieces           // a vector of Size bytes at a time, as Fetch, for the 32-bit lanes of the stash A from number Stride on
	Gather                 // as Fetch, for each 32-bit lane of A (for I64, of half Stride), from the word B if there is one

	Add
	Sub
	Mul
	MulWide // the 64-bit product of the unsigned low halves
	Div     // of floats, or of unsigned I64 by a divisor that is not zero
	And     // this and the next three also take masks
	Or
	Xor
	AndNot // A &^ B
	Not    // of a mask
	Shl    // by Imm
	Shr
	Sar
	ShlBy // by the lanes of B, which are at most the bits in a lane
	ShrBy
	SarBy
	Min // as Go's min, on floats and I32
	Max
	MinU // on I32
	MaxU
	AtMost  // B if B < A, else A, on floats
	AtLeast // B if B > A, else A, on floats
	Sqrt
	Floor
	Ceil
	Trunc
	Nearest // ties go to even

	Equal
	Less      // signed
	LessEqual // on floats
	Below     // unsigned
	Select    // B where A, else C
	ToFloat   // from the signed integer of the same size
	ToInt     // toward zero; too small a float gives the least integer, and too large a one or NaN anything

	// These turn half Imm of A into 64-bit lanes.
	WidenSigned
	WidenUnsigned
	WidenFloat
	WidenToFloat // from I32
	WidenMask

	// These turn the 64-bit lanes of A and then B into 32-bit ones.
	NarrowFloat
	NarrowToInt // from F64, as ToInt
	NarrowMask

	Even      // the even lanes of A, then of B
	Odd       // the odd ones
	ZipLow    // the lower halves of A and B, lane by lane in turn
	ZipHigh   // the upper halves
	Blend     // B in the lanes whose bit of Imm is set, else A
	PermuteBy // for each I32 lane of B, that lane of A; the number wraps around
	Permute   // lane Data[i] of A in lane i; if Masked, of A and then B

	// These read at A plus Imm.
	Load
	LoadPieces // Size bytes every Stride; a piece smaller than a lane gets a lane of its own
	LoadBits   // a mask of the bits from number A plus Imm on, of those that the word B points to
	Splat      // one lane
	LoadWord   // or 32 bits without a sign, if Size is 4

	Parameter // the word Param
	RowOf     // parameter Param plus A times Stride
	Number    // the word Imm
	Advance   // the word A plus Imm
	Remaining // parameter Param minus A
	Undefined // begins the life of a variable
	Copy

	// These have effects. The stores write B at A plus Imm.
	Store       // if Masked and Size is not zero, just the lanes whose bit of Size is set
	StorePieces // the inverse of LoadPieces
	StoreFirst  // lane 0 alone
	StoreBits   // a bit for each I32 lane of the mask B, and of C if B alone fills no byte
	Prefetch
	PrefetchFar // into the second-level cache, for what is not needed soon
	Pause       // lets the runtime stop the goroutine, and move its stack
	Here        // is Label
	Jump
	JumpIfAny // lane of the mask A is true
	JumpIfNone
	JumpIfBelow // the word A is less than Imm
	JumpIfAtLeast
	Return // with A, if the routine has a result
)

var opNames = [...]string{
	"const", "literal", "splatword", "fetch", "stash", "gatherpieces", "gather",
	"add", "sub", "mul", "mulwide", "div", "and", "or", "xor", "andnot", "not",
	"shl", "shr", "sar", "shlby", "shrby", "sarby", "min", "max", "minu", "maxu", "atmost", "atleast",
	"sqrt", "floor", "ceil", "trunc", "nearest",
	"equal", "less", "lessequal", "below", "select", "tofloat", "toint",
	"widensigned", "widenunsigned", "widenfloat", "widentofloat", "widenmask",
	"narrowfloat", "narrowtoint", "narrowmask",
	"even", "odd", "ziplow", "ziphigh", "blend", "permuteby", "permute",
	"load", "loadpieces", "loadbits", "splat", "loadword",
	"parameter", "rowof", "number", "advance", "remaining", "undefined", "copy",
	"store", "storepieces", "storefirst", "storebits", "prefetch", "prefetchfar", "pause",
	"here", "jump", "jumpifany", "jumpifnone", "jumpifbelow", "jumpifatleast", Return: "return",
}

func (o Op) String() string { return opNames[o] }

func (o Op) pure() bool      { return o < Load }
func (o Op) hasEffect() bool { return o >= Store }
func (o Op) endsBlock() bool { return o >= Pause }
func (o Op) compares() bool  { return Equal <= o && o <= Below }

// LaneWise reports whether each lane of the result depends on that lane of the
// operands alone.
func (o Op) LaneWise() bool { return Add <= o && o <= ToInt }

// Commutes reports whether A and B may change places. Which of two NaNs gives
// its payload to the result is not specified.
func (o Op) Commutes() bool {
	switch o {
	case Add, Mul, MulWide, And, Or, Xor, Min, Max, MinU, MaxU, Equal:
		return true
	}
	return false
}
