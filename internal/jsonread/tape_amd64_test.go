//go:build gc && !purego

package jsonread

import (
	"testing"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

func TestRuledOutInstructionsKeepSimdjsonOut(t *testing.T) {
	if !SIMD {
		t.Skip("simdjson cannot run here")
	}
	features := map[string]*bool{"avx2": &cpu.X86.HasAVX2, "pclmulqdq": &cpu.X86.HasPCLMULQDQ}
	if cpuid.CPU.Has(cpuid.AVX512F) {
		features["avx512f"], features["avx512bw"] = &cpu.X86.HasAVX512F, &cpu.X86.HasAVX512BW
	}
	for name, has := range features {
		*has = false
		if allowed() {
			t.Errorf("allowed without %s", name)
		}
		*has = true
	}
}
