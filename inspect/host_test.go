package inspect_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/inspect"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

type vec struct{ X, Y float32 }

// A model has entities in a line, at X = 0, 1, 2 and so on. Each rises by a random amount in a frame.
type model struct {
	world     *store.World
	place     store.Component[vec]
	kind      store.Component[uint8]
	elapsed   store.Resource[float64]
	entities  []store.Entity
	scheduler *scheduler.Scheduler
}

func newModel(t testing.TB, n int, more ...scheduler.System) *model {
	w := store.NewWorld()
	m := &model{
		world: w, place: store.Register[vec](w, "test.place"), kind: store.Register[uint8](w, "test.kind"),
		elapsed: store.RegisterResource(w, "test.elapsed", 0.0),
	}
	for i := range n {
		m.entities = append(m.entities, w.Spawn(m.place.Of(vec{X: float32(i)}), m.kind.Of(uint8(i%2))))
	}
	var err error
	m.scheduler, err = scheduler.New(w, scheduler.Options{Workers: 1},
		append(more, scheduler.System{Name: "rise", Create: m.rise}, scheduler.System{Name: "tick", Create: m.tick})...)
	check.OK(t, err)
	t.Cleanup(m.scheduler.Close)
	return m
}

func (m *model) rise(s *scheduler.Setup) scheduler.Step {
	place := scheduler.Writes(s, m.place)
	return s.EachTile(func(t scheduler.Tile) {
		for i, e := range t.Entities() {
			dice := t.Dice(e)
			place.In(t)[i].Y += float32(1 + dice.IntN(5))
		}
	})
}

func (m *model) tick(s *scheduler.Setup) scheduler.Step {
	elapsed := scheduler.WritesResource(s, m.elapsed)
	return s.Task(func(t scheduler.Task) error {
		*elapsed += t.Dt()
		return nil
	})
}

// run steps with another time step in each frame: 1, 2, 3 and so on.
func (m *model) run(frames int) error {
	for i := range frames {
		if err := m.scheduler.Step(float64(i + 1)); err != nil {
			return err
		}
	}
	return nil
}

// A client calls an inspector as a browser would, while its host runs on another goroutine.
type client struct {
	*inspect.Inspector
	t    testing.TB
	done chan struct{} // the host has returned
}

func attach(t testing.TB, s *scheduler.Scheduler, options inspect.Options, host func(*inspect.Inspector)) *client {
	in, err := inspect.New(s, options)
	check.OK(t, err)
	c := &client{in, t, make(chan struct{})}
	go func() {
		defer close(c.done)
		host(in)
	}()
	t.Cleanup(c.stop)
	return c
}

// paused attaches to a host that is to run so many frames.
func (m *model) paused(t testing.TB, frames int, options inspect.Options) *client {
	options.Paused = true
	return attach(t, m.scheduler, options, func(*inspect.Inspector) {
		if err := m.run(frames); err != nil {
			t.Error(err)
		}
	})
}

// still attaches to a host that runs no frame.
func (m *model) still(t testing.TB) *client {
	return attach(t, m.scheduler, inspect.Options{Edit: true}, func(in *inspect.Inspector) { in.Wait(context.Background()) })
}

// stop returns when the test may use the world again.
func (c *client) stop() {
	c.Close()
	<-c.done
}

func (c *client) send(r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	c.ServeHTTP(w, r)
	return w
}

// request reads a line such as "GET state" or `POST step {"frames": 2}`.
func (c *client) request(line string) *http.Request {
	method, rest, _ := strings.Cut(line, " ")
	path, body, _ := strings.Cut(rest, " ")
	return httptest.NewRequest(method, "http://localhost"+c.URL()+"api/"+path, strings.NewReader(body))
}

func call[T any](c *client, line string) (answer T) {
	c.t.Helper()
	w := c.send(c.request(line))
	if w.Code != http.StatusOK {
		c.t.Fatalf("%s: %d %s", line, w.Code, w.Body)
	}
	check.OK(c.t, json.Unmarshal(w.Body.Bytes(), &answer))
	return answer
}

func (c *client) refuses(line string, status int, words string) {
	c.t.Helper()
	w := c.send(c.request(line))
	var answer struct{ Error string }
	if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil || w.Code != status || !strings.Contains(answer.Error, words) {
		c.t.Errorf("%.100s: %d %.300s; want %d and %q", line, w.Code, w.Body, status, words)
	}
}

type state struct {
	Frame, Oldest, Present uint64
	History                int
	Paused, Finished       bool
	Notice                 string
}

func (c *client) state(line string) state {
	c.t.Helper()
	return call[state](c, line)
}

type row struct {
	Path, Text, Label string
	Editable, Opens   bool
}

type listing struct {
	Rows []row
	Next int
}

func (c *client) text(query string) string {
	c.t.Helper()
	return call[listing](c, "GET value?"+query).Rows[0].Text
}
