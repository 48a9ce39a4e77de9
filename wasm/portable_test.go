package wasm_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/wasm"
)

// These tests assemble their mods, so they also run where no compiler can be
// started: with GOARCH=arm64 under qemu, and with GOOS=js under node.

func sized(s string) string { return string(binary.AppendUvarint(nil, uint64(len(s)))) + s }

func i32(n int) string {
	return string([]byte{0x41, byte(n) | 0x80, byte(n>>7) | 0x80, byte(n>>14) | 0x80, byte(n >> 21)})
}

const dataAt = 64

// assembled returns a mod whose system runs code and has two i32 locals, 2 and 3.
// Function 0 is insert-entity-component, and function 3 calls itself as many
// times as its argument says. Its memory has the data at dataAt.
func assembled(code, data string) []byte {
	const bundle = "manifold:ecs/resource-bundle@0.2.0"
	return []byte("\x00asm\x01\x00\x00\x00" +
		"\x01" + sized("\x03\x60\x05\x7f\x7e\x7e\x7f\x7f\x00\x60\x01\x7f\x00\x60\x02\x7f\x7f\x01\x7f") +
		"\x02" + sized("\x02"+sized(bundle)+sized("[method]resource-bundle-handle.insert-entity-component")+"\x00\x00"+
		sized(bundle)+sized("[resource-drop]resource-bundle-handle")+"\x00\x01") +
		"\x03" + sized("\x02\x02\x01") + "\x04" + sized("\x01\x70\x00\x01") + "\x05" + sized("\x01\x00\x01") +
		"\x07" + sized("\x02"+sized("memory")+"\x02\x00"+sized("manifold:ecs/plugin-systems@0.2.0#run-system")+"\x00\x02") +
		"\x0a" + sized("\x02"+sized("\x01\x02\x7f"+code+"\x20\x01\x10\x01\x41\x00\x0b")+
		sized("\x00\x20\x00\x04\x40\x20\x00\x41\x01\x6b\x10\x03\x0b\x0b")) +
		"\x0b" + sized("\x01\x00"+i32(dataAt)+"\x0b"+sized(data)))
}

func (r *rig) installCode(code, data string) {
	r.Helper()
	m := r.compile(assembled(code, data), "acme.mod", system{Name: "act", Writes: names("acme.out")})
	check.OK(r, r.engine.Install(r.host.Plugin(m)))
}

// i64 is an i64.const.
func i64(n uint64) string {
	code := []byte{0x42}
	for shift := 0; shift < 63; shift += 7 {
		code = append(code, byte(n>>shift)|0x80)
	}
	return string(append(code, byte(n>>63)*0x7f))
}

// The values are both zeros, ±1, both infinities, and quiet and signalling NaNs of both signs.
var specials = map[int][]uint64{
	4: {0, 1 << 31, 0x3f800000, 0xbf800000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00000, 0x7fc12345, 0xffd00001, 0x7f800001, 0xffa00002},
	8: {0, 1 << 63, 0x3ff << 52, 0xbff << 52, 0x7ff << 52, 0xfff << 52, 0x7ff8 << 48, 0xfff8 << 48, 0x7ff8123456789abc, 0xfffa<<48 | 1, 0x7ff<<52 | 1, 0xfff4<<48 | 2},
}

// applyToSpecials returns what a mod gets from an instruction for each pair of
// specials. The instruction follows so many others of its kind in its function.
func applyToSpecials(t *testing.T, op string, width, operands, others int) []byte {
	var first, second []byte
	for _, a := range specials[width] {
		for _, b := range specials[width] {
			first = append(first, binary.LittleEndian.AppendUint64(nil, a)[:width]...)
			second = append(second, binary.LittleEndian.AppendUint64(nil, b)[:width]...)
		}
	}
	load, store, step := map[int]string{4: "\x2a", 8: "\x2b"}[width], map[int]string{4: "\x38", 8: "\x39"}[width], width
	switch op {
	case "\xb6": // demote
		store = "\x38"
	case "\xbb": // promote
		store, step = "\x39", 8
	}
	if op[0] == 0xfd {
		load, store, step = "\xfd\x00", "\xfd\x0b", 16
	}
	at := func(access string, offset int) string {
		return access + "\x00" + string(binary.AppendUvarint(nil, uint64(dataAt+offset)))
	}
	size, apply := len(first), "\x20\x02"+at(load, 0)
	if operands == 2 {
		apply += "\x20\x02" + at(load, size)
	} else {
		first = second
	}
	apply += op
	r := newRig(t)
	e := r.w.Spawn()
	r.installCode(strings.Repeat(apply+"\x1a", others)+
		"\x03\x40\x20\x02"+apply+at(store, 2*size)+"\x20\x02"+i32(step)+"\x6a\x22\x02"+i32(size)+"\x49\x0d\x00\x0b"+
		"\x20\x01"+i64(uint64(e))+i64(wasm.TypeID("acme.out"))+i32(dataAt+2*size)+i32(size)+"\x10\x00", string(first)+string(second))
	r.quiet()
	out, _ := r.host.Novel(e, "acme.out")
	check.Equal(t, "bytes of results", len(out), size)
	return out
}

func TestNaNsHaveTheSameBitsOnEveryHost(t *testing.T) {
	// The hashes are of what wazero's code for amd64 gives.
	for _, c := range []struct {
		name            string
		vector          bool
		width, operands int
		ops             string
		want            uint32
	}{
		{"f32 sign", false, 4, 1, "\x8b\x8c", 0xbf573ff5},
		{"f32 unary", false, 4, 1, "\x8d\x8e\x8f\x90\x91", 0x1f54f08d},
		{"f32 binary", false, 4, 2, "\x92\x93\x94\x95", 0xa56d0a95},
		{"f32 min, max", false, 4, 2, "\x96\x97", 0x9c4b7b3d},
		{"f32 copysign", false, 4, 2, "\x98", 0x33850afd},
		{"f32 promote", false, 4, 1, "\xbb", 0x1db31fe5},
		{"f64 sign", false, 8, 1, "\x99\x9a", 0xa1f70665},
		{"f64 unary", false, 8, 1, "\x9b\x9c\x9d\x9e\x9f", 0xdef06b55},
		{"f64 binary", false, 8, 2, "\xa0\xa1\xa2\xa3", 0x6a701b5},
		{"f64 min, max", false, 8, 2, "\xa4\xa5", 0x1a0a9cf5},
		{"f64 copysign", false, 8, 2, "\xa6", 0x64027d45},
		{"f64 demote", false, 8, 1, "\xb6", 0xd60c719d},
		{"f32x4 sign", true, 4, 1, "\xe0\xe1", 0xbf573ff5},
		{"f32x4 unary", true, 4, 1, "\x67\x68\x69\x6a\xe3", 0x1f54f08d},
		{"f32x4 binary", true, 4, 2, "\xe4\xe5\xe6\xe7", 0xa56d0a95},
		{"f32x4 min, max", true, 4, 2, "\xe8\xe9", 0x7b1e6c45},
		{"f32x4 pmin, pmax", true, 4, 2, "\xea\xeb", 0x284674b5},
		{"f32x4 promote", true, 4, 1, "\x5f", 0x702d6a55},
		{"f64x2 sign", true, 8, 1, "\xec\xed", 0xa1f70665},
		{"f64x2 unary", true, 8, 1, "\x74\x75\x7a\x94\xef", 0xdef06b55},
		{"f64x2 binary", true, 8, 2, "\xf0\xf1\xf2\xf3", 0x6a701b5},
		{"f64x2 min, max", true, 8, 2, "\xf4\xf5", 0xf6815985},
		{"f64x2 pmin, pmax", true, 8, 2, "\xf6\xf7", 0x34ac8ec5},
		{"f64x2 demote", true, 8, 1, "\x5e", 0x4bd5195d},
	} {
		for _, others := range []int{0, 256} { // a long function is rewritten in another way
			hash := fnv.New32a()
			for _, op := range []byte(c.ops) {
				code := []byte{op}
				if c.vector {
					code = binary.AppendUvarint([]byte{0xfd}, uint64(op))
				}
				hash.Write(applyToSpecials(t, string(code), c.width, c.operands, others))
			}
			if got := hash.Sum32(); got != c.want {
				t.Errorf("%s, after %d others: the hash is %#x, want %#x", c.name, others, got, c.want)
			}
		}
	}
	check.Equal(t, "0/0", fmt.Sprintf("%x", applyToSpecials(t, "\x95", 4, 2, 0)[:4]), "0000c0ff")
}

func TestAModMayCopeWithGrowthThatFails(t *testing.T) {
	const trapUnlessDenied = "\x41\x7f\x47\x04\x40\x00\x0b"
	for want, code := range map[string]string{"MaxMemory": i32(1<<14) + "\x40\x00", "a table": "\xd0\x70" + i32(1<<21) + "\xfc\x0f\x00"} {
		r := newRig(t)
		r.installCode(code+trapUnlessDenied, "")
		r.quiet()

		r = newRig(t)
		r.installCode(code+"\x00", "")
		r.frame()
		r.reported(wasm.ErrLimit, want, "unreachable")
		check.Equal(t, "also ErrTrap", errors.Is(r.reports[0], wasm.ErrTrap), false)
	}
}

// On js/wasm the stack at risk is node's, which fills soonest with --no-liftoff.
func TestRecursionEndsInATrapOnEveryHost(t *testing.T) {
	for _, trusted := range []bool{false, true} {
		r := newRig(t)
		r.limits.Trusted = trusted
		r.installCode(i32(1900)+"\x10\x03", "")
		r.quiet()
		r.quiet()

		r = newRig(t)
		r.limits = wasm.Limits{Trusted: trusted, MaxTime: 1 << 40}
		r.installCode("\x41\x7f\x10\x03", "")
		for range 2 {
			r.frame()
			r.reported(wasm.ErrTrap, "stack overflow")
		}
	}
}
