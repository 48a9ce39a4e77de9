package delta_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/swath-ecs/swath/delta"
	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

var update = flag.Bool("update", false, "write testdata/v1.delta, which must not change once released")

const prefixSize, idSize, checkSize = 8, 8, 4

// sealed returns the delta that has this body.
func sealed(body []byte) []byte {
	data := binary.LittleEndian.AppendUint32([]byte("SWD\x01"), uint32(prefixSize+len(body)+checkSize))
	data = append(data, body...)
	return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
}

// bodyOf returns the body of a delta, with the same id whatever its feed.
func bodyOf(data []byte) []byte {
	return append([]byte("feed id."), data[prefixSize+idSize:len(data)-checkSize]...)
}

// story returns a delta of everything, one with every kind of change, and the world that they lead to.
func story(t testing.TB) (first, second []byte, g *game) {
	g, _, p := newGames(t, delta.Options{})
	e := slices.Clone(g.SpawnBatch(6, g.position.Of(vec{1, 2, 3})).Entities())
	g.Change(e[0], []store.Value{g.name.Of("Ann"), g.stats.Of(stats{true, -2, e[1]}), g.stunned.Of(3), g.parent.To(e[5])})
	g.bag.Add(e[1], bag{[]string{"rope", "lamp"}, map[string]int32{"gold": 5, "tin": 9}, &vec{Z: 1}})
	g.Disable(e[2])
	g.likes.Link(e[0], e[1])
	g.wires.Link(e[3], e[2])
	check.OK(t, g.roads.Set(graph.Edge[stats]{From: e[1], To: e[0], Value: stats{Level: 4}}))
	g.news.Set([]string{"dawn"})
	first = p.next()
	check.OK(t, p.feed.Ack(1))

	g.Destroy(e[3])
	g.Destroy(e[4])
	g.likes.Link(g.Spawn(g.boss.Of(struct{}{}), g.shout.Of("hey")), e[1])
	g.likes.Unlink(e[0], e[1])
	g.stunned.Remove(e[0])
	g.burning.Add(e[5], struct{}{})
	g.position.Set(e[5], vec{X: -1})
	g.bag.Ptr(e[1]).Coins["gold"]++
	g.Enable(e[2])
	g.Disable(e[1])
	g.score.Set(42)
	g.heat.Set(70, 300)
	check.OK(t, g.roads.Set(graph.Edge[stats]{From: e[1], To: e[0], Value: stats{Level: 5}}))
	return sealed(bodyOf(first)), sealed(bodyOf(p.next())), g
}

func TestTheGoldenFile(t *testing.T) {
	const path = "testdata/v1.delta"
	first, second, want := story(t)
	if *update {
		check.OK(t, os.WriteFile(path, slices.Concat(first, second), 0o644))
	}
	golden, err := os.ReadFile(path)
	check.OK(t, err)
	if !bytes.Equal(golden, slices.Concat(first, second)) {
		t.Error("the same story gives other bytes")
	}
	w := newGame(t).World
	replica, stream := delta.NewReplica(w, delta.Options{}), iotest.OneByteReader(bytes.NewReader(golden))
	check.OK(t, replica.Receive(stream))
	check.OK(t, replica.Receive(stream))
	check.Equal(t, "the end", replica.Receive(stream), io.EOF)
	sameFacts(t, "the replica", factsOf(w, simulated, everyEntity), factsOf(want.World, simulated, everyEntity))
}

// refused checks that a delta gives an error of that kind, and leaves the world as it was.
func refused(t testing.TB, w *store.World, replica *delta.Replica, data []byte, kind error, parts ...string) {
	t.Helper()
	checksum, stats := w.Checksum(), w.Stats()
	err := replica.Apply(data)
	check.Error(t, err, parts...)
	if !errors.Is(err, kind) {
		t.Fatalf("error %q is not %q", err, kind)
	}
	check.Equal(t, "the checksum after a refusal", w.Checksum(), checksum)
	check.Equal(t, "the size after a refusal", w.Stats(), stats)
}

// joined returns a replica that has applied a first delta.
func joined(t testing.TB, first []byte, options delta.Options) (*game, *delta.Replica) {
	g := newGame(t)
	replica := delta.NewReplica(g.World, options)
	check.OK(t, replica.Apply(first))
	return g, replica
}

func TestCutAndDamagedDeltasAreRefused(t *testing.T) {
	first, second, want := story(t)
	g, replica := joined(t, first, delta.Options{})
	for n := range second {
		refused(t, g.World, replica, second[:n], delta.ErrCorrupt)
		if err := replica.Receive(bytes.NewReader(second[:n])); n > 0 && !errors.Is(err, delta.ErrCorrupt) {
			t.Fatalf("a stream that is cut after %d bytes gives %v", n, err)
		}
		for bit := range 8 {
			damaged := slices.Clone(second)
			damaged[n] ^= 1 << bit
			check.Error(t, replica.Apply(damaged), "delta: ")
		}
	}
	refused(t, g.World, replica, append(slices.Clone(second), 0), delta.ErrCorrupt, "should have")
	refused(t, g.World, replica, []byte("GET / HTTP/1.1\r\n"), delta.ErrCorrupt, `begin with "SWD"`)
	refused(t, g.World, replica, append([]byte("SWD\x02"), second[4:]...), delta.ErrMismatch, "version 2 of the format")
	check.Equal(t, "a stream's error is kept", errors.Is(replica.Receive(iotest.ErrReader(os.ErrClosed)), os.ErrClosed), true)
	check.OK(t, replica.Apply(second))
	sameFacts(t, "the replica", factsOf(g.World, simulated, everyEntity), factsOf(want.World, simulated, everyEntity))
}

func TestDeltasOutOfOrderAreRefused(t *testing.T) {
	first, second, _ := story(t)
	g := newGame(t)
	replica := delta.NewReplica(g.World, delta.Options{})
	refused(t, g.World, replica, second, delta.ErrOrder, "builds on version 1")
	check.OK(t, replica.Apply(first))
	check.OK(t, replica.Apply(second))
	refused(t, g.World, replica, first, delta.ErrOrder, "leads to version 1, and the replica has 2")
	refused(t, g.World, replica, second, delta.ErrOrder)
	check.Equal(t, "the version", replica.Version(), 2)
}

// forged returns a delta from version 1 to 2 of the story, with these numbers after its header.
func forged(numbers ...uint64) []byte {
	body := []byte("feed id.\x02\x01")
	for _, n := range numbers {
		body = binary.AppendUvarint(body, n)
	}
	return sealed(body)
}

func TestOversizedDeltasAreRefused(t *testing.T) {
	first, _, _ := story(t)
	g, replica := joined(t, first, delta.Options{MaxBytes: 10_000})
	large := sealed(make([]byte, 10_000))
	refused(t, g.World, replica, large, delta.ErrLimit, "10012 bytes", "10000")
	stream := bytes.NewReader(large)
	check.Equal(t, "over the limit", errors.Is(replica.Receive(stream), delta.ErrLimit), true)
	check.Equal(t, "the bytes left unread", stream.Len(), len(large)-prefixSize)

	// A few bytes must not cost much memory.
	const many = 1 << 30
	refused(t, g.World, replica, forged(0, 1, many<<1, 1), delta.ErrLimit, "entities", "MaxBytes")
	refused(t, g.World, replica, forged(many, 1, many-2, 0), delta.ErrLimit, "entities")
}

func TestImpossibleContentsAreRefused(t *testing.T) {
	first, _, _ := story(t)
	g, replica := joined(t, first, delta.Options{})
	const boss, likes, stunned = 2, 5, 14 // their sections
	for want, numbers := range map[string][]uint64{
		"entities: a handle is impossible":      {0, 1, 0, 0},
		"entities: a slot or cell is out":       {2, 1, 5, 0},
		"section 99 is unknown":                 {0, 0, 99},
		"section 2 is unknown or out of order":  {0, 0, boss, 0, 0, 0, 0, 0, 0, boss},
		`"g.boss": slot 1 both gains and loses`: {0, 0, boss, 1, 2, 1, 2, 0, 0, 0, 0},
		`"g.boss": a slot or cell is out`:       {0, 0, boss, 0, 1, 2 * 6, 0, 0, 0, 0},
		`"g.likes": links are out of order`:     {0, 0, likes, 0, 2, 1, 1, 2, 1, 0, 1, 0, 1, 0, 0, 0, 0},
		`"g.stunned": there are bytes left`:     {0, 0, stunned, 0, 1, 0, 2, 0, 0, 0, 7, 7},
	} {
		refused(t, g.World, replica, forged(numbers...), delta.ErrCorrupt, want)
	}
}

func TestATypeThatDiffersIsRefusedByName(t *testing.T) {
	from := store.NewWorld()
	from.Spawn(store.Register[vec](from, "t.thing").Of(vec{}))
	first := newPipe(t, from, store.NewWorld(), delta.Filter{}, delta.Options{}).next()
	for want, register := range map[string]func(*store.World){
		`not registered; register it, or leave it out of the feed; did you mean "t.things"`: func(w *store.World) { store.Register[vec](w, "t.things") },
		"is a component of type struct{X float32; Y float32} here, but a component of type struct{X float32; Y float32; Z float32} at": func(w *store.World) {
			store.Register[struct{ X, Y float32 }](w, "t.thing")
		},
		"struct{Y float32; X": func(w *store.World) { store.Register[struct{ Y, X, Z float32 }](w, "t.thing") },
		"is a resource":       func(w *store.World) { store.RegisterResource(w, "t.thing", vec{}) },
		"is a relation":       func(w *store.World) { relation.NewOneToMany(w, "t.thing", relation.Unlink) },
		"cannot be stored":    func(w *store.World) { store.Register[chan int](w, "t.thing") },
	} {
		w := store.NewWorld()
		register(w)
		refused(t, w, delta.NewReplica(w, delta.Options{}), first, delta.ErrMismatch, `"t.thing"`, want)
	}

	worlds := [2]*store.World{store.NewWorld(), store.NewWorld()}
	for i, w := range worlds {
		_, err := lattice.Register(w, "t.heat", lattice.Shape{Width: 2 + i, Height: 3 - i}, 0.0)
		check.OK(t, err)
	}
	p := newPipe(t, worlds[0], worlds[1], delta.Filter{}, delta.Options{})
	refused(t, p.to, p.replica, p.next(), delta.ErrMismatch, `"t.heat" is a field of`)
}

// tryBody applies a delta whose checksum is right. If that is refused, the world must be as
// it was. Either way it must be sound: it can be saved, loaded and replicated, and its local entity is unharmed.
func tryBody(t *testing.T, first, body []byte, afterFirst bool) {
	g := newGame(t)
	replica := delta.NewReplica(g.World, delta.Options{Slots: 50, MaxBytes: 1 << 16})
	local := g.Spawn(g.name.Of("local"))
	if afterFirst {
		check.OK(t, replica.Apply(first))
	}
	checksum, stats := g.Checksum(), g.Stats()
	if err := replica.Apply(sealed(body)); err != nil {
		if !slices.ContainsFunc([]error{delta.ErrOrder, delta.ErrCorrupt, delta.ErrLimit, delta.ErrMismatch}, func(kind error) bool { return errors.Is(err, kind) }) {
			t.Fatalf("the error %q is of no kind", err)
		}
		check.Equal(t, "the checksum after a refusal", g.Checksum(), checksum)
		check.Equal(t, "the size after a refusal", g.Stats(), stats)
		return
	}
	has(t, g.name, local, "local")
	loaded := newGame(t)
	load(t, loaded.World, save(t, g.World))
	check.Equal(t, "the checksum after a load", loaded.Checksum(), g.Checksum())
	relay := newPipe(t, g.World, newGame(t).World, delta.Filter{}, delta.Options{})
	relay.sync()
	relay.checkEqual()
}

func TestRandomDamageBehindTheChecksum(t *testing.T) {
	first, second, _ := story(t)
	dice := rand.New(rand.NewPCG(5, 6))
	for i := range 600 {
		body := bodyOf([][]byte{first, second}[i%2])
		for range 1 + dice.IntN(2) {
			body[dice.IntN(len(body))] = []byte{0, 1, 2, 3, 0x7f, 0xff}[dice.IntN(6)]
		}
		tryBody(t, first, body, i%2 == 1)
	}
}

func FuzzApply(f *testing.F) {
	first, second, _ := story(f)
	again := bodyOf(first)
	again[idSize] = 2
	f.Add(bodyOf(first), false)
	f.Add(bodyOf(second), true)
	f.Add(again, true)
	f.Fuzz(func(t *testing.T, body []byte, afterFirst bool) { tryBody(t, first, body, afterFirst) })
}
