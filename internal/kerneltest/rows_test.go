package kerneltest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
)

func eachLevel(t *testing.T, test func(*testing.T)) {
	defer func(level kernels.Level) { check.OK(t, kernels.Use(level)) }(kernels.Current())
	for _, level := range kernels.Levels() {
		check.OK(t, kernels.Use(level))
		t.Run(level.String(), test)
	}
}

func TestUnequalLengthsPanicBeforeAnythingIsWritten(t *testing.T) {
	sums := []int32{1, 2}
	check.Panics(t, "accumulateRows: lengths of sum and previous differ: 2 and 3", func() { accumulateRows(sums, []int32{1, 1, 1}) })
	check.Slice(t, "sums", sums, 1, 2)
}

func TestOverlappingRowsSeeEarlierRowsWrites(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		s := slices.Repeat([]int32{1}, 100)
		accumulateRows(s[1:], s[:99])
		check.Equal(t, "the last running sum", s[99], 100)

		s = make([]int32, 100)
		for i := range s {
			s[i] = int32(max(i-1, 0))
		}
		lookUpRows(s, s)
		check.Slice(t, "the roots of a chain", s, make([]int32, 100)...)
	})
}

func TestOnlyARowThatReachesABadIndexPanics(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		idle := slices.Repeat([]int32{-5}, 64)
		lookUpRows(idle, nil)

		s := make([]int32, 64)
		s[37] = 2
		defer func() {
			check.Error(t, recover().(runtime.Error), "index out of range [2] with length 2")
			check.Slice(t, "rows", s, slices.Concat(slices.Repeat([]int32{7}, 37), []int32{2}, make([]int32, 26))...)
		}()
		lookUpRows(s, []int32{7, 8})
	})
}

func TestPointersSurviveCollections(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		pets := make([]pet, 1000)
		for i := range pets {
			pets[i] = pet{Name: fmt.Sprint("pet", i), Toy: &[4]int{i}, Tags: []int{i}}
		}
		// Another goroutine replaces the toys meanwhile, so writing back an old pointer would lose one.
		var rounds atomic.Int32
		go func() {
			for round := range 10 {
				for i := range pets {
					pets[i].Toy = &[4]int{i, pets[i].Toy[1] + 1}
				}
				runtime.GC()
				rounds.Store(int32(round + 1))
			}
		}()
		age := int32(0)
		for ; age == 0 || rounds.Load() < 10; age++ {
			growRows(pets)
		}
		for i := range pets {
			p := &pets[i]
			check.Equal(t, "pet", fmt.Sprint(p.Name, *p.Toy, p.Tags, p.Age, p.Fed, p.Speed),
				fmt.Sprint(fmt.Sprint("pet", i), [4]int{i, 10}, []int{i}, age, age%2 == 1, float64(age)/2))
		}
	})
}

// A collection also shrinks the stack, and so moves the rows.
func TestCollectionsGoOnDuringALongLoopOnTheStack(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		for turns := uint32(1 << 16); ; turns *= 2 {
			if collectionsDuringSpin(t, turns) >= 3 {
				return
			}
			if turns > 1<<28 {
				t.Fatal("no collections end while the kernel runs")
			}
		}
	})
}

func collectionsDuringSpin(t *testing.T, turns uint32) int32 {
	var collections atomic.Int32
	during := make(chan int32)
	go func() {
		check.Equal(t, "depth", growStack(2000), 2000)
		var states [32]uint32
		var counts [32]uint64
		for i := range states {
			states[i] = turns + uint32(i)
		}
		before := collections.Load()
		spinRows(states[:], counts[:])
		ended := collections.Load() - before
		for i, count := range counts {
			if count != uint64(turns)+uint64(i) {
				t.Errorf("row %d made %d turns; want %d", i, count, int(turns)+i)
			}
		}
		during <- ended
	}()
	for {
		select {
		case ended := <-during:
			return ended
		default:
			runtime.GC()
			collections.Add(1)
		}
	}
}

func growStack(depth int) int {
	if depth == 0 {
		return 0
	}
	return growStack(depth-1) + 1
}

func TestHiddenFieldsOfAnotherPackage(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		results, sources := make([]uint64, 37), make([]rand.PCG, 37)
		for i := range sources {
			sources[i].Seed(uint64(i), 5)
		}
		rollRows(results, sources)
		for i, result := range results {
			want := rand.NewPCG(uint64(i), 5)
			check.Equal(t, "number", result, want.Uint64())
			check.Equal(t, "state", sources[i], *want)
		}
	})
}

func TestFunctionsGiveWhatTheyDoInOrdinaryGo(t *testing.T) {
	inputs := []float64{0, math.Copysign(0, -1), 1, -1, 2, -3, 0.5, 1e-40, 5e-324, 9000, 1e7, 3e38, -1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	for random := rand.New(rand.NewPCG(1, 2)); len(inputs) < 40; {
		inputs = append(inputs, 10*random.NormFloat64())
	}
	eachLevel(t, func(t *testing.T) {
		var singles []values[float32]
		var doubles []values[float64]
		for _, x := range inputs {
			for _, y := range inputs {
				singles, doubles = append(singles, values[float32]{X: float32(x), Y: float32(y)}), append(doubles, values[float64]{X: x, Y: y})
			}
		}
		functionsRows(singles, doubles)
		for i := range singles {
			single, double := singles[i], doubles[i]
			functions(&single, &double)
			check.Equal(t, "results", fmt.Sprint(singles[i], doubles[i]), fmt.Sprint(single, double))
		}
	})
}

func TestFloatsSaturateAsIntegers(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		x := slices.Repeat([]float64{1e30, -1e30, math.NaN(), -200.9}, 5)
		small, unsigned, large := make([]int8, 20), make([]uint32, 20), make([]int64, 20)
		saturateRows(x, small, unsigned, large)
		check.Slice(t, "int8", small, slices.Repeat([]int8{127, -128, 0, -128}, 5)...)
		check.Slice(t, "uint32", unsigned, slices.Repeat([]uint32{math.MaxUint32, 0, 0, 0}, 5)...)
		check.Slice(t, "int64", large, slices.Repeat([]int64{math.MaxInt64, math.MinInt64, 0, -200}, 5)...)
	})
}

func TestWideDivisionAndItsPanics(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		x, by := slices.Repeat([]uint32{1000}, 32), slices.Repeat([]uint32{4}, 32)
		divideRows(x, by)
		check.Slice(t, "quotients", x, slices.Repeat([]uint32{1<<30 + 62}, 32)...)
		by[20] = 1
		check.Panics(t, "integer overflow", func() { divideRows(x, by) })
		by[20] = 0
		check.Panics(t, "divide by zero", func() { divideRows(x, by) })
	})
}
