package inspect_test

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/store"
)

type node struct {
	Name  string
	small int8
	Big   uint64
	Ratio float32
	On    bool
	Owner store.Entity
	Wait  time.Duration
	Few   []int16
	Many  []byte
	Next  *node
	Tags  map[string]int
	Any   any
	Since time.Time
	File  *os.File
}

func TestAnyValueIsListed(t *testing.T) {
	m := newModel(t, 2)
	nodes := store.Register[node](m.world, "test.node")
	cycle := &node{Name: "round"}
	cycle.Next = cycle
	nodes.Add(m.entities[0], node{
		Name: "<b>", small: -3, Big: math.MaxUint64, Ratio: float32(math.NaN()), Owner: m.entities[1], Wait: time.Second,
		Few: []int16{4, 5}, Many: make([]byte, 250), Tags: map[string]int{"b": 2, "a": 1}, Any: vec{1, 2}, File: os.Stdin,
		Since: time.Unix(0, 0).UTC(),
	})
	nodes.Add(m.entities[1], *cycle)
	c := m.still(t)

	entity := call[struct {
		Components []struct {
			Name string
			listing
		}
	}](c, "GET entity?entity=0v1")
	check.Equal(t, "the components", len(entity.Components), 3)
	check.Slice(t, entity.Components[1].Name, entity.Components[1].Rows,
		row{"Name", "<b>", "", true, false}, row{"small", "-3", "", true, false}, row{"Big", "18446744073709551615", "", true, false},
		row{"Ratio", "NaN", "", true, false}, row{"On", "false", "", true, false}, row{"Owner", "1v1", "", true, false},
		row{"Wait", "1000000000", "1s", true, false}, row{"Few[0]", "4", "", true, false}, row{"Few[1]", "5", "", true, false},
		row{"Many", "250 parts", "", false, true}, row{Path: "Next", Text: "nil"}, row{Path: "Tags[a]", Text: "1"}, row{Path: "Tags[b]", Text: "2"},
		row{Path: "Any.X", Text: "1"}, row{Path: "Any.Y", Text: "2"}, row{Path: "Since", Text: "1970-01-01 00:00:00 +0000 UTC"},
		row{Path: "File", Text: "*os.File"})

	for from, next := range map[int]int{0: 100, 100: 200, 200: 0} {
		page := call[listing](c, fmt.Sprint("GET value?type=test.node&entity=0v1&path=Many&from=", from))
		check.Equal(t, "the first path", page.Rows[0].Path, fmt.Sprintf("Many[%d]", from))
		check.Equal(t, "the next page", page.Next, next)
	}
	if n := len(call[listing](c, "GET value?type=test.node&entity=1v1").Rows); n < 20 || n > 500 {
		t.Errorf("a cycle has %d rows", n)
	}
}

func TestEditsReachTheWorld(t *testing.T) {
	m := newModel(t, 2)
	nodes := store.Register[node](m.world, "test.node")
	nodes.Add(m.entities[0], node{Few: []int16{4, 5}, Next: new(node)})
	homes := store.Register[lattice.Cell](m.world, "test.home")
	shape := lattice.Shape{Width: 3, Height: 3}
	board, err := lattice.NewBoard(homes, shape)
	check.OK(t, err)
	heat, err := lattice.Register(m.world, "test.heat", shape, 0.0)
	check.OK(t, err)
	homes.Add(m.entities[0], 1)
	check.Equal(t, "the cell is empty", board.Empty(4), true)
	c := m.still(t)

	for path, value := range map[string]string{
		"Name": `"a \"b\""`, "small": "-128", "Big": "18446744073709551615", "Ratio": `" -Inf "`, "On": "true",
		"Owner": `"1v1"`, "Few[1]": "9", "Next.Ratio": "0.1",
	} {
		call[listing](c, fmt.Sprintf(`POST edit {"type": "test.node", "entity": "0v1", "path": %q, "value": %s}`, path, value))
	}
	check.Equal(t, "the answer", call[listing](c, "POST edit?type=test.elapsed&value=2.50").Rows[0].Text, "2.5")
	call[listing](c, "POST edit?type=test.heat&path=Cells[8]&value=7")
	call[listing](c, "POST edit?type=test.home&entity=0v1&value=4")

	for query, words := range map[string]string{
		"small&value=128": "from -128 to 127", "Big&value=-1": "from 0 to", "Ratio&value=1e39": "within its range", "On&value=maybe": "true or false",
		"Owner&value=7": "such as 7v2", "Few[2]&value=1": "no element 2", "Few&value=1": "only a number", "Namme&value=x": `did you mean "Name"`,
		"Since.wall&value=1": "no part wall", "Next.Next.On&value=true": "no part On", "Few[-1]&value=1": "makes no sense",
	} {
		c.refuses("POST edit?type=test.node&entity=0v1&path="+query, http.StatusBadRequest, words)
	}
	c.refuses("POST edit?type=test.node&entity=1v1&path=On&value=true", http.StatusNotFound, "has no")
	c.refuses("POST edit?type=swath.clock&path=Frame&value=5", http.StatusForbidden, "Swath's workings")
	c.refuses("POST edit?type=test.heat&path=Shape.Width&value=5", http.StatusForbidden, "only the cells")

	c.stop()
	n, _ := nodes.Get(m.entities[0])
	check.Equal(t, "the node", fmt.Sprintln(n.Name, n.small, n.Big, n.Ratio, n.On, n.Owner, n.Few, n.Next.Ratio),
		"a \"b\" -128 18446744073709551615 -Inf true 1v1 [4 9] 0.1\n")
	check.Equal(t, "the resource", m.elapsed.Get(), 2.5)
	check.Equal(t, "the cell", heat.Get(8), 7)
	check.Equal(t, "the cell is empty", board.Empty(4), false)
}

func TestEntitiesAndTablesComeInPages(t *testing.T) {
	m := newModel(t, 10)
	marked := store.Register[struct{}](m.world, "test.marked")
	for _, e := range m.entities[7:] {
		marked.Add(e, struct{}{})
	}
	m.world.Disable(m.entities[3])
	c := m.still(t)

	type page struct {
		Total    int
		Entities []struct{ ID string }
	}
	for query, want := range map[string]string{
		"with=test.marked&with=test.place":     "{3 [{7v1} {8v1} {9v1}]}",
		"without=test.marked&offset=2&limit=3": "{7 [{2v1} {3v1} {4v1}]}",
		"offset=2147483647":                    "{10 []}",
	} {
		check.Equal(t, query, fmt.Sprint(call[page](c, "GET entities?"+query)), want)
	}
	type tables struct {
		Total  int
		Tables []struct {
			Components         []string
			Entities, Disabled int
			Used               int `json:"used_bytes"`
		}
	}
	check.Equal(t, "the largest table", fmt.Sprint(call[tables](c, "GET tables?limit=1")), "{2 [{[test.kind test.place] 7 1 119}]}")
}
