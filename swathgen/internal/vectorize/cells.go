package vectorize

import (
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// A cell is a scalar in a row or a local. Cells live in registers, and are numbered.
type cell struct {
	root   *ir.Root
	offset int
	typ    ir.Type
}

type cells struct {
	all     []cell
	numbers map[cell]int
}

// at returns the number of the cell at a place without indexes.
func (c *cells) at(p ir.Place) int {
	key := cell{p.Root, p.Offset(), p.Shape().Type}
	if _, known := c.numbers[key]; !known {
		if c.numbers == nil {
			c.numbers = make(map[cell]int)
		}
		c.numbers[key], c.all = len(c.all), append(c.all, key)
	}
	return c.numbers[key]
}

// An environment has the value of each cell. A row's cell without one is as it
// is in memory, and a local's is not in scope.
type environment []value

func (e environment) at(cell int) value {
	if cell < len(e) {
		return e[cell]
	}
	return value{}
}

func (e *environment) set(cell int, x value) {
	for len(*e) <= cell {
		*e = append(*e, value{})
	}
	(*e)[cell] = x
}

func (v *vectorizer) get(env environment, number int) value {
	if x, c := env.at(number), v.cells.all[number]; x != (value{}) || c.root.Role != ir.Row {
		return x
	}
	return v.loadCell(v.cells.all[number])
}

// merge returns the environment that is yes where mask is true, and no elsewhere.
func (v *vectorizer) merge(mask value, yes, no environment) (merged environment) {
	for number := range max(len(yes), len(no)) {
		x := yes.at(number)
		if x != no.at(number) {
			if x, y := v.get(yes, number), v.get(no, number); x != (value{}) && y != (value{}) {
				merged.set(number, v.choose(v.cells.all[number].typ, mask, x, y))
			}
		} else if x != (value{}) {
			merged.set(number, x)
		}
	}
	return merged
}

// touched returns the cells that the statements read and write, in order,
// without those of the locals that they declare.
func (v *vectorizer) touched(list []ir.Stmt) (read, written []int) {
	declared := make(map[*ir.Root]bool)
	for s := range ir.Walk(list) {
		p := ir.PlaceOf(s)
		inCells := p.Root != nil && !declared[p.Root] && (p.Root.Role == ir.Row || p.Root.Role == ir.Local)
		switch s := s.(type) {
		case *ir.Declare:
			declared[s.Root] = true
		case *ir.Value:
			if inCells && !v.gathers(p) {
				read = append(read, v.choices(p)...)
			}
		case *ir.Store:
			if inCells {
				written = append(written, v.choices(p)...)
			}
		}
	}
	slices.Sort(read)
	slices.Sort(written)
	return slices.Compact(read), slices.Compact(written)
}

func (v *vectorizer) choices(p ir.Place) (numbers []int) {
	for _, choice := range p.Choices() {
		numbers = append(numbers, v.cells.at(choice))
	}
	return numbers
}
