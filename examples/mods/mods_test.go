package mods_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/modbuild"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/wasm"
)

type vec = motion.Vec3[float32]

const dt = 1.0 / 60

// A stage is a world of several tables, with disabled entities and ones that
// lack a position or a velocity.
type stage struct {
	t      *testing.T
	world  *store.World
	motion motion.Components[float32]
	engine *plugin.Engine
	host   *wasm.Host
}

func newStage(t *testing.T, entities int) *stage {
	w := store.NewWorld()
	m := motion.Register[float32](w)
	for i := range entities {
		f := float32(i)
		e := w.Spawn(m.Position.Of(vec{X: f / 3, Y: -f, Z: 0.1}), m.Velocity.Of(vec{X: 1 / (f + 1), Y: f / 7, Z: -9}))
		switch i % 7 {
		case 1:
			m.Mass.Add(e, f)
		case 2:
			m.Position.Remove(e)
		case 3:
			m.Velocity.Remove(e)
		case 4:
			w.Disable(e)
		}
	}
	engine, err := plugin.NewEngine(w, plugin.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { check.OK(t, engine.Close()) })
	host := wasm.NewHost(engine, wasm.Options{Report: func(err *wasm.Error) { t.Fatal(err) }})
	check.OK(t, host.Expose(m.Position, m.Velocity))
	return &stage{t, w, m, engine, host}
}

func (s *stage) install(mod *wasm.Mod) *stage {
	check.OK(s.t, s.engine.Install(s.host.Plugin(mod)))
	return s
}

func (s *stage) run(frames int) (checksum uint64) {
	for range frames {
		check.OK(s.t, s.engine.Scheduler().Step(dt))
	}
	return s.world.Checksum()
}

func compile(t *testing.T, dir string, code []byte, limits wasm.Limits) *wasm.Mod {
	manifest, err := os.ReadFile(filepath.Join(dir, "mod.json"))
	check.OK(t, err)
	mod, err := wasm.Compile(manifest, code, limits)
	if err != nil {
		t.Fatal(err)
	}
	return mod
}

func checkAdvances(t *testing.T, mod *wasm.Mod, entities, frames int) {
	t.Helper()
	builtIn := newStage(t, entities)
	check.OK(t, builtIn.engine.Scheduler().Add(builtIn.motion.Advance()))
	check.Equal(t, "checksum", newStage(t, entities).install(mod).run(frames), builtIn.run(frames))
}

func goGuest(t *testing.T, dir string) []byte {
	if testing.Short() {
		t.Skip("compiling a Go guest takes seconds")
	}
	return modbuild.Go(t, dir)
}

var cSources = []string{"advance-c/advance.c", "columns-c/columns.c"}

func TestCModsGiveTheBuiltInChecksum(t *testing.T) {
	for _, source := range cSources {
		for _, variant := range []struct {
			name, flag string
			wrapped    bool
		}{
			{"core", "-msimd128", false}, {"cm32p2", "-DSWATH_CM32P2", false},
			{"component", "-mno-simd128", true}, {"cm32p2 component", "-DSWATH_CM32P2", true},
		} {
			dir := filepath.Dir(source)
			t.Run(dir+"/"+variant.name, func(t *testing.T) {
				code := modbuild.C(t, source, "-Wall", "-Wextra", "-Werror", variant.flag)
				check.Equal(t, "the second spelling", bytes.Contains(code, []byte("cm32p2_memory")), variant.flag == "-DSWATH_CM32P2")
				if variant.wrapped {
					if testing.Short() && variant.name != "component" {
						t.Skip("jco takes a second")
					}
					code = modbuild.Component(t, code)
					check.Equal(t, "header", string(code[:8]), "\x00asm\x0d\x00\x01\x00")
				}
				mod := compile(t, dir, code, wasm.Limits{})
				checkAdvances(t, mod, 0, 2)
				checkAdvances(t, mod, 10_000, 3) // enough that memory must grow
			})
		}
	}
}

func TestCModsRefuseAWorldOfFloat64(t *testing.T) {
	for _, source := range cSources {
		w := store.NewWorld()
		m := motion.Register[float64](w)
		w.Spawn(m.Position.Of(motion.Vec3[float64]{}), m.Velocity.Of(motion.Vec3[float64]{X: 1}))
		engine, err := plugin.NewEngine(w, plugin.Options{})
		check.OK(t, err)
		host := wasm.NewHost(engine, wasm.Options{})
		check.OK(t, host.Expose(m.Position, m.Velocity))
		mod := compile(t, filepath.Dir(source), modbuild.C(t, source), wasm.Limits{})
		check.OK(t, engine.Install(host.Plugin(mod)))
		check.Error(t, host.Call(mod.Manifest().ID, 0), wasm.ErrReturned.Error())
		check.OK(t, engine.Close())
	}
}

// Our declaration of the contract could share a mistake with the header.
func TestComponentOfTheContractsOwnWIT(t *testing.T) {
	code := modbuild.ComponentOf(t, modbuild.C(t, "advance-c/advance.c"), "testdata/ecs.wit")
	checkAdvances(t, compile(t, "advance-c", code, wasm.Limits{}), 100, 3)
}

// A mod that kept even its lists of entities would pass the limit.
func TestCModsKeepTheirMemoryFlat(t *testing.T) {
	for _, source := range cSources {
		mod := compile(t, filepath.Dir(source), modbuild.C(t, source), wasm.Limits{MaxMemory: 128 << 10})
		checkAdvances(t, mod, 21, 3000)
	}
}

func TestGoAdvanceGivesTheBuiltInChecksum(t *testing.T) {
	code := goGuest(t, "advance-go")
	t.Run("core", func(t *testing.T) {
		// A mod that kept the values it reads would pass the limit.
		checkAdvances(t, compile(t, "advance-go", code, wasm.Limits{MaxMemory: 8 << 20}), 300, 2000)
	})
	t.Run("component", func(t *testing.T) {
		checkAdvances(t, compile(t, "advance-go", modbuild.Component(t, code), wasm.Limits{}), 100, 3)
	})
}

func TestWanderKeepsItsStateInTheWorld(t *testing.T) {
	mod := compile(t, "wander-go", goGuest(t, "wander-go"), wasm.Limits{})
	s := newStage(t, 50).install(mod)
	e := s.world.Spawn(s.motion.Velocity.Of(vec{}))
	s.run(1)
	first, _ := s.motion.Velocity.Get(e)
	if first.X == 0 || first.Y != 0 || first.Z == 0 {
		t.Fatalf("the first frame gave the velocity %v", first)
	}
	check.OK(t, s.host.Reload(mod))
	s.run(1)
	second, _ := s.motion.Velocity.Get(e)
	check.Equal(t, "velocity after one more push the same way", second, vec{X: 2 * first.X, Z: 2 * first.Z})

	seeded := func(seed uint64) uint64 {
		s := newStage(t, 50).install(mod)
		s.world.SetSeed(seed)
		s.run(100)
		s.world.SetSeed(0) // so that only its effects count
		return s.world.Checksum()
	}
	check.Equal(t, "the same seed's checksum", seeded(1), seeded(1))
	check.Equal(t, "another seed changing it", seeded(1) != seeded(2), true)
}
