package kernels

import (
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"

	"github.com/swath-ecs/swath/kernels/asm"
)

// CPUInfo describes the processor.
type CPUInfo struct {
	Brand          string   // empty when unknown
	Features       []string // those found among the ones that some level needs
	Cores          int      // logical cores this process may use
	L1Data, L2, L3 int      // cache sizes in bytes, 0 when unknown
}

// CPU describes the processor. It lists a feature even if GODEBUG or the build
// keeps the kernels from using it.
func CPU() CPUInfo {
	info := CPUInfo{
		Brand:  strings.TrimSpace(cpuid.CPU.BrandName),
		Cores:  runtime.NumCPU(),
		L1Data: max(cpuid.CPU.Cache.L1D, 0),
		L2:     max(cpuid.CPU.Cache.L2, 0),
		L3:     max(cpuid.CPU.Cache.L3, 0),
	}
	for _, f := range x86Features() {
		if f.found {
			info.Features = append(info.Features, f.name)
		}
	}
	if runtime.GOARCH == "arm64" {
		info.Features = append(info.Features, "neon")
	}
	return info
}

type feature struct {
	name    string
	level   Level // the lowest level that needs it
	found   bool
	enabled bool // cpuid ignores GODEBUG, so x/sys/cpu has a veto
}

func x86Features() []feature {
	has := cpuid.CPU.Has
	return []feature{
		{"avx", AVX2, has(cpuid.AVX), cpu.X86.HasAVX},
		{"avx2", AVX2, has(cpuid.AVX2), cpu.X86.HasAVX2},
		{"avx512f", AVX512, has(cpuid.AVX512F), cpu.X86.HasAVX512F},
		{"avx512dq", AVX512, has(cpuid.AVX512DQ), cpu.X86.HasAVX512DQ},
		{"avx512bw", AVX512, has(cpuid.AVX512BW), cpu.X86.HasAVX512BW},
		{"avx512vl", AVX512, has(cpuid.AVX512VL), cpu.X86.HasAVX512VL},
	}
}

// obstacle returns why level l cannot run, or "" if it can.
func obstacle(l Level) string {
	var arch string
	switch l {
	case Scalar:
		return ""
	case AVX2, AVX512:
		arch = "amd64"
	case NEON:
		arch = "arm64"
	default:
		return "there is no such level"
	}
	switch {
	case runtime.GOARCH != arch:
		return "it needs " + arch + " and this program was built for " + runtime.GOARCH
	case !asm.Built:
		return "builds with -race or the purego tag have no assembly"
	case l == NEON:
		// Go itself requires NEON, and cpuid cannot see it on Windows.
		return ""
	}
	for _, f := range x86Features() {
		switch {
		case f.level > l:
		case !f.found:
			return "the CPU lacks " + f.name
		case !f.enabled:
			return f.name + " is switched off by GODEBUG or the operating system"
		}
	}
	return ""
}
