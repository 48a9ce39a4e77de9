package delta_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/swath-ecs/swath/delta"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
)

// A crowd is a replicated world whose entities all have a position and a velocity.
type crowd struct {
	*pipe
	position store.Component[vec]
	query    *store.Query
	dice     *rand.Rand
}

// newCrowd returns one that is in step. If it is shuffled, rows are in another order than handles.
func newCrowd(t testing.TB, n int, shuffled bool) *crowd {
	from, to := store.NewWorld(), store.NewWorld()
	c := &crowd{position: store.Register[vec](from, "c.position"), dice: rand.New(rand.NewPCG(1, 2))}
	from.SpawnBatch(n, c.position.Of(vec{}), store.Register[vec](from, "c.velocity").Of(vec{X: 1}))
	store.Register[vec](to, "c.position")
	store.Register[vec](to, "c.velocity")
	c.query = from.Query(store.With(c.position))
	if shuffled {
		c.position.SortBy(c.query, func(*vec) int64 { return c.dice.Int64() })
	}
	c.pipe = newPipe(t, from, to, delta.Filter{}, delta.Options{})
	c.sync()
	return c
}

// move opens the whole column for writing, as a system does, and changes one position in each stretch of rows.
func (c *crowd) move(stretch int) (column store.Column) {
	for rows := range c.query.Tables() {
		positions := c.position.Write(rows)
		for i := 0; i+stretch <= len(positions); i += stretch {
			p := &positions[i+c.dice.IntN(stretch)]
			*p = vec{p.X + 1, p.Y + 2, p.Z + 3}
		}
		column = c.position.Type().Read(rows)
	}
	return column
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

func timed(times *[]time.Duration, f func()) {
	start := time.Now()
	f()
	*times = append(*times, time.Since(start))
}

// BenchmarkDelta times a capture and its delta against two ways to compare the column with a copy:
// bytes.Equal of equal memory, which finds nothing, and a loop that lists and copies the rows that differ.
func BenchmarkDelta(b *testing.B) {
	const n = 1_000_000
	for _, percent := range []int{1, 100} {
		for _, shuffled := range []bool{false, true} {
			b.Run(fmt.Sprintf("changed=%d%%/shuffled=%v", percent, shuffled), func(b *testing.B) {
				c := newCrowd(b, n, shuffled)
				// The copy is a column too, for the same alignment and huge pages.
				other := store.NewWorld()
				copies := store.Register[vec](other, "c.copy")
				batch := other.SpawnBatch(n, copies.Of(vec{}))
				twin := copies.Type().Read(batch).Bytes()
				var data []byte
				var rows []int
				var sending, applying, equal, loop []time.Duration
				for b.Loop() {
					// Each goes several times in a row, so that its own memory is in the caches.
					const repeats = 8
					for range repeats {
						c.move(100 / percent)
						timed(&sending, func() {
							c.source.Capture()
							data, _ = c.feed.Append(data[:0])
						})
						timed(&applying, func() { check.OK(b, c.replica.Apply(data)) })
						check.OK(b, c.feed.Ack(c.replica.Version()))
					}
					for range repeats {
						column := c.move(100 / percent).Bytes()
						copy(twin, column)
						timed(&equal, func() { check.Equal(b, "equal", bytes.Equal(column, twin), true) })
					}
					for range repeats {
						column := c.move(100 / percent).Bytes()
						timed(&loop, func() { rows = differing(column, twin, rows[:0]) })
					}
				}
				b.ReportMetric(median(sending), "ns/op")
				b.ReportMetric(median(applying), "apply-ns")
				b.ReportMetric(median(equal), "Equal-ns")
				b.ReportMetric(median(sending)/median(equal), "x-Equal")
				b.ReportMetric(median(sending)/median(loop), "x-loop")
				b.ReportMetric(float64(len(data))/float64(12*n/100*percent), "x-changed-bytes")
			})
		}
	}
}

// differing compares positions as integers, which is faster than as floats.
func differing(now, kept []byte, changed []int) []int {
	le := binary.LittleEndian
	kept = kept[:len(now)]
	for at := 0; at+12 <= len(now); at += 12 {
		a, b := (*[12]byte)(now[at:at+12]), (*[12]byte)(kept[at:at+12])
		if (le.Uint64(a[:])^le.Uint64(b[:]))|uint64(le.Uint32(a[8:])^le.Uint32(b[8:])) != 0 {
			*b, changed = *a, append(changed, at/12)
		}
	}
	return changed
}

// BenchmarkAllChanged times both ends of a frame in which every position changes and one entity in 800
// is replaced. Its plain twin has arrays by slot, and no checksum, validation or acknowledgements.
func BenchmarkAllChanged(b *testing.B) {
	const n = 100_000
	for _, shuffled := range []bool{false, true} {
		b.Run(fmt.Sprintf("shuffled=%v", shuffled), func(b *testing.B) {
			c := newCrowd(b, n, shuffled)
			all, velocity := entitiesOf(c.from), c.from.Lookup("c.velocity").Make(1).Value(0)
			positions, kept, received := make([]vec, n), make([]vec, n), make([]vec, n)
			var data, plainData []byte
			var swath, plain []time.Duration
			for b.Loop() {
				c.move(1)
				for range n / 800 {
					i := c.dice.IntN(n)
					c.from.Destroy(all[i])
					all[i] = c.from.Spawn(c.position.Of(vec{}), velocity)
				}
				timed(&swath, func() {
					c.source.Capture()
					data, _ = c.feed.Append(data[:0])
					check.OK(b, c.replica.Apply(data))
					check.OK(b, c.feed.Ack(c.replica.Version()))
				})
				for i := range positions {
					positions[i].X++
				}
				timed(&plain, func() {
					plainData = appendPlain(plainData[:0], positions, kept)
					applyPlain(plainData, received)
				})
			}
			check.Slice(b, "the twin's replica", received, positions...)
			b.ReportMetric(median(swath), "ns/op")
			b.ReportMetric(median(plain), "plain-ns")
			b.ReportMetric(median(swath)/median(plain), "x-plain")
		})
	}
}

// appendPlain appends a mask for every 64 positions, and then those that differ from the kept.
func appendPlain(b []byte, now, kept []vec) []byte {
	le := binary.LittleEndian
	for lo := 0; lo < len(now); lo += 64 {
		at, mask := len(b), uint64(0)
		b = le.AppendUint64(b, 0)
		for i, p := range now[lo:min(lo+64, len(now))] {
			if p != kept[lo+i] {
				kept[lo+i] = p
				mask |= 1 << i
				b = le.AppendUint64(b, uint64(math.Float32bits(p.X))|uint64(math.Float32bits(p.Y))<<32)
				b = le.AppendUint32(b, math.Float32bits(p.Z))
			}
		}
		le.PutUint64(b[at:], mask)
	}
	return b
}

func applyPlain(b []byte, positions []vec) {
	float := func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }
	for lo := 0; lo < len(positions); lo += 64 {
		mask := binary.LittleEndian.Uint64(b)
		for b = b[8:]; mask != 0; mask &= mask - 1 {
			positions[lo+bits.TrailingZeros64(mask)] = vec{float(b), float(b[4:]), float(b[8:])}
			b = b[12:]
		}
	}
}

func BenchmarkUnchanged(b *testing.B) {
	c := newCrowd(b, 1_000_000, false)
	var data []byte
	for b.Loop() {
		c.source.Capture()
		data, _ = c.feed.Append(data[:0])
	}
	b.ReportMetric(float64(len(data)), "bytes")
}

func BenchmarkJoin(b *testing.B) {
	c := newCrowd(b, 1_000_000, false)
	var sending, applying []time.Duration
	var data []byte
	for b.Loop() {
		feed, w := c.source.NewFeed(delta.Filter{}), store.NewWorld()
		store.Register[vec](w, "c.position")
		store.Register[vec](w, "c.velocity")
		timed(&sending, func() {
			c.source.Capture()
			data, _ = feed.Append(data[:0])
		})
		timed(&applying, func() { check.OK(b, delta.NewReplica(w, delta.Options{}).Apply(data)) })
		feed.Close()
	}
	b.ReportMetric(median(sending), "ns/op")
	b.ReportMetric(median(applying), "apply-ns")
	b.ReportMetric(float64(len(data)), "bytes")
}
