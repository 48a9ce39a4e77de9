package wasm_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/index"
	"github.com/swath-ecs/swath/wasm"
)

func selecting(types []string, commands ...command) []command {
	var all []command
	for _, name := range types {
		all = append(all, command{op: selectType, name: name})
	}
	return append(all, commands...)
}

func TestColumnsLineUpAcrossTables(t *testing.T) {
	r := newRig(t)
	r.writer("test.pos", "test.health", "test.marked")
	spawn := func(n int32, more ...store.Value) store.Entity {
		return r.w.Spawn(append(more, r.pos.Of(vec{X: float32(n)}), r.health.Of(n))...)
	}
	a, disabled, b, c := spawn(1), spawn(2), spawn(300), spawn(4, r.marked.Of(struct{}{}))
	partial := r.w.Spawn(r.pos.Of(vec{X: 5}))
	r.w.Disable(disabled)

	lines := r.quiet(selecting(names("test.pos", "test.health"),
		command{op: writeColumn, name: "test.pos", data: encoded(vec{Y: 1}, vec{Y: 2}, vec{Y: 3})},
		command{op: writeColumn, name: "test.health", data: encoded[int32](-1, -200, -3)},
		command{op: entities}, command{op: readColumn, name: "test.pos"}, command{op: readColumn, name: "test.health"},
	)...)
	check.Slice(t, "columns", lines, listOf(c, a, b), hexOf(vec{X: 4}, vec{X: 1}, vec{X: 300}), hexOf[int32](4, 1, 300))
	for e, want := range map[store.Entity]vec{c: {Y: 1}, a: {Y: 2}, b: {Y: 3}, disabled: {X: 2}, partial: {X: 5}} {
		has(t, r.pos, e, want)
	}
	has(t, r.health, a, -200)
	check.Slice(t, "a tag", r.quiet(selecting(names("test.marked"),
		command{op: entities}, command{op: readColumn, name: "test.marked"}, command{op: writeColumn, name: "test.marked"})...), listOf(c), "")
}

func TestAColumnFollowsRowsThatMoveBeforeItLands(t *testing.T) {
	r := newRig(t)
	a, b, c := r.w.Spawn(r.health.Of(1)), r.w.Spawn(r.health.Of(2)), r.w.Spawn(r.health.Of(3))
	check.OK(t, r.engine.Scheduler().Add(scheduler.System{Name: "a.reaper", Create: func(s *scheduler.Setup) scheduler.Step {
		commands := s.Commands()
		return s.Task(func(t scheduler.Task) error {
			commands.In(t).Destroy(a)
			commands.In(t).Spawn(r.health.Of(4))
			return nil
		})
	}}))
	r.writer("test.health")
	r.frame(selecting(names("test.health"), command{op: writeColumn, name: "test.health", data: encoded[int32](10, 20, 30)})...)
	r.reported(wasm.ErrSkipped, "1 write of test.health", "not alive")
	has(t, r.health, b, 20)
	has(t, r.health, c, 30)
}

// Runs of writes land as one copy, which must not show.
func TestWritesOfEveryKindAgreeWithAModelAndAnIndex(t *testing.T) {
	r := newRig(t)
	r.writer("test.pos", "test.marked")
	byPos, query := index.ByValue(r.pos), r.w.Query(store.With(r.pos))
	r.w.SpawnBatch(150, r.pos.Of(vec{}))
	rng, model, serial := rand.New(rand.NewPCG(1, 2)), make(map[store.Entity]vec), float32(0)
	next := func(e store.Entity) []byte {
		serial++
		model[e] = vec{X: serial}
		return encoded(model[e])
	}
	for range 40 {
		var rows []store.Entity
		for table := range query.Tables() {
			rows = append(rows, table.Entities()...)
		}
		commands := selecting(names("test.pos"))
		for range 6 {
			from := rng.IntN(len(rows))
			switch rng.IntN(5) {
			case 0:
				column := command{op: writeColumn, name: "test.pos"}
				for _, e := range rows {
					column.data = append(column.data, next(e)...)
				}
				commands = append(commands, column)
			case 1:
				commands = append(commands, command{op: insert, e: rows[from], name: "test.marked"})
			case 2:
				commands = append(commands, command{op: insert, e: rows[from], name: "test.pos", data: next(rows[from])})
			default:
				for _, e := range rows[from:min(from+rng.IntN(60), len(rows))] {
					commands = append(commands, command{op: write, e: e, name: "test.pos", data: next(e)})
				}
			}
		}
		r.quiet(commands...)
		for e, want := range model {
			has(t, r.pos, e, want)
			check.Slice(t, "the index", slices.Collect(byPos.Lookup(want)), e)
		}
	}
}

func TestColumnsKeepTheContractsRules(t *testing.T) {
	r := newRig(t)
	r.limits.MaxFailures = 100
	r.writer("test.pos", "test.health", "test.vel", "test.secret", "test.score", "acme.mana")
	r.w.SpawnBatch(2, r.pos.Of(vec{}), r.vel.Of(vec{}), r.health.Of(1), r.secret.Of(1), r.marked.Of(struct{}{}))
	before, two := r.w.Checksum(), encoded(vec{X: 1}, vec{X: 2})
	for _, other := range names("test.marked", "test.secret", "test.score", "acme.mana") {
		lines := r.frame(selecting(names("test.pos", other),
			command{op: entities}, command{op: readColumn, name: "test.pos"}, command{op: writeColumn, name: "test.pos", data: two})...)
		check.Slice(t, "with "+other, lines, "", "none")
		r.reported(wasm.ErrSkipped, "the query has a type")
	}
	r.frame(selecting(names("test.vel"), command{op: writeColumn, name: "test.vel", data: two})...)
	r.reported(wasm.ErrSkipped, "read-only")

	for want, c := range map[string]command{
		"should have 24 bytes, not 12": {op: writeColumn, name: "test.pos", data: two[:12]},
		"value 1 is no test.health":    {op: writeColumn, name: "test.health", data: []byte{2}},
		"1 byte left over":             {op: writeColumn, name: "test.health", data: []byte{2, 2, 2}},
		"test.vel is not in the query": {op: readColumn, name: "test.vel"},
		"acme.mana is not in the":      {op: writeColumn, name: "acme.mana"},
	} {
		r.frame(selecting(names("test.pos", "test.health"), c)...)
		r.breached(want)
	}
	check.Equal(t, "checksum", r.w.Checksum(), before)
}

func TestColumnsOfSwitchableComponents(t *testing.T) {
	for _, options := range [][]store.Option{{store.Switchable()}, {store.Transient()}, {store.Switchable(), store.Transient()}} {
		r := newRig(t)
		poison := store.Register[float32](r.w, "test.poison", options...)
		check.OK(t, r.host.Expose(poison))
		r.writer("test.health", "test.poison")
		spawn := func(n int32, more ...store.Value) store.Entity { return r.w.Spawn(append(more, r.health.Of(n))...) }
		well, a, b, between, c := spawn(1), spawn(2, poison.Of(20)), spawn(3, poison.Of(30)), spawn(4), spawn(5, poison.Of(50))

		for _, types := range [][]string{{"test.health", "test.poison"}, {"test.poison", "test.health"}} {
			lines := r.quiet(selecting(types,
				command{op: entities}, command{op: readColumn, name: "test.health"}, command{op: readColumn, name: "test.poison"})...)
			check.Slice(t, "columns", lines, listOf(a, b, c), hexOf[int32](2, 3, 5), hexOf[float32](20, 30, 50))
		}
		r.quiet(selecting(names("test.health", "test.poison"),
			command{op: writeColumn, name: "test.poison", data: encoded[float32](21, 31, 51)},
			command{op: insert, e: well, name: "test.poison", data: encoded[float32](11)},
			command{op: remove, e: b, name: "test.poison"})...)
		check.Slice(t, "the poisoned", r.quiet(command{op: query, name: "test.poison"}), listOf(well, a, c))
		for e, want := range map[store.Entity]float32{well: 11, a: 21, c: 51} {
			has(t, poison, e, want)
		}

		r.frame(selecting(names("test.health"), command{op: write, e: between, name: "test.poison", data: encoded[float32](1)})...)
		r.reported(wasm.ErrSkipped, "1 write of test.poison")
	}
}
