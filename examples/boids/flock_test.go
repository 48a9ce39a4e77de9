package main

import (
	"math"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
)

// start returns a flock and a function that runs one frame of it.
func start(t testing.TB, n int, options scheduler.Options) (*flock, func()) {
	f := newFlock(n, 1)
	options.Strict = true
	s, err := scheduler.New(f.world, options, f.systems()...)
	check.OK(t, err)
	t.Cleanup(s.Close)
	return f, func() { check.OK(t, s.Step(dt)) }
}

func (f *flock) columns() (positions, velocities []vec) {
	for rows := range f.world.Query().Tables() {
		positions, velocities = append(positions, f.position.Read(rows)...), append(velocities, f.velocity.Read(rows)...)
	}
	return positions, velocities
}

func length(v vec) float64 { return math.Hypot(float64(v.X), float64(v.Y)) }

// survey returns two means over the boids: how many others one sees, and the
// cosine of the angle between its velocity and theirs together.
func survey(f *flock) (neighbours, agreement float64) {
	p := newPlainFlock(f)
	p.sort()
	for _, b := range p.boids {
		if seen, own := p.around(b.position), b.velocity; seen.count > 1 {
			others := vec{seen.velocity.X - own.X, seen.velocity.Y - own.Y}
			neighbours += float64(seen.count - 1)
			agreement += float64(own.X*others.X+own.Y*others.Y) / length(own) / length(others)
		}
	}
	return neighbours / float64(len(p.boids)), agreement / float64(len(p.boids))
}

func TestSameBitsHoweverItRuns(t *testing.T) {
	const want uint64 = 0xfaea8d388155ab1c // on every architecture
	defer func(l kernels.Level) { check.OK(t, kernels.Use(l)) }(kernels.Current())
	for _, level := range kernels.Levels() {
		check.OK(t, kernels.Use(level))
		for _, options := range []scheduler.Options{
			{Workers: 1}, {Workers: 1, NoFusion: true}, {Workers: 4, ForceParallel: true}, {Workers: 3, ForceParallel: true, NoFusion: true},
			{Workers: 2, ForceParallel: true}, {Workers: 7, ForceParallel: true}, {Workers: 64, ForceParallel: true}, {Workers: 1, Profile: true},
		} {
			f, step := start(t, 3000, options)
			for range 10 {
				step()
			}
			if got := f.world.Checksum(); got != want {
				t.Errorf("%v, %+v: the checksum is %#x, want %#x", level, options, got, want)
			}
		}
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	for _, workers := range []int{1, 3} {
		_, step := start(t, 2500, scheduler.Options{Workers: workers, ForceParallel: true})
		check.NoAllocs(t, "a frame", step)
	}
}

func TestFlocksForm(t *testing.T) {
	f, step := start(t, 600, scheduler.Options{})
	_, before := survey(f)
	for range 150 {
		step()
	}
	if _, after := survey(f); math.Abs(before) > 0.1 || after < 0.9 {
		t.Errorf("agreement with neighbours went from %.2f to %.2f; want from about 0 to over 0.9", before, after)
	}
	_, velocities := f.columns()
	for _, v := range velocities {
		if speed := length(v); !(speed > minSpeed-1e-4 && speed < maxSpeed+1e-4) {
			t.Fatalf("a boid flies at %v", speed)
		}
	}
}

func TestAgreesWithPlainGo(t *testing.T) {
	f, step := start(t, 1000, scheduler.Options{})
	plain := newPlainFlock(f)
	for range 5 {
		step()
		plain.step()
	}
	positions, velocities := f.columns()
	apart := func(a, b float32) float32 { return float32(math.Remainder(float64(a-b), float64(f.side))) }
	for _, b := range plain.boids {
		p, v := positions[b.row], velocities[b.row]
		off := length(vec{apart(p.X, b.position.X), apart(p.Y, b.position.Y)}) + length(vec{v.X - b.velocity.X, v.Y - b.velocity.Y})
		if !(off < 1e-3) {
			t.Fatalf("boid %d is at %v with velocity %v, but the plain one is %+v", b.row, p, v, b)
		}
	}
}
