package sweep_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/sweep"
)

func counting(t *sweep.Trial, p params) (uint64, error) {
	w := store.NewWorld()
	sum := store.RegisterResource(w, "t.sum", t.Seed)
	s, err := scheduler.New(w, scheduler.Options{Workers: 1}, scheduler.System{Name: "count", Create: func(s *scheduler.Setup) scheduler.Step {
		total := scheduler.WritesResource(s, sum)
		return s.Task(func(scheduler.Task) error { *total++; return nil })
	}})
	t.Attach(s)
	for i := int8(0); i < p.Size && err == nil; i++ {
		err = s.Step(1)
	}
	return sum.Get(), err
}

func TestATrialUnderTheInspectorGivesTheSameChecksum(t *testing.T) {
	args := newPlace(t).args()
	run(t, sweep.New(params{}, counting), args...)

	s := sweep.New(params{}, counting)
	said, log := io.Pipe()
	s.Stdout, s.Stderr = io.Discard, log
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() {
		log.CloseWithError(s.Run(ctx, append(args, "-trial=4", "-serve=127.0.0.1:0", "-history=2")...))
	}()
	lines := bufio.NewScanner(said)
	next := func() string {
		lines.Scan()
		check.OK(t, lines.Err())
		return lines.Text()
	}
	url := strings.TrimPrefix(next(), "inspector: ")
	ask := func(method, path string) string {
		request, err := http.NewRequestWithContext(ctx, method, url+path, nil)
		check.OK(t, err)
		response, err := http.DefaultClient.Do(request)
		check.OK(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		check.OK(t, err)
		return string(body)
	}
	says(t, ask("GET", "api/state"), `"frame":0`, `"paused":true`)
	ask("POST", "api/resume")
	says(t, next(), "trial 4", "the same results")
	says(t, next(), "has ended")
	says(t, ask("GET", "api/state"), `"frame":3`)
	interrupt()
	check.Equal(t, "what else it says", next(), "")
}

func TestTheInspectorSaysWhyItShowsNothing(t *testing.T) {
	_, _, err := try(t, study(), "-trial=0", "-serve=127.0.0.1:0")
	check.Error(t, err, "call Attach")
	_, _, err = try(t, sweep.New(params{}, counting), "-trial=0", "-serve=no port")
	check.Error(t, err, "-serve no port")
}
