package inspect_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/store"
)

type picture struct {
	Points struct {
		Total, Stride, Count int
		Rect                 [4]float64
		Mark                 []float64
		XY, Values           []byte
	}
	Cells struct {
		X, Y, Stride, Width, Height int
		Values                      []byte
	}
}

func floats(b []byte) []float32 {
	values := make([]float32, len(b)/4)
	_, _ = binary.Decode(b, binary.LittleEndian, values)
	return values
}

// places returns the points, to a tenth of a unit.
func (p picture) places() (all [][2]float64) {
	for xy := range slices.Chunk(p.Points.XY, 4) {
		var place [2]float64
		for axis := range place {
			share := (float64(binary.LittleEndian.Uint16(xy[2*axis:])) + 0.5) / (1 << 16)
			place[axis] = math.Round(10*(p.Points.Rect[axis]+share*(p.Points.Rect[axis+2]-p.Points.Rect[axis]))) / 10
		}
		all = append(all, place)
	}
	return all
}

func pick(c *client, query string) string { return call[struct{ ID string }](c, "GET pick?"+query).ID }

func TestAPictureSamplesWhatIsInView(t *testing.T) {
	c := newModel(t, 100_000).still(t)
	whole := call[picture](c, "GET picture?position=test.place&colour=test.kind&limit=1000")
	check.Equal(t, "the total", whole.Points.Total, 100_000)
	odd, upper := 0, 0
	for i, kind := range floats(whole.Points.Values) {
		odd += int(kind)
		upper += min(int(whole.places()[i][0]/50_000), 1)
	}
	if n := whole.Points.Count; n < 950 || n > 1000 || odd < 400 || odd > 600 || upper < 475 || upper > 525 {
		t.Errorf("of %d points, %d are of the odd kind and %d in the upper half", n, odd, upper)
	}

	near := call[picture](c, "GET picture?position=test.place&colour=test.place+X&limit=1000&x0=70000.5&x1=70003.5&y0=-1&y1=1&mark=5v1")
	check.Slice(t, "the places", near.places(), [2]float64{70001, 0}, [2]float64{70002, 0}, [2]float64{70003, 0})
	check.Slice(t, "the values", floats(near.Points.Values), 70001, 70002, 70003)
	check.Slice(t, "the mark", near.Points.Mark, 5, 0)
	check.Equal(t, "the nearest", pick(c, "position=test.place&x=99998.4&y=1&radius=2"), "99998v1")
	check.Equal(t, "the nearest", pick(c, "position=test.place&x=5&y=3&radius=2"), "none")
}

func TestAnyVectorIsAPositionAndAnyNumberAColour(t *testing.T) {
	type body struct {
		Name  string
		Spin  [2]float32
		Pos   [3]float64
		alive bool
	}
	m := newModel(t, 0)
	bodies := store.Register[body](m.world, "test.body")
	store.Register[struct{ Row, Y, X int16 }](m.world, "test.square")
	tag := store.Register[struct{}](m.world, "test.tag", store.Switchable())
	m.world.Spawn(bodies.Of(body{Pos: [3]float64{1, 2, 3}, Spin: [2]float32{3, 4}, alive: true}))
	m.world.Spawn(bodies.Of(body{Pos: [3]float64{math.NaN(), 0, 0}}))
	m.world.Spawn(bodies.Of(body{Pos: [3]float64{0, math.Inf(1), 0}}))
	m.world.Spawn(bodies.Of(body{Pos: [3]float64{-4, -5, -6}, Spin: [2]float32{0, -1}}), tag.Of(struct{}{}), m.kind.Of(7))
	c := m.still(t)

	check.Equal(t, "the positions", fmt.Sprint(call[struct {
		Positions []struct {
			ID   string
			Axes int
		}
	}](c, "GET world")), "{[{test.body Pos 3} {test.place 2} {test.body Spin 2} {test.square 2}]}")
	const view = "GET picture?position=test.body+Pos&"
	for query, want := range map[string]string{
		"yaw=0": "[[1 2] [-4 -5]]", "pitch=1.5707963": "[[1 -3] [-4 6]]", "yaw=1.5707963": "[[-3 2] [6 -5]]",
		"with=test.tag": "[[-4 -5]]", "without=test.body": "[]", "without=test.kind&colour=test.kind": "[[1 2]]",
	} {
		check.Equal(t, query, fmt.Sprint(call[picture](c, view+query).places()), want)
	}
	for colour, want := range map[string]string{
		"test.body+Spin.length()": "[5 1]", "test.body+Spin.angle()": "[0.9272952 -1.5707964]", "test.body+alive": "[1 0]",
		"test.kind": "[NaN 7]", "test.tag": "[0 1]",
	} {
		check.Equal(t, colour, fmt.Sprint(floats(call[picture](c, view+"colour="+colour).Points.Values)), want)
	}
}

func TestLatticesAndBoardsAreDrawn(t *testing.T) {
	type ground struct {
		Wet   bool
		Index int32
	}
	m, shape := newModel(t, 0), lattice.Shape{Width: 10, Height: 5, Depth: 2}
	field, err := lattice.Register(m.world, "test.ground", shape, ground{})
	check.OK(t, err)
	for i := range field.Write() {
		field.Write()[i].Index = int32(i)
	}
	homes := store.Register[lattice.Cell](m.world, "test.home")
	_, err = lattice.NewBoard(homes, shape)
	check.OK(t, err)
	for _, cell := range []lattice.Cell{23, 73, lattice.Nowhere, 99, 100} {
		m.world.Spawn(homes.Of(cell))
	}
	c := m.still(t)

	for query, want := range map[string]string{
		"x0=7.5&x1=99&y0=-3&y1=1.5": "7 0 1 3 2 [7 8 9 17 18 19]",
		"cells=6&plane=1":           "0 0 4 3 2 [50 54 58 90 94 98]",
		"x0=-9&x1=-8&y0=9&y1=10":    "0 5 1 0 0 []",
		"x0=11&x1=12&y0=0&y1=2":     "10 0 1 0 2 []",
	} {
		cells := call[picture](c, "GET picture?lattice=test.ground+Index&"+query).Cells
		check.Equal(t, query, fmt.Sprint(cells.X, cells.Y, cells.Stride, cells.Width, cells.Height, floats(cells.Values)), want)
	}
	check.Equal(t, "the agents", fmt.Sprint(call[picture](c, "GET picture?position=test.home&plane=1").places()), "[[3.5 2.5] [9.5 4.5]]")
	check.Equal(t, "the agent", pick(c, "position=test.home&x=3.4&y=2.6&radius=0.5"), "0v1")
}
