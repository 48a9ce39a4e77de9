package main

import "testing"

// Each kernel runs at every level beside the function itself, on indexes that are sound and then on some that are not.
const loops = `package main

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/kernels"
)

type link struct {
	to     int32
	weight float64
}

type node struct {
	next  uint32
	small int8
	value float32
}

type row struct {
	sum  float64
	last int32
}

//swath:kernel
func follows(r *row, links []link, nodes []node) {
	for i, l := range links {
		if n := nodes[l.to]; float64(n.value) > r.sum/8 {
			r.sum, r.last = r.sum+l.weight/4+float64(n.small), int32(i)
		}
	}
}

//swath:kernel
func guards(r *row, links []link, nodes []node) {
	if r.last%3 == 0 {
		return
	}
	for i := 0; i < len(links); i++ {
		to := links[i].to
		if to < 0 || int(to) >= len(nodes) {
			continue
		}
		for _, n := range nodes {
			r.sum += float64(nodes[n.next].value + nodes[to].value)
		}
	}
}

type upto struct{ end int32 }

func (u upto) odd(yield func(int32, int32) bool) {
	for i := range u.end {
		if i%2 == 1 && !yield(i, i*i) {
			return
		}
	}
}

//swath:kernel
func iterates(r *row, links []link, nodes []node) {
outer:
	for _, l := range links {
		for i, square := range (upto{r.last}).odd {
			switch {
			case i == l.to:
				continue outer
			case square > 500:
				return
			case square > 300+l.to:
				break outer
			case i == 5:
				continue
			}
			if r.sum += float64(square); i == 15 && len(nodes) > 0 {
				break
			}
		}
		r.sum /= 2
	}
}

func outcome(run func([]row)) (rows []row, panicked bool) {
	for i := range 77 {
		rows = append(rows, row{float64(i), int32(i)})
	}
	defer func() { panicked = recover() != nil }()
	run(rows)
	return rows, false
}

func main() {
	var nodes []node
	for i := range 30 {
		nodes = append(nodes, node{uint32(i * 7 % 30), int8(i - 9), float32(i)})
	}
	panics := 0
	for _, last := range []int32{29, 30, -1} {
		links := []link{{3, 1}, {17, 2}, {0, 3}, {last, 4}}
		for i, k := range []struct {
			one func(*row, []link, []node)
			all func([]row, []link, []node)
		}{{follows, followsRows}, {guards, guardsRows}, {iterates, iteratesRows}} {
			want, wantPanic := outcome(func(rows []row) {
				for i := range rows {
					k.one(&rows[i], links, nodes)
				}
			})
			for _, level := range kernels.Levels() {
				kernels.Use(level)
				got, panicked := outcome(func(rows []row) { k.all(rows, links, nodes) })
				if panicked != wantPanic || !slices.Equal(got, want) {
					fmt.Println("kernel", i, "differs at", level, "with index", last)
				}
			}
			if wantPanic {
				panics++
			}
		}
	}
	fmt.Println(panics, "panics")
}
`

func TestLoopsOverTablesAndIteratorsMeanWhatTheyDoInGo(t *testing.T) {
	t.Parallel()
	m := newModule(t, map[string]string{"main.go": loops})
	m.run(tool)
	m.prints("2 panics", "go", "run", ".")
}
