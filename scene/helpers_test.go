package scene_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func parse(tb testing.TB, text string) *scene.Scene {
	tb.Helper()
	return parseWith(tb, new(scene.Loader), text)
}

func parseWith(tb testing.TB, l *scene.Loader, text string) *scene.Scene {
	tb.Helper()
	s, err := l.Parse("s.json", []byte(text))
	must(tb, err)
	return s
}

func write(tb testing.TB, s *scene.Scene) []byte {
	tb.Helper()
	var b bytes.Buffer
	must(tb, s.WriteJSON(&b))
	return b.Bytes()
}

func run(tb testing.TB, s *scene.Scene, options scheduler.Options, frames int) {
	tb.Helper()
	sched, err := scheduler.New(s.World, options, s.Systems...)
	must(tb, err)
	defer sched.Close()
	for range frames {
		must(tb, sched.Step(s.Dt))
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// column returns every value of c, in table order.
func column[T any](w *store.World, c store.Component[T]) (all []T) {
	for rows := range w.Query(store.With(c)).Tables() {
		all = append(all, c.Read(rows)...)
	}
	return all
}

func onEveryLevel(t *testing.T, test func(*testing.T)) {
	defer func(l kernels.Level) { must(t, kernels.Use(l)) }(kernels.Current())
	for _, level := range kernels.Levels() {
		must(t, kernels.Use(level))
		t.Run(level.String(), test)
	}
}

func wantPanic(t *testing.T, want string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
			t.Errorf("panic %q, want one with %q", got, want)
		}
	}()
	f()
}
