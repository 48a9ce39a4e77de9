package guard

const (
	typeI32       = 0x7f
	typeI64       = 0x7e
	typeF32       = 0x7d
	typeF64       = 0x7c
	typeV128      = 0x7b
	typeFuncref   = 0x70
	typeExternref = 0x6f
	typeFunc      = 0x60
	typeEmpty     = 0x40
)

// Features beyond WebAssembly 2.0, as errors name them.
const (
	exceptions   = "exceptions"
	extendedInit = "extended constant expressions"
	gcTypes      = "GC and typed function references"
	memory64     = "memory64"
	multiMemory  = "multi-memory"
	relaxedSIMD  = "relaxed SIMD"
	tailCalls    = "tail calls"
	threads      = "threads"
)

// A signature counts the values that a function or block takes and gives.
type signature struct{ params, results uint32 }

func (m *module) typeSection(r *reader) []byte {
	start := r.pos
	for range r.count("types", MaxTypes) {
		switch form := r.byte(); form {
		case typeFunc:
		case 0x4e, 0x4f, 0x50, 0x5e, 0x5f:
			r.unsupported(gcTypes)
		default:
			r.failf("unknown form of type %#x", form)
		}
		m.types = append(m.types, signature{r.valueTypes("parameters"), r.valueTypes("results")})
	}
	return r.since(start)
}

func (r *reader) valueTypes(what string) uint32 {
	n := r.count(what, MaxParams)
	for range n {
		r.valueType()
	}
	return n
}

func (r *reader) valueType() {
	if t := r.peek(); typeV128 <= t && t <= typeI32 {
		r.byte()
		return
	}
	r.refType()
}

func (r *reader) refType() byte {
	t := r.byte()
	switch {
	case t == typeFuncref || t == typeExternref:
	case t == 0x69 || t == 0x74:
		r.unsupported(exceptions)
	case t == 0x63 || t == 0x64 || t == typeEmpty || 0x6a <= t && t <= 0x73:
		r.unsupported(gcTypes)
	default:
		r.failf("unexpected type %#x", t)
	}
	return t
}

func (m *module) blockType(r *reader) signature {
	switch t := r.peek(); {
	case t == typeEmpty:
		r.byte()
		return signature{}
	case typeEmpty < t && t < 0x80:
		r.valueType()
		return signature{results: 1}
	}
	i := m.typeIndex(r)
	if r.ok() && r.data[r.pos-1]&0x40 != 0 { // the index is signed
		r.failf("negative block type")
	}
	if !r.ok() {
		return signature{}
	}
	return m.types[i]
}
