package conformance

import (
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/scheduler"
)

// An Event ties a kind of event to a field of the state S.
type Event[S any] struct {
	name   string
	field  func(*S) reflect.Value
	sender func(*scheduler.Setup) func(scheduler.Task, *S)
	read   func(*scheduler.Scheduler, *S)
}

// EventIn says which field of the state holds the frame's events of kind e. The
// spec of a sender appends to it, and that of a receiver reads it.
func EventIn[S, T any](e scheduler.Event[T], field func(*S) *[]T) Event[S] {
	return Event[S]{
		name:  e.Name(),
		field: func(s *S) reflect.Value { return reflect.ValueOf(field(s)).Elem() },
		sender: func(setup *scheduler.Setup) func(scheduler.Task, *S) {
			emitter := scheduler.Emits(setup, e)
			return func(t scheduler.Task, s *S) {
				for _, event := range *field(s) {
					emitter.Emit(t, event)
				}
			}
		},
		read: func(from *scheduler.Scheduler, s *S) { *field(s) = slices.Clone(e.From(from)) },
	}
}

// The names of the systems that send a case's events.
const (
	feeder      = "conformance events"
	fixedFeeder = "conformance fixed events"
)

// feed returns a system that sends the events in *pending, once.
func feed[S any](name string, events []Event[S], pending *S) scheduler.System {
	return scheduler.System{Name: name, Fixed: name == fixedFeeder, First: true, Create: func(s *scheduler.Setup) scheduler.Step {
		var senders []func(scheduler.Task, *S)
		for _, e := range events {
			senders = append(senders, e.sender(s))
		}
		return s.Task(func(t scheduler.Task) error {
			for i, send := range senders {
				send(t, pending)
				events[i].field(pending).SetZero()
			}
			return nil
		})
	}}
}

// feeders returns the systems that send the events in *pending ahead of all the
// others, whose tiers they therefore leave together.
func (k *kit[S, A]) feeders(others []scheduler.System, pending *S) (feeders []scheduler.System) {
	for _, name := range []string{fixedFeeder, feeder} {
		var events []Event[S]
		for i, fixed := range k.fixed {
			if fixed == (name == fixedFeeder) {
				events = append(events, k.Events[i])
			}
		}
		if events == nil {
			continue
		}
		f := feed(name, events, pending)
		for _, s := range others {
			if s.Fixed == f.Fixed {
				f.Before = append(f.Before, s.Name)
			}
		}
		feeders = append(feeders, f)
	}
	return feeders
}

// prepareEvents finds out who receives each event, and returns the indexes of
// their fields.
func (k *kit[S, A]) prepareEvents() (fields []int) {
	var state S
	var names []string
	root := reflect.ValueOf(&state).Elem()
	for i, e := range k.Events {
		name := e.name
		names = append(names, name)
		k.fixed = append(k.fixed, slices.ContainsFunc(k.systems, func(s scheduler.SystemPlan) bool {
			return s.Fixed && slices.Contains(s.Receives, name)
		}))
		for j := 0; len(fields) == i; j++ {
			if root.Kind() != reflect.Struct || j == root.NumField() {
				failf("event %q is not in a field of the state itself", name)
			}
			if field(root, j).Addr().Equal(e.field(&state).Addr()) {
				fields = append(fields, j)
			}
		}
	}
	for _, s := range k.systems {
		for _, name := range s.Receives {
			if !slices.Contains(names, name) {
				failf("system %q receives %q, which is not in Events", s.Name, name)
			}
		}
	}
	return fields
}

// moveEvents takes the events of src and appends them to those of dst.
func (k *kit[S, A]) moveEvents(dst, src *S) {
	for _, e := range k.Events {
		to, from := e.field(dst), e.field(src)
		to.Set(reflect.AppendSlice(to, from))
		from.SetZero()
	}
}
