package plugin_test

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

func TestChunksAreSavedAndLoadedWholeOrNotAtAll(t *testing.T) {
	cooking := func(version uint32, data *string) *plugin.Plugin {
		return define("acme.cook", func(s *plugin.Scope) error {
			return s.AddChunk(plugin.Chunk{
				Kind: 7, Version: version,
				Save: func() ([]byte, error) { return []byte(*data), nil },
				Load: func(v uint32, saved []byte) (func(), error) {
					return func() { *data = fmt.Sprint(string(saved), v) }, nil
				},
			})
		})
	}
	author, courier, newer, older := newEngine(t), newEngine(t), newEngine(t), newEngine(t)
	written, read, unread := "stew", "", "kept"
	author.World().Spawn()
	check.OK(t, errors.Join(author.Install(cooking(2, &written)), newer.Install(cooking(3, &read)), older.Install(cooking(1, &unread))))

	// The chunk passes through an engine that lacks the plugin.
	check.OK(t, courier.Load(save(t, author)))
	check.OK(t, newer.Load(save(t, courier)))
	check.Equal(t, "loaded", read, "stew2")
	check.Equal(t, "chunks saved again", len(save(t, newer).Info().Chunks), 1)

	check.Error(t, older.Load(save(t, author)), "chunk 7 of acme.cook: the file has version 2")
	check.Equal(t, "after a refusal", fmt.Sprint(unread, older.World().Len()), "kept5")
}

// keeping returns a plugin with the chunks. Each saves the plugin's id and its
// own type, and logs what it loads.
func keeping(id string, log *[]string, chunks ...plugin.Chunk) *plugin.Plugin {
	return define(id, func(s *plugin.Scope) (err error) {
		for _, c := range chunks {
			name := fmt.Sprintf("%s:%x", id, c.Type)
			c.Save = func() ([]byte, error) { return []byte(name), nil }
			c.Load = func(version uint32, data []byte) (func(), error) {
				if version > 5 {
					return nil, errBroken
				}
				return func() { *log = append(*log, fmt.Sprintf("%s got %s v%d", name, data, version)) }, nil
			}
			err = errors.Join(err, s.AddChunk(c))
		}
		return err
	})
}

func TestChunksOfAnyPluginTypeStayApart(t *testing.T) {
	var log []string
	plugins := []*plugin.Plugin{
		keeping("a.a", &log, plugin.Chunk{Version: 1}, plugin.Chunk{Type: 0x8001, Version: 2}, plugin.Chunk{Type: 0xFFFF, Version: 3}),
		keeping("b.b", &log, plugin.Chunk{Type: 0xFFFF, Version: 4}),
	}
	author, courier, reader := newEngine(t), newEngine(t), newEngine(t)
	check.OK(t, errors.Join(author.Install(plugins...), reader.Install(plugins...), courier.Load(save(t, author))))
	loaded := func(when string, err error) {
		t.Helper()
		check.OK(t, err)
		slices.Sort(log)
		check.Equal(t, when, strings.Join(log, ", "),
			"a.a:0 got a.a:0 v1, a.a:8001 got a.a:8001 v2, a.a:ffff got a.a:ffff v3, b.b:ffff got b.b:ffff v4")
		log = nil
	}
	loaded("installed before the load", reader.Load(save(t, courier)))
	loaded("installed after the load", courier.Install(plugins...))

	stored := func() (names []string) {
		for _, c := range save(t, reader).Info().Chunks {
			names = append(names, fmt.Sprintf("%s:%x", c.Plugin, c.Type))
		}
		slices.Sort(names)
		return names
	}
	check.Equal(t, "saved again", fmt.Sprint(stored()), "[a.a:8000 a.a:8001 a.a:ffff b.b:ffff]")
	check.OK(t, reader.Uninstall("a.a"))
	check.Equal(t, "saved after an uninstall", fmt.Sprint(stored()), "[b.b:ffff]")
}

func TestReservedAndRepeatedChunksAreRefused(t *testing.T) {
	for want, chunks := range map[string][]plugin.Chunk{
		"chunk type 0x0001 is reserved": {{Type: 1, Version: 1}},
		"chunk type 0x0100 is reserved": {{Type: 0x0100, Version: 1}},
		"chunk type 0x7fff is reserved": {{Type: 0x7FFF, Version: 1}},
		`"a.a.0" of a.a is registered`:  {{Version: 1}, {Type: snapshot.PluginChunk, Version: 1}},
		`"a.a.0x9000/0" of a.a is`:      {{Type: 0x9000, Version: 1}, {Type: 0x9000, Version: 2}},
	} {
		check.Error(t, newEngine(t).Install(keeping("a.a", nil, chunks...)), want)
	}
}

func TestAPluginMayJudgeAChunksVersion(t *testing.T) {
	var log []string
	file := func(version uint32) *snapshot.File {
		author := newEngine(t)
		author.World().SpawnBatch(int(version), health(author.World()).Of(1))
		check.OK(t, author.Install(keeping("a.a", &log, plugin.Chunk{Type: 0x9000, Version: version})))
		return save(t, author)
	}
	judge := keeping("a.a", &log, plugin.Chunk{Type: 0x9000, Version: 1, AnyVersion: true})
	early, late := newEngine(t), newEngine(t)
	check.OK(t, errors.Join(early.Install(judge), early.Load(file(5)), late.Load(file(4)), late.Install(judge)))
	check.Error(t, early.Load(file(6)), "loading chunk 0x9000/0 of a.a: broken")
	check.Equal(t, "loaded", strings.Join(log, ", "), "a.a:9000 got a.a:9000 v5, a.a:9000 got a.a:9000 v4")
	check.Equal(t, "entities after the refusal", early.World().Len(), 10)
}

func save(t *testing.T, e *plugin.Engine) *snapshot.File {
	var b bytes.Buffer
	check.OK(t, e.Save(&b))
	f, err := snapshot.Open(bytes.NewReader(b.Bytes()), int64(b.Len()), snapshot.Limits{})
	check.OK(t, err)
	return f
}

func TestInstallingAfterALoadFindsThePluginsData(t *testing.T) {
	var heat store.Component[int]
	var wind store.Resource[int]
	var cooked string
	fire := func(result error) *plugin.Plugin {
		return define("acme.fire", func(s *plugin.Scope) error {
			s.World().Destroy(s.World().Spawn())
			heat, wind = store.Register[int](s.World(), s.Name("heat")), store.RegisterResource(s.World(), s.Name("wind"), 0)
			return errors.Join(result, s.AddChunk(plugin.Chunk{
				Kind: 1, Version: 1,
				Save: func() ([]byte, error) { return []byte("ash"), nil },
				Load: func(_ uint32, data []byte) (func(), error) { return func() { cooked = string(data) }, nil },
			}))
		})
	}
	author, reader := newEngine(t), newEngine(t)
	check.OK(t, author.Install(fire(nil)))
	torch := author.World().Spawn(heat.Of(900), store.Register[struct{ Red, Blue int }](author.World(), "acme.fire.glow").Of(struct{ Red, Blue int }{1, 2}))
	wind.Set(4)
	check.OK(t, reader.Load(save(t, author)))

	check.Error(t, reader.Install(fire(errBroken)), "broken")
	check.Equal(t, "checksum after a failure", reader.World().Checksum(), author.World().Checksum())
	check.Panics(t, "uninstalled", func() { reader.World().Spawn(heat.Of(1)) })
	// An older version, which would have dropped the fields that it lacks.
	check.Error(t, reader.Install(define("acme.fire", func(s *plugin.Scope) error {
		store.Register[struct{ Red int }](s.World(), s.Name("glow"))
		return errBroken
	})), "broken")
	check.Equal(t, "checksum after another", reader.World().Checksum(), author.World().Checksum())
	cooked = ""
	check.OK(t, reader.Install(fire(nil)))
	value, _ := heat.Get(torch)
	check.Equal(t, "data", fmt.Sprint(value, wind.Get(), cooked), "900 4ash")

	check.OK(t, reader.Uninstall("acme.fire"))
	info := save(t, reader).Info()
	check.Equal(t, "components and chunks left", fmt.Sprint(len(info.Components), len(info.Chunks)), "1 0")
}

func TestUninstallDropsCheckpointsThatMayHoldThePlugin(t *testing.T) {
	for name, c := range map[string]struct {
		install func(*plugin.Scope)
		dropped bool
	}{
		"an entity": {func(s *plugin.Scope) { s.World().Spawn() }, true},
		"a hook":    {func(s *plugin.Scope) { s.World().OnCreate(func(store.Entity) {}) }, true},
		"a cleanup": {func(s *plugin.Scope) { s.OnUninstall(func() {}) }, false},
	} {
		e := newEngine(t)
		check.OK(t, e.Install(define("acme.idle", func(s *plugin.Scope) error { c.install(s); return nil })))
		ring := snapshot.NewRing(e.World(), 2)
		checkpoint, err := ring.Checkpoint()
		check.OK(t, errors.Join(err, e.Uninstall("acme.idle")))
		check.Equal(t, "expired, with "+name, errors.Is(ring.Rewind(checkpoint), snapshot.ErrExpired), c.dropped)
	}
}

func TestUninstallDropsHistoryWithTheDataThatALoadKept(t *testing.T) {
	old := store.NewWorld()
	holder := old.Spawn(store.Register[int](old, "acme.idle.old").Of(1))
	path := filepath.Join(t.TempDir(), "old.swath")
	check.OK(t, snapshot.SaveFile(path, old))

	e, err := plugin.NewEngine(store.NewWorld(), plugin.Options{Transactions: txn.Options{UndoLimit: 1}})
	check.OK(t, err)
	defer e.Close()
	destroy := txn.Register(e.Transactions(), "test.destroy", func(w *store.World, e store.Entity) error { w.Destroy(e); return nil })
	check.OK(t, errors.Join(e.Install(define("acme.idle", nil)), snapshot.LoadFile(path, e.World()), destroy.Run(holder), e.Uninstall("acme.idle")))
	check.Equal(t, "Undo", e.Transactions().Undo(), txn.ErrNoHistory)
}
