package wasm_test

import (
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/scheduler"
)

func TestAWatchNamesAModsSystem(t *testing.T) {
	r := newRig(t, plugin.Options{Scheduler: scheduler.Options{Check: true}})
	e := r.w.Spawn(r.health.Of(5))
	r.writer("test.health")
	var changes []string
	r.engine.Scheduler().Watch(e, r.health, func(c scheduler.Change) { changes = append(changes, c.String()) })
	r.quiet(command{op: write, e: e, name: "test.health", data: encoded(int32(6))})
	check.Slice(t, "changes", changes, "frame 0: acme.mod.act (commands): 0v1 test.health: 5 -> 6")
}
