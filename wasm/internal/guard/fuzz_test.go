package guard_test

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/tetratelabs/wazero"

	"github.com/swath-ecs/swath/wasm/internal/guard"
)

// withoutCustomSections removes what Rewrite drops unread, and so cannot
// vouch for, from a module that it accepted.
func withoutCustomSections(module []byte) []byte {
	out := []byte(coreHeader)
	for rest := module[len(coreHeader):]; len(rest) > 0; {
		size, width := binary.Uvarint(rest[1:])
		end := 1 + width + int(size)
		if rest[0] != 0 {
			out = append(out, rest[:end]...)
		}
		rest = rest[end:]
	}
	return out
}

// verdict is compile with wazero's own panics as errors.
func verdict(module []byte) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	return compile(wazero.NewRuntimeConfig(), module)
}

func checkSameVerdict(t *testing.T, core []byte, meter bool) {
	out, err := guard.Rewrite(core, guard.Options{Meter: meter, MatchNaNs: meter, MaxPages: 64})
	if err != nil {
		return
	}
	if before, after := verdict(withoutCustomSections(core)), verdict(out); (before == nil) != (after == nil) {
		t.Fatalf("wazero on the original: %v\non the output: %v", before, after)
	}
}

func FuzzRewrite(f *testing.F) {
	for _, p := range samples {
		f.Add(p.binary(), true)
		f.Add(p.binary(), false)
	}
	f.Add([]byte(component), true)
	f.Fuzz(func(t *testing.T, data []byte, meter bool) {
		if core, err := guard.Unwrap(data, isRun); err == nil {
			checkSameVerdict(t, core, meter)
		}
	})
}

// FuzzFunction varies one body, whose length FuzzRewrite can seldom change.
func FuzzFunction(f *testing.F) {
	for _, p := range samples {
		f.Add(p.code[0])
	}
	f.Fuzz(func(t *testing.T, body string) {
		p := everywhere
		p.code = append([]string{body}, p.code[1:]...)
		checkSameVerdict(t, p.binary(), true)
	})
}

func TestEveryOpcodeThatWazeroRunsIsAccepted(t *testing.T) {
	var opcodes []string
	for i := range 256 {
		opcodes = append(opcodes, string([]byte{byte(i)}), "\xfc"+u32(i), "\xfd"+u32(i))
	}
	valid := 0
	for _, op := range opcodes {
		for _, immediates := range []string{"", "\x00", "\x00\x00", "\x00\x06", "\x00\x06\x00", "\x70"} {
			p := everywhere
			p.code = append([]string{fn(asm("unreachable"), op, immediates, asm("unreachable"))}, p.code[1:]...)
			_, err := guard.Rewrite(p.binary(), metered)
			if compile(wazero.NewRuntimeConfigInterpreter(), p.binary()) == nil {
				if valid++; err != nil {
					t.Errorf("% x % x: %v", op, immediates, err)
				}
			}
		}
	}
	if valid < 1000 {
		t.Errorf("only %d valid instructions tried", valid)
	}
}
