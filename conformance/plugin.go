package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/snapshot"
)

// TestPlugin checks that p leaves nothing behind, and returns what it finds.
//
// It installs and uninstalls p twice. It then makes each of p's registrations
// fail in turn, by an error and by a panic, and does so again in a world that
// was loaded with p's data. Every time, the engine must be as it was: its
// world's checksum, types and hooks, its schedule and its parts.
//
// newEngine must pass its options on to [plugin.NewEngine], and set up what p
// needs, such as the plugins that it extends.
func TestPlugin(p *plugin.Plugin, newEngine func(plugin.Options) (*plugin.Engine, error)) (err error) {
	var seen []plugin.Part // in this installation
	failAt, panics := 0, false
	e, err := newEngine(plugin.Options{Approve: func(part plugin.Part) error {
		if seen = append(seen, part); len(seen) != failAt {
			return nil
		}
		if panics {
			panic(errInjected)
		}
		return errInjected
	}})
	if err != nil {
		return fmt.Errorf("conformance: making the engine: %w", err)
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	before := engineState(e)

	var rounds [2][]plugin.Part
	for i := range rounds {
		seen = nil
		if err := e.Install(p); err != nil {
			return fmt.Errorf("conformance: installation %d: %w", i+1, err)
		}
		if err := errors.Join(e.Uninstall(p.ID), before.compare(e)); err != nil {
			return fmt.Errorf("conformance: uninstalling %v: %w", p, err)
		}
		rounds[i] = seen
	}
	if len(rounds[0]) == 0 {
		return fmt.Errorf("conformance: no registration of %v was seen; newEngine must pass its options on", p)
	}
	if !slices.Equal(rounds[0], rounds[1]) {
		return fmt.Errorf("conformance: %v registered %v the first time but %v the second; keep its state inside Install", p, rounds[0], rounds[1])
	}

	// failEachStep ends with p installed, by a run in which no step was left to fail.
	failEachStep := func(when string) error {
		for before := engineState(e); ; {
			failAt++
			for _, panics = range []bool{false, true} {
				seen = nil
				fault := e.Install(p)
				if len(seen) < failAt {
					failAt = 0
					return fault
				}
				if fault == nil {
					fault = errors.New("the installation went through")
				} else {
					fault = before.compare(e)
				}
				if part := seen[failAt-1]; fault != nil {
					return fmt.Errorf("conformance: failing %v%s at step %d, its %s %q: %w", p, when, failAt, part.Kind, part.Name, fault)
				}
			}
		}
	}
	if err := failEachStep(""); err != nil {
		return err
	}
	if err := reloadWithout(e, p); err != nil {
		return fmt.Errorf("conformance: saving with %v and loading without it: %w", p, err)
	}
	return failEachStep(" after a load")
}

func reloadWithout(e *plugin.Engine, p *plugin.Plugin) error {
	var saved bytes.Buffer
	if err := errors.Join(e.Save(&saved), e.Uninstall(p.ID)); err != nil {
		return err
	}
	file, err := snapshot.Open(bytes.NewReader(saved.Bytes()), int64(saved.Len()), snapshot.Limits{})
	if err != nil {
		return err
	}
	return e.Load(file)
}

var errInjected = errors.New("injected failure")

// aspects are the facts about an engine that a plugin must leave as they were.
type aspects [6]struct{ name, value string }

func engineState(e *plugin.Engine) aspects {
	w := e.World()
	var types []string
	for _, t := range (*core.World)(w).Types() {
		types = append(types, t.Name())
	}
	return aspects{
		{"number of entities", fmt.Sprint(w.Len())},
		{"list of types", fmt.Sprint(types)},
		{"number of hooks", fmt.Sprint((*core.World)(w).Hooks())},
		{"schedule", e.Scheduler().Plan().String()},
		{"list of parts", fmt.Sprint(e.Plugins(), e.Parts())},
		{"world's checksum", fmt.Sprintf("%016x", w.Checksum())},
	}
}

func (before aspects) compare(e *plugin.Engine) error {
	for i, now := range engineState(e) {
		if now != before[i] {
			return fmt.Errorf("the %s was %s and is now %s", now.name, before[i].value, now.value)
		}
	}
	return nil
}
