package scheduler

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/scheduler/internal/pagelog"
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

// Name returns the event's name.
func (e Event[T]) Name() string { return e.name }

// From returns the events of s's last frame, valid until its next.
func (e Event[T]) From(s *Scheduler) []T {
	for _, c := range s.channels {
		if c, ok := c.(*channel[T]); ok && c.name == e.name {
			return c.frame.events
		}
	}
	return nil
}

// An Inbox holds the events of one kind.
type Inbox[T any] struct{ events []T }

// Events returns those of this frame or, in a fixed system, of this fixed step.
// The step must not change them.
func (i *Inbox[T]) Events() []T { return i.events }

// A channel carries one kind of event within one scheduler.
type channel[T any] struct {
	name      string
	frame     Inbox[T]
	tick      Inbox[T] // the end of frame's events, from tickStart on
	tickStart int
	pointers  bool // old events would keep memory alive
}

// anyChannel is a channel of any type.
type anyChannel interface {
	eventName() string
	beginFrame()
	beginTick()
	exhibit() *exhibit
}

func (c *channel[T]) eventName() string { return c.name }
func (c *channel[T]) beginTick()        { c.tickStart, c.tick.events = len(c.frame.events), nil }

func (c *channel[T]) beginFrame() {
	if c.pointers {
		clear(c.frame.events)
	}
	c.frame.events, c.tickStart = c.frame.events[:0], 0
}

func channelOf[T any](s *Setup, e Event[T], mode mode) *channel[T] {
	s.system().declare(e.name, mode)
	for _, known := range s.scheduler.channels {
		if known.eventName() == e.name {
			c, ok := known.(*channel[T])
			if !ok {
				s.Fail(fmt.Errorf("uses event %q with type %v, but another system gives it another type", e.name, reflect.TypeFor[T]()))
			}
			return c
		}
	}
	c := &channel[T]{name: e.name, pointers: gotype.Of(reflect.TypeFor[T]()).HasPointers}
	s.scheduler.channels = append(s.scheduler.channels, c)
	return c
}

// Receives declares that a step reads e. Every system that emits e must be in
// an earlier tier.
func Receives[T any](s *Setup, e Event[T]) *Inbox[T] {
	c := channelOf(s, e, receive)
	if s.system().def.Fixed {
		return &c.tick
	}
	return &c.frame
}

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
	c := channelOf(s, e, emit)
	logs := newLogs[T](sys)
	sys.hooks.publish = append(sys.hooks.publish, publisher(s.scheduler.world, c, logs))
	return Emitter[T]{logs, sys}
}

// copiedPerNanosecond is about how many bytes of events one worker publishes.
const copiedPerNanosecond = 8

// publisher returns a function that moves the logged events to the channel.
func publisher[T any](w *core.World, c *channel[T], logs *pagelog.Set[T]) func() {
	var (
		size  = int(reflect.TypeFor[T]().Size())
		fresh []T
		parts int
	)
	copyPart := func(part int) {
		each := (len(fresh) + parts - 1) / parts
		first := min(part*each, len(fresh))
		logs.Copy(fresh[first:min(first+each, len(fresh))], first)
	}
	return func() {
		if old, n := len(c.frame.events), logs.Items(); n > 0 {
			c.frame.events = slices.Grow(c.frame.events, n)[:old+n]
			fresh, parts = c.frame.events[old:], w.Parts(n*size/copiedPerNanosecond)
			w.Spread(parts, copyPart)
			fresh = nil
			logs.Reset()
		}
		c.tick.events = c.frame.events[c.tickStart:]
	}
}

// newLogs returns a log for each job that the system may be split into.
func newLogs[T any](sys *system) *pagelog.Set[T] {
	logs := new(pagelog.Set[T])
	sys.keepsLogs = true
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
