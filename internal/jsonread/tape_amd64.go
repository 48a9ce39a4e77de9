//go:build gc && !purego

package jsonread

import (
	"bytes"
	"math"
	"sync"

	"github.com/klauspost/cpuid/v2"
	"github.com/minio/simdjson-go"
	"golang.org/x/sys/cpu"
)

// SIMD reports whether simdjson can run here. Its own check ignores GODEBUG.
var SIMD = simdjson.SupportedCPU() && allowed()

// allowed reports whether x/sys permits every instruction that simdjson would
// use. It takes AVX-512 wherever cpuid finds it, and cannot be told otherwise
// short of changing cpuid's answer for the whole program.
func allowed() bool {
	x := &cpu.X86
	wide := x.HasAVX512 && x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL
	return x.HasAVX && x.HasAVX2 && x.HasPCLMULQDQ && x.HasBMI1 && x.HasBMI2 && x.HasPOPCNT &&
		(wide || !cpuid.CPU.Has(cpuid.AVX512F))
}

// tape reads simdjson's output: a word per token, with the tag in the top byte,
// and a second word for a number's bits or a string's length.
type tape struct {
	parsing sync.WaitGroup
	input   []byte
	parsed  *simdjson.ParsedJson
	words   []uint64 // those not yet read; nil unless a chunk was parsed
}

// start begins to parse a chunk of comma-separated values.
func (t *tape) start(chunk []byte) {
	t.parsing.Go(func() {
		// A single huge element would undo the bound on memory.
		if len(chunk) > 4*chunkBytes || misleading(chunk) {
			return
		}
		t.input = append(append(append(t.input[:0], '['), chunk...), ']')
		var err error
		if t.parsed, err = simdjson.Parse(t.input, t.parsed, simdjson.WithCopyStrings(false)); err == nil {
			t.words = t.parsed.Tape[1:] // past the root
		}
	})
}

func (t *tape) wait() { t.parsing.Wait() }

// each reads the values of the chunk, if one was started. It returns how many
// it got through and whether that was all of them.
func (t *tape) each(read func(Reader)) (done int, all bool) {
	if t.wait(); t.words == nil {
		return 0, false
	}
	failed := try(func() {
		for ; t.Element(done); done++ {
			read(t)
		}
	})
	t.words = nil
	return done, failed == nil && done > 0
}

// misleading reports whether simdjson might misjudge the text. It lets through
// bad escapes, a NUL after true and numbers like -01.5, and reads -0 as 0.
func misleading(b []byte) bool {
	if bytes.IndexByte(b, '\\') >= 0 || bytes.IndexByte(b, 0) >= 0 {
		return true
	}
	for i := 0; ; i++ {
		skipped := bytes.IndexByte(b[i:], '-')
		if skipped < 0 {
			return false
		}
		i += skipped
		inExponent := i > 0 && b[i-1]|0x20 == 'e'
		if i+1 < len(b) && b[i+1] == '0' && !inExponent && (i+2 == len(b) || b[i+2] != '.') {
			return true
		}
	}
}

func (t *tape) tag() simdjson.Tag { return simdjson.Tag(t.words[0] >> simdjson.JSONTAGOFFSET) }

// Offset is of no use, and of no consequence: the portable parser reads a
// failed element again.
func (t *tape) Offset() int { return 0 }

func (t *tape) Peek() Kind {
	switch tag := t.tag(); tag {
	case simdjson.TagInteger, simdjson.TagUint, simdjson.TagFloat:
		return Number
	default:
		return kinds[tag] // the other tags are their tokens' first bytes
	}
}

func (t *tape) Member(i int) bool {
	return t.step(i, simdjson.TagObjectStart, simdjson.TagObjectEnd)
}

func (t *tape) Element(i int) bool {
	return t.step(i, simdjson.TagArrayStart, simdjson.TagArrayEnd)
}

func (t *tape) step(i int, opener, closer simdjson.Tag) bool {
	if i == 0 {
		if t.tag() != opener {
			doubt()
		}
		t.words = t.words[1:]
	}
	if t.tag() != closer {
		return true
	}
	t.words = t.words[1:]
	return false
}

func (t *tape) Key() []byte { return t.Text() }

func (t *tape) Text() []byte {
	if t.tag() != simdjson.TagString || t.words[0]&simdjson.STRINGBUFBIT != 0 {
		doubt()
	}
	s := t.parsed.Message[t.words[0]&simdjson.JSONVALUEMASK:][:t.words[1]]
	t.words = t.words[2:]
	return s
}

func (t *tape) Bool() bool {
	tag := t.tag()
	if kinds[tag] != Bool {
		doubt()
	}
	t.words = t.words[1:]
	return tag == simdjson.TagBoolTrue
}

func (t *tape) Float(bits int) float64 {
	var f float64
	switch t.tag() {
	case simdjson.TagFloat:
		f = math.Float64frombits(t.words[1])
	case simdjson.TagInteger:
		f = float64(int64(t.words[1]))
	default:
		doubt()
	}
	t.words = t.words[2:]
	f, ok := narrow(f, bits)
	if !ok {
		doubt()
	}
	return f
}

func (t *tape) Integer() (magnitude uint64, negative bool) {
	tag := t.tag()
	if tag != simdjson.TagInteger && tag != simdjson.TagUint {
		doubt()
	}
	magnitude, t.words = t.words[1], t.words[2:]
	if tag == simdjson.TagInteger && int64(magnitude) < 0 {
		return -magnitude, true
	}
	return magnitude, false
}
