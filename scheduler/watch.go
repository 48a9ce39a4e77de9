package scheduler

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/compare"
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/store"
)

// Via is the way by which a change was made.
type Via string

// The ways.
const (
	ViaStep            Via = "step"              // with its accumulators and reductions
	ViaCommands        Via = "commands"          // with queued calls, a mod's writes, and the hooks that they set off
	ViaBirthsAndDeaths Via = "births and deaths" // those of [Births] and [Setup.Deaths], with their hooks
	ViaHost            Via = "host"              // outside the scheduler's systems, as by a rewind
)

// A Change is what one system, or the host, has done to a watched value.
type Change struct {
	// Frame is the number of frames that were complete. So a change between frames has that of the next.
	Frame uint64

	// System is empty for the host. For what a hook does during births and deaths,
	// it has all the tier's systems that declare any, as in "eat or starve".
	System string
	Via    Via

	Name   string       // of the component or resource, if there is one
	Entity store.Entity // zero for a resource

	// Old and New are deep copies, which the receiver may keep but not change. One is nil
	// if the entity was not alive or lacked the component.
	Old, New any

	// Fields are the paths at which they differ, such as "Pos.X", up to eight.
	// A path is empty if that is the whole value.
	Fields []string

	// Disabled says whether the entity is now. Disabling and enabling it are changes too, without Fields.
	Disabled bool

	text string // the fields with their values
}

const maxFields = 8

// String returns the change on one line, as in "frame 7: drag (step): 12v1 game.body: Vel.X 2 -> 1.5".
func (c Change) String() string {
	who, what := string(c.Via), c.Name
	if c.Via != ViaHost {
		who = fmt.Sprintf("%s (%s)", c.System, c.Via)
	}
	if c.Entity != 0 {
		what = c.Entity.String() + " " + cmp.Or(what, "alive")
	}
	return fmt.Sprintf("frame %d: %s: %s: %s", c.Frame, who, what, c.text)
}

// Watch calls report for each change to e's value of c, until stop is called. The entity
// need not have been born yet. For a resource it is zero. For a many-to-many relation or
// a graph, the value is a map from e's targets to the values on the links. If c is nil, the
// value is true for as long as e is alive.
//
// The value is compared with a copy, by the rules of the checksum, after each system's step,
// after each system's commands, and after a tier's births and deaths. Writes within one of
// those make one change. The host's is reported when the next system is due, or by stop.
//
// Meanwhile systems run one by one and are not fused, which changes no result. Watch is for
// use between frames. Report runs on the goroutine that steps, and may only read the world.
func (s *Scheduler) Watch(e store.Entity, c store.AnyComponent, report func(Change)) (stop func()) {
	s.checkBetweenFrames("Watch")
	var t *core.Type
	if c != nil {
		t = (*core.Type)(c.Type())
	}
	if t != nil || e == 0 {
		s.world.Own(t)
	}
	switch {
	case report == nil:
		panic("scheduler: Watch with a nil function")
	case t != nil && t.Is(core.Resource) != (e == 0):
		panic(fmt.Sprintf("scheduler: Watch of the %s %q with the entity %v; give zero for a resource alone", t.Traits().Role(), t.Name(), e))
	}
	w := &watch{world: s.world, typ: t, entity: e, report: report}
	w.known, w.disabled = deepCopy(w.value()), w.isDisabled(s)
	if s.probe == nil {
		s.probe = new(probe)
	}
	s.probe.watches = append(slices.Clip(s.probe.watches), w)
	return func() { s.unwatch(w) }
}

func (s *Scheduler) unwatch(w *watch) {
	if !slices.Contains(s.watches(), w) {
		return
	}
	s.probe.watches = slices.DeleteFunc(slices.Clone(s.probe.watches), func(other *watch) bool { return other == w })
	if len(s.probe.watches) == 0 && !s.options.Check {
		s.probe = nil
	}
	if !s.busy {
		w.look(s, "", ViaHost)
	}
	w.report = nil
}

type watch struct {
	world  *core.World
	typ    *core.Type // nil for the entity's life
	entity store.Entity
	report func(Change) // nil once it has stopped
	known  gotype.Value // without a type if there is none

	disabled       bool
	killer, parent string // the systems that have marked the entity to die and given birth to it, in this tier
}

// value returns what is watched, in place.
func (w *watch) value() gotype.Value {
	switch {
	case w.typ == nil:
		if alive := true; w.world.Alive(w.entity) {
			return gotype.VariableOf(reflect.ValueOf(&alive).Elem())
		}
	case w.typ.World() == nil: // its plugin has been uninstalled
	case w.typ.Is(core.Linked):
		return w.links()
	default:
		if values := w.typ.ValuesOf(w.entity); values.Len() > 0 {
			return values.Elem().At(values.Array().At(0))
		}
	}
	return gotype.Value{}
}

func (w *watch) links() gotype.Value {
	if !w.typ.World().Alive(w.entity) {
		return gotype.Value{}
	}
	elem := w.typ.Layout().Described()
	targets := reflect.New(reflect.MapOf(reflect.TypeFor[store.Entity](), elem.Go)).Elem()
	targets.Set(reflect.MakeMap(targets.Type()))
	links, values := w.typ.Links()
	for i, l := range links {
		switch {
		case l.Source == w.entity:
			targets.SetMapIndex(reflect.ValueOf(l.Target), elem.At(values.At(i)).Reflect())
		case l.Target == w.entity && w.typ.Is(core.Undirected):
			targets.SetMapIndex(reflect.ValueOf(l.Source), elem.At(values.At(i)).Reflect())
		}
	}
	return gotype.VariableOf(targets)
}

func deepCopy(v gotype.Value) gotype.Value {
	if v.Type == nil {
		return v
	}
	copied := v.At(reflect.New(v.Go).UnsafePointer())
	copied.Reflect().Set(v.Reflect())
	new(gotype.Copier).Detach(copied)
	return copied
}

func boxed(v gotype.Value) any {
	if v.Type == nil {
		return nil
	}
	return v.Reflect().Interface()
}

// look reports how the value has changed, if it has.
func (w *watch) look(s *Scheduler, system string, via Via) {
	if w.report == nil {
		return
	}
	var fields, texts []string
	value := w.value()
	new(compare.Comparer).Each(w.known, value, func(site compare.Site) bool {
		if len(fields) == maxFields {
			texts = append(texts, "and more")
			return false
		}
		before, after := site.Texts()
		fields = append(fields, site.Path())
		texts = append(texts, strings.TrimSpace(site.Path()+" "+before+" -> "+after))
		return true
	})
	disabled := w.isDisabled(s)
	if disabled != w.disabled && w.known.Type != nil && value.Type != nil {
		texts = append(texts, map[bool]string{true: "enabled -> disabled", false: "disabled -> enabled"}[disabled])
	}
	w.disabled = disabled
	if texts == nil {
		return
	}
	old, name := w.known, ""
	if w.typ != nil {
		name = w.typ.Name()
	}
	w.known = deepCopy(value)
	if !s.world.Frozen() {
		s.world.Freeze()
		defer s.world.Thaw()
	}
	w.report(Change{
		Frame: s.clock.Frame, System: system, Via: via, Name: name, Entity: w.entity,
		Old: boxed(old), New: boxed(w.known), Fields: fields, Disabled: disabled, text: strings.Join(texts, ", "),
	})
}

func (w *watch) isDisabled(s *Scheduler) bool {
	return s.world.Alive(w.entity) && !s.world.Enabled(w.entity)
}

// doomed reports whether the entity is marked to die.
func (w *watch) doomed(s *Scheduler) bool { return s.turnover != nil && s.turnover.Doomed(w.entity) }

func (s *Scheduler) beginTurnover(tier []*system) {
	s.beginTurn()
	s.turnover.Born = func(born *core.Brood, e store.Entity) {
		for _, w := range s.watches() {
			if w.entity == e {
				w.parent = parentOf(born, tier)
			}
		}
	}
}

func parentOf(born *core.Brood, tier []*system) string {
	return tier[slices.IndexFunc(tier, func(sys *system) bool {
		return slices.ContainsFunc(sys.broods, func(b brood) bool { return b.Brood == born })
	})].name
}

func (s *Scheduler) endTurnover(tier []*system) {
	s.turnover.Born = nil
	suspects := slices.DeleteFunc(slices.Clone(tier), func(sys *system) bool { return !sys.kills && sys.broods == nil })
	for _, w := range s.watches() {
		system := cmp.Or(w.killer, w.parent, strings.Join(systemNames(suspects), " or "))
		w.killer, w.parent = "", ""
		w.look(s, system, ViaBirthsAndDeaths)
	}
}
