package scheduler

import (
	"fmt"
	"reflect"

	"github.com/swath-ecs/swath/internal/pagelog"
)

// An Event names a kind of message between systems. It holds no state, so it
// may be a package-level variable that many schedulers share.
//
// Events last for one frame. They are received in the order of their senders'
// tiers and names, then of tables and rows. For a result that does not depend
// on the size of tiles, emit everything for one row before going on to the next.
type Event[T any] struct{ name string }

// NewEvent returns the event of that name.
func NewEvent[T any](name string) Event[T] { return Event[T]{name} }

// From returns the events of s's last frame, valid until its next.
func (e Event[T]) From(s *Scheduler) []T {
	if inbox, ok := s.inboxes[e.name].(*Inbox[T]); ok {
		return inbox.events
	}
	return nil
}

// An Inbox holds the events of one kind.
type Inbox[T any] struct{ events []T }

// All returns this frame's events, which the step must not change.
func (i *Inbox[T]) All() []T { return i.events }

// anyInbox is an Inbox of any type.
type anyInbox interface{ empty() }

func (i *Inbox[T]) empty() {
	clear(i.events)
	i.events = i.events[:0]
}

func inboxOf[T any](s *Setup, e Event[T], mode mode) *Inbox[T] {
	s.system().declare(e.name, mode)
	sched := s.scheduler
	if sched.inboxes[e.name] == nil {
		if sched.inboxes == nil {
			sched.inboxes = make(map[string]anyInbox)
		}
		sched.inboxes[e.name] = new(Inbox[T])
		sched.frameStart = append(sched.frameStart, sched.inboxes[e.name].empty)
	}
	inbox, ok := sched.inboxes[e.name].(*Inbox[T])
	if !ok {
		s.Fail(fmt.Errorf("uses event %q with type %v, but another system gives it another type", e.name, reflect.TypeFor[T]()))
	}
	return inbox
}

// Receives declares that a step reads e. Every system that emits e must be in
// an earlier tier.
func Receives[T any](s *Setup, e Event[T]) *Inbox[T] { return inboxOf(s, e, receive) }

// An Emitter lets a step send one kind of event.
type Emitter[T any] struct {
	logs  *pagelog.Set[T]
	owner *system
}

// Emits declares that a step sends e.
func Emits[T any](s *Setup, e Event[T]) Emitter[T] {
	sys := s.system()
	for _, a := range sys.access {
		if a == (access{e.name, emit}) {
			s.Fail(fmt.Errorf("declares Emits for %q twice; use one Emitter", e.name))
		}
	}
	inbox := inboxOf(s, e, emit)
	logs := newLogs[T](sys)
	sys.hooks.after = append(sys.hooks.after, func() {
		for page := range logs.Pages {
			inbox.events = append(inbox.events, page...)
		}
		logs.Reset()
	})
	return Emitter[T]{logs, sys}
}

// newLogs returns a log for each job that the system may be split into.
func newLogs[T any](sys *system) *pagelog.Set[T] {
	logs := new(pagelog.Set[T])
	sys.hooks.grow = append(sys.hooks.grow, func(_, jobs int) { logs.Grow(jobs) })
	sys.hooks.discard = append(sys.hooks.discard, logs.Reset)
	return logs
}

// Emit sends one event from a tile or task.
func (e Emitter[T]) Emit(at Context, event T) {
	e.logs.Log(placeOf(at, e.owner).job).Extend(1)[0] = event
}

// checkEventOrder refuses a receiver that would miss some of its events.
func checkEventOrder(systems []*system) error {
	lastSender := make(map[string]*system)
	for _, sys := range systems {
		for _, name := range sys.names(emit) {
			lastSender[name] = sys
		}
	}
	for _, sys := range systems {
		for _, name := range sys.names(receive) {
			if sender := lastSender[name]; sender != nil && sender.tier >= sys.tier {
				return &SystemError{System: sys.name, Err: fmt.Errorf(
					"receives %q, but does not run after %q, which emits it; events last for one frame", name, sender.name)}
			}
		}
	}
	return nil
}
