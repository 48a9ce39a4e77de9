package command

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler/internal/pagelog"
)

// A callee is a Calls of any argument type.
type callee interface {
	grow(buffers int)
	begin(buffer int)
	call() error
	reset()
}

// Calls queues calls of one function among a queue's commands.
type Calls[A any] struct {
	queue  *Queue
	index  uint32
	f      func(A) error
	layout core.Layout
	args   pagelog.Set[A]
	reader pagelog.Reader[A]
}

// NewCalls adds f to a queue that has no buffers yet.
func NewCalls[A any](q *Queue, f func(A) error) *Calls[A] {
	c := &Calls[A]{queue: q, index: uint32(len(q.callees)), f: f, layout: core.LayoutOf[A]()}
	q.callees = append(q.callees, c)
	return c
}

// Push queues a call in one of the queue's buffers.
func (c *Calls[A]) Push(buffer int, args A) {
	c.queue.buffers[buffer].push(opCall, c.index, 0)
	c.args.Log(buffer).Extend(1)[0] = args
}

func (c *Calls[A]) grow(buffers int) { c.args.Grow(buffers) }
func (c *Calls[A]) begin(buffer int) { c.reader = c.args.Log(buffer).Reader() }
func (c *Calls[A]) reset()           { c.args.Reset() }

func (c *Calls[A]) call() error {
	args := &c.reader.Next(1)[0]
	resolveFields(c.queue, &c.layout, args)
	return c.f(*args)
}
