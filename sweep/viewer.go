package sweep

import (
	"context"
	"errors"
	"fmt"

	"github.com/swath-ecs/swath/inspect"
	"github.com/swath-ecs/swath/scheduler"
)

// A viewer shows a trial in the inspector.
type viewer struct {
	ctx     context.Context
	options inspect.Options

	inspector *inspect.Inspector
	err       error
}

// show makes the scheduler's next frame wait for the page.
func (v *viewer) show(s *scheduler.Scheduler) {
	if v.inspector != nil {
		v.inspector.Close()
	}
	v.inspector, v.err = inspect.Serve(s, v.options)
	if v.err != nil {
		panic(v.err) // ends the trial, which would run unseen
	}
	context.AfterFunc(v.ctx, v.inspector.Close)
}

// linger keeps the last frame on show until the user has seen enough. It fails if nothing was shown.
func (v *viewer) linger(verdict error) error {
	switch {
	case v.err != nil:
		return fmt.Errorf("-serve %s: %w", v.options.Address, v.err)
	case v.inspector == nil && verdict == nil:
		return errors.New("-serve had nothing to show; let the trial call Attach with its scheduler")
	case v.inspector == nil:
		return nil
	case verdict != nil:
		notef(v.options.Log, "%v", verdict)
	}
	notef(v.options.Log, "the trial has ended; Ctrl-C closes the inspector")
	v.inspector.Wait(v.ctx)
	v.inspector.Close()
	return nil
}
