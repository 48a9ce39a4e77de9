package conformance

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/store"
)

type vertex struct {
	ID    store.Entity
	X     float64
	Links []store.Entity
	Marks map[store.Entity]int
}

type network struct{ All []vertex }

func compare(a, b []vertex, t tolerance) string {
	k := kit[network, int]{model: model{kinds: []kind{{name: "All", id: 0}}}}
	return k.diff(network{a}, network{b}, t)
}

// linked returns look-alikes, of which the ith links to links(i).
func linked(n int, links func(i int) []int) []vertex {
	all := make([]vertex, n)
	for i := range all {
		all[i].ID = store.Entity(i + 1)
		for _, j := range links(i) {
			all[i].Links = append(all[i].Links, store.Entity(j+1))
		}
	}
	return all
}

// rearranged returns the vertices in another order and with other labels.
func rearranged(r *rand.Rand, all []vertex) []vertex {
	labels := r.Perm(len(all))
	all = clone(all, func(e store.Entity) store.Entity { return store.Entity(labels[e-1] + 1) })
	r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

// bruteForce tries every way to extend a pairing of a's first vertices.
func bruteForce(a, b []vertex, t tolerance, chosen []int) bool {
	if len(chosen) == len(a) {
		for i, v := range a {
			same := func(x, y store.Entity) bool { return b[chosen[x-1]].ID == y }
			if w := b[chosen[i]]; !t.near(v.X, w.X) || !slices.EqualFunc(v.Links, w.Links, same) {
				return false
			}
		}
		return true
	}
	for j := range b {
		if !slices.Contains(chosen, j) && bruteForce(a, b, t, append(chosen, j)) {
			return true
		}
	}
	return false
}

func TestMatchingAgreesWithBruteForce(t *testing.T) {
	r, verdicts := rand.New(rand.NewPCG(1, 2)), map[bool]int{}
	for range 3000 {
		n, degree, values, tol := 1+r.IntN(6), r.IntN(3), 1+r.IntN(4), tolerance(r.IntN(2))*0.15
		draw := func() []vertex {
			// Permutations make regular graphs, in which neighbours tell nothing apart.
			perms := [][]int{r.Perm(n), r.Perm(n)}
			all := linked(n, func(i int) []int { return []int{perms[0][i], perms[1][i]}[:degree] })
			for i := range all {
				all[i].X = float64(r.IntN(values)) / 10
			}
			return all
		}
		a, b := draw(), draw()
		if r.IntN(2) == 0 {
			b = rearranged(r, a)
			b[0].X, b[n-1].X = b[n-1].X, b[0].X
		}
		want := bruteForce(a, b, tol, nil)
		verdicts[want]++
		if diff := compare(a, b, tol); (diff == "") != want || diff == "\n\t" {
			t.Fatalf("%v against %v within %v: diff %q, but a match is %t", a, b, tol, diff, want)
		}
	}
	if min(verdicts[true], verdicts[false]) < 500 {
		t.Errorf("the verdicts are one-sided: %v", verdicts)
	}
}

// Trying the pairings of any of these one by one would never end.
func TestLargeSymmetricStates(t *testing.T) {
	const n = 240
	r := rand.New(rand.NewPCG(3, 4))
	rings := func(size int) func(int) []int { return func(i int) []int { return []int{i/size*size + (i+1)%size} } }
	shapes := map[string]func(int) []int{
		"dust": func(int) []int { return nil }, "star": func(int) []int { return []int{0} },
		"tree": func(i int) []int { return []int{i / 3} }, "chain": func(i int) []int { return []int{max(i-1, 0)} },
		"pairs": rings(2), "triangles": rings(3), "two rings": rings(n / 2), "ring": rings(n),
		"triangles and a hexagon": func(i int) []int { return rings(3 + 3*(i/(n-6)))(i) },
	}
	for name, links := range shapes {
		a := linked(n, links)
		if diff := compare(a, rearranged(r, a), 0.1); diff != "" {
			t.Errorf("%s differs from itself:%s", name, diff)
		}
		if name != "triangles" && compare(a, linked(n, shapes["triangles"]), 0) == "" {
			t.Errorf("%s matches triangles", name)
		}
	}
}

func TestWhatCountsAsEqual(t *testing.T) {
	marks := func(a, b int) []vertex {
		return []vertex{{ID: 1, Marks: map[store.Entity]int{1: a, 2: b}}, {ID: 2, X: 1}}
	}
	link := func(e store.Entity) []vertex { return []vertex{{ID: 1, Links: []store.Entity{e}}} }
	x := func(x float64) []vertex { return []vertex{{X: x}} }
	for _, c := range []struct {
		a, b      []vertex
		tolerance tolerance
		want      string
	}{
		{x(math.NaN()), x(-math.NaN()), 0, ""},
		{x(math.NaN()), x(1), 0.5, "All[0].X: got NaN, want 1"},
		{x(math.Inf(1)), x(1), 0.5, "All[0].X: got +Inf, want 1"},
		{x(math.Copysign(0, -1)), x(0), 0, "All[0].X: got -0, want 0"},
		{x(1e9), x(1e9 + 1), 1e-6, ""},
		{[]vertex{{Links: []store.Entity{}}}, []vertex{{}}, 0, ""},
		{link(5), link(6), 0, ""},
		{link(5), link(0), 0, "All[0].Links[0]: got a dead entity, want no entity"},
		{link(1), link(5), 0, "All[0].Links[0]: got a living entity, want a dead entity"},
		{marks(3, 4), []vertex{{ID: 1, X: 1}, {ID: 2, Marks: map[store.Entity]int{2: 3, 1: 4}}}, 0, ""},
		{marks(3, 4), marks(3, 5), 0, "All.Marks.value: got 4, want 5"},
	} {
		if c.want != "" {
			c.want = "\n\t" + c.want
		}
		if got := compare(c.a, c.b, c.tolerance); got != c.want {
			t.Errorf("%v against %v: diff is %q, want %q", c.a, c.b, got, c.want)
		}
	}
	if compare(marks(3, 4), marks(4, 3), 0) == "" {
		t.Error("the values of a map can be swapped")
	}
}

func TestCyclesAndInterfacesAreCopiedAndShown(t *testing.T) {
	type ring struct {
		next  *ring
		value any
		names map[string]int
	}
	original := &ring{value: []int{1}, names: map[string]int{"b": 2, "a": 1}}
	original.next = original
	want, copied := show(original), clone(original, nil)
	if got := show(copied); got != want || copied.next != copied {
		t.Errorf("the copy is %s, want %s", got, want)
	}
	copied.value.([]int)[0], copied.names["a"] = 5, 5
	if show(original) != want || show(copied) == want {
		t.Errorf("after a change to the copy, it is %s and the original %s", show(copied), show(original))
	}
}
