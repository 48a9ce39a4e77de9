package snapshot_test

import (
	"bytes"
	"container/list"
	"database/sql"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"net"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	_ "time/tzdata"
	"unique"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

// comesBack checks a value, as a component and as a resource, after a rewind, a
// load, and a load that passed through a program without the type.
func comesBack[T any](t *testing.T, value T, equal func(a, b T) bool) {
	t.Helper()
	w := store.NewWorld()
	e := w.Spawn(store.Register[T](w, "t.value").Of(value))
	store.RegisterResource(w, "t.resource", *new(T)).Set(value)
	sum, file, ring := w.Checksum(), save(t, w), snapshot.NewRing(w, 1)
	verify := func(how string, w *store.World) {
		t.Helper()
		got, _ := store.Register[T](w, "t.value").Get(e)
		for _, got := range []T{got, store.RegisterResource(w, "t.resource", *new(T)).Get()} {
			if !equal(got, value) {
				t.Errorf("after %s the %T %v is %v", how, value, value, got)
			}
		}
		if w.Checksum() != sum || !bytes.Equal(save(t, w), file) {
			t.Errorf("after %s the %T %v has another checksum or file", how, value, value)
		}
	}
	start := checkpoint(t, ring)
	w.Clear()
	check.OK(t, ring.Rewind(start))
	verify("a rewind", w)
	check.OK(t, load(file, w))
	verify("a load", w)
	bare := store.NewWorld()
	check.OK(t, load(file, bare))
	check.Equal(t, fmt.Sprintf("the checksum of an unknown %T", value), bare.Checksum(), sum)
	verify("a late registration", bare)
}

func identical[T comparable](t *testing.T, values ...T) {
	t.Helper()
	for _, value := range values {
		comesBack(t, value, func(a, b T) bool { return a == b })
	}
}

func alike[T any](t *testing.T, values ...T) {
	t.Helper()
	for _, value := range values {
		comesBack(t, value, func(a, b T) bool { return reflect.DeepEqual(a, b) })
	}
}

func zoneNamed(t testing.TB, name string) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation(name)
	check.OK(t, err)
	return zone
}

func TestTimesComeBackEqual(t *testing.T) {
	at := func(zone *time.Location) time.Time { return time.Date(2026, 3, 1, 17, 13, 0, 5, zone) }
	identical(t, time.Time{}, at(time.UTC), at(time.Local), at(time.FixedZone("", -5*3600)))
	identical(t, nil, time.UTC, time.Local)
	identical(t, time.Minute)
	identical(t, sql.NullTime{Time: at(time.Local), Valid: true})
	for _, zone := range []*time.Location{zoneNamed(t, "America/New_York"), zoneNamed(t, "Etc/GMT+5"), time.FixedZone("X", 19800)} {
		alike(t, at(zone))
		alike(t, zone)
	}
	type stamp time.Time
	comesBack(t, stamp(time.Now()), func(a, b stamp) bool { return time.Time(a).Equal(time.Time(b)) })

	now := time.Now()
	got, err := loadValue[time.Time](saveValue(t, now))
	check.OK(t, err)
	check.Equal(t, "a time that had a monotonic reading", got, now.Round(0))

	keys := map[time.Time]int{at(time.FixedZone("X", 60)): 1, at(time.FixedZone("X", 60)): 2}
	comesBack(t, keys, func(a, b map[time.Time]int) bool { return len(a) == len(b) })
}

func TestOtherStandardValuesComeBackEqual(t *testing.T) {
	addr := netip.MustParseAddr
	identical(t, netip.Addr{}, addr("10.0.0.1"), addr("::ffff:10.0.0.1"), addr("::1"), addr("fe80::1%eth0"))
	identical(t, netip.MustParsePrefix("10.0.0.0/8"))
	identical(t, netip.MustParseAddrPort("[::1]:80"))
	identical(t, unique.Handle[string]{}, unique.Make("wolf"))
	identical(t, *rand.NewPCG(1, 2))
	alike(t, map[netip.Addr]int{addr("10.0.0.1"): 1, addr("::1"): 2})
	alike(t, net.ParseIP("10.0.0.1"))
	alike(t, new(big.Int).Lsh(big.NewInt(-3), 200))
	alike(t, big.NewRat(2, 3))
	alike(t, big.NewFloat(0.1))
	alike(t, &url.URL{Scheme: "https", User: url.UserPassword("a", "b"), Host: "example.com"})
	alike(t, regexp.MustCompile(`^a(b|c)*.\d$`), regexp.MustCompile(`(?i)wolf|[a-f]+x.`))
	alike(t, bytes.NewBufferString("text"))
	alike(t, rand.NewChaCha8([32]byte{1}))
	alike(t, new(sync.Mutex))
	alike(t, new(atomic.Int64))
}

func TestStandardValuesThatCannotBeKeptAreRefused(t *testing.T) {
	var text strings.Builder
	text.WriteString("x")
	refused(t, &text, "field addr", "cycle")
	refused(t, list.New(), "interface")
	refused(t, struct{ Err error }{errors.New("x")}, "field Err", "error")
	refused(t, rand.New(rand.NewPCG(1, 2)), "rand.Source")
	refused(t, struct{ Log *os.File }{}, "field Log", "*os.File")
	refused(t, struct{ Near *spatial.Grid[float32] }{}, "field Near", "spatial.Grid")

	w := store.NewWorld()
	store.RegisterResource(w, "t.id", struct{ ID unique.Handle[int] }{unique.Make(1)})
	check.Error(t, snapshot.Save(new(bytes.Buffer), w), `"t.id"`, "field ID", "unique.Handle[int]")
}

func checksumOf[T any](value T) uint64 {
	w := store.NewWorld()
	store.RegisterResource(w, "t.value", value)
	return w.Checksum()
}

func TestTheChecksumTellsStandardValuesApart(t *testing.T) {
	seen, when := make(map[uint64]any), time.Unix(1e9, 0)
	for _, value := range []any{
		when, when.UTC(), when.In(zoneNamed(t, "Asia/Tokyo")), when.In(zoneNamed(t, "Asia/Seoul")),
		when.In(time.FixedZone("", 60)), when.In(time.FixedZone("", 120)),
		netip.MustParseAddr("10.0.0.1"), netip.MustParseAddr("::ffff:10.0.0.1"), unique.Make("a"), unique.Make("b"),
	} {
		if other, ok := seen[checksumOf(value)]; ok {
			t.Errorf("%v and %v have one checksum", value, other)
		}
		seen[checksumOf(value)] = value
	}
}

func TestTheChecksumLeavesOutTheLibrarysWorkings(t *testing.T) {
	w := store.NewWorld()
	pos := store.Register[vec](w, "t.position")
	w.SpawnBatch(10, pos.Of(vec{1, 2, 3}))
	grid := spatial.NewGrid(pos, spatial.GridOptions[float32]{})
	store.RegisterResource(w, "t.grid", grid)
	before := w.Checksum()
	grid.Refresh()
	check.Equal(t, "checksum after a refresh", w.Checksum(), before)
	check.Equal(t, "checksum of lanes", checksumOf(store.LanesOf[float32](pos.Reader)), checksumOf(store.LanesOf[float32](pos)))
}

// The local zone is filled in at its first use, so each machine is a new process.
func TestLocalTimeOnOtherMachines(t *testing.T) {
	const fileVariable = "SWATH_TEST_TIME_FILE"
	if path := os.Getenv(fileVariable); path != "" {
		w, when := store.NewWorld(), time.Unix(1772403180, 0)
		times := store.RegisterResource(w, "t.when", when)
		before := w.Checksum()
		_ = when.String()
		if _, err := os.Stat(path); err != nil {
			check.OK(t, snapshot.SaveFile(path, w))
		}
		printed := w.Checksum()
		check.OK(t, snapshot.LoadFile(path, w))
		fmt.Println(before, printed, w.Checksum(), times.Get().Format("15:04"), times.Get().Location() == time.Local)
		return
	}
	if runtime.GOOS == "windows" || runtime.GOARCH == "wasm" {
		t.Skip("needs a process that reads TZ")
	}
	sum, path := func() uint64 {
		w := store.NewWorld()
		store.RegisterResource(w, "t.when", time.Unix(1772403180, 0))
		return w.Checksum()
	}(), t.TempDir()+"/a.swath"
	for _, zone := range []string{"America/New_York", "Asia/Tokyo", "UTC"} {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "TZ="+zone, fileVariable+"="+path)
		out, err := child.CombinedOutput()
		if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
			t.Skip("cannot start a process, as under an emulator: ", err)
		}
		if want := fmt.Sprintln(sum, sum, sum, "17:13", zone == "America/New_York"); !strings.HasPrefix(string(out), want) {
			t.Errorf("in %s: got %s, want %s", zone, out, want)
		}
	}
}
