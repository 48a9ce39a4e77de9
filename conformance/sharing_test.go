package conformance

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

type species struct{ Births int }

type zoo struct {
	Animals []animal `swath:"entities"`
	Wolf    *species `swath:"t.wolf"`
}

type animal struct {
	Kind *species `swath:"t.kind"`
}

func exclusive(name string, step func(*store.World)) func(*store.World) []scheduler.System {
	return func(*store.World) []scheduler.System {
		return []scheduler.System{{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
			return s.Exclusive(func(w *store.World, _ scheduler.Task) error { step(w); return nil })
		}}}
	}
}

func TestSharedDataStaysShared(t *testing.T) {
	register := func(w *store.World) (store.Component[*species], store.Resource[*species]) {
		return store.Register[*species](w, "t.kind"), store.RegisterResource[*species](w, "t.wolf", nil)
	}
	breed := exclusive("breed", func(w *store.World) {
		kinds, wolf := register(w)
		for e := range w.Query(store.With(kinds)).Entities() {
			if kind, _ := kinds.Get(e); kind == wolf.Get() {
				kind.Births++
			}
		}
	})
	wolf, bred := &species{}, &species{2}
	Test(t, Suite[zoo, float64]{
		Build: func(w *store.World) []scheduler.System { register(w); return breed(w) },
		Specs: map[string]func(zoo, float64) zoo{"breed": func(z zoo, _ float64) zoo {
			for _, a := range z.Animals {
				if a.Kind == z.Wolf {
					a.Kind.Births++
				}
			}
			return z
		}},
		Cases: []Case[zoo, float64]{{
			Name:   "two wolves",
			Before: zoo{[]animal{{wolf}, {wolf}, {&species{}}}, wolf},
			After:  &zoo{[]animal{{bred}, {bred}, {&species{}}}, bred},
		}},
	})
}

func TestOptionalComponentsAreNotShared(t *testing.T) {
	s, speed := sound(), 2.0
	move := s.Specs["move"]
	s.Specs["move"] = func(before state, dt float64) state {
		if p := before.Points; len(p) == 2 && p[0].V == p[1].V {
			panic("the two points have one velocity")
		}
		return move(before, dt)
	}
	s.Generate, s.Cases = nil, []example{{Name: "alike", Args: 1, Before: state{Points: []point{{V: &speed}, {V: &speed}}}}}
	Test(t, s)
}

func TestStandardValuesCompareAsInTheChecksum(t *testing.T) {
	type values struct {
		When time.Time
		Addr netip.Addr
	}
	type holder struct {
		V values `swath:"t.values"`
	}
	now, addr := time.Now(), netip.MustParseAddr("10.0.0.1")
	for name, c := range map[string]struct {
		got, want values
		differ    bool
	}{
		"monotonic reading": {values{When: now}, values{When: now.Round(0)}, false},
		"zone":              {values{When: now.In(time.FixedZone("A", 60))}, values{When: now.In(time.FixedZone("A", 120))}, true},
		"address family":    {values{Addr: addr}, values{Addr: netip.AddrFrom16(addr.As16())}, true},
	} {
		set := exclusive("set", func(w *store.World) { store.RegisterResource(w, "t.values", values{}).Set(c.got) })
		log := record(t, Suite[holder, float64]{
			Build: func(w *store.World) []scheduler.System {
				store.RegisterResource(w, "t.values", values{})
				return set(w)
			},
			Specs: map[string]func(holder, float64) holder{"set": func(holder, float64) holder { return holder{c.want} }},
			Cases: []Case[holder, float64]{{Name: name}},
		})
		if strings.Contains(log, "differs from its spec") != c.differ || strings.Contains(log, "FAIL") != c.differ {
			t.Errorf("%s:\n%s", name, log)
		}
	}
}
