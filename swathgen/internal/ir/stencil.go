package ir

// A Stencil describes a kernel that runs on the cells of a lattice. Each neighbour that it
// reads is a further row among the kernel's parameters: the same line of cells, shifted.
type Stencil struct {
	Declared []*Root // the parameters of the signature, windows included
	Shifts   map[*Root]Shift
}

// A Shift says which neighbours a row holds.
type Shift struct {
	Window *Root
	Offset [3]int
	Ahead  bool // it is instead the line that the sweep will soon copy, and is only prefetched
}

// Radius returns how far the kernel looks through a window.
func (s *Stencil) Radius(window *Root) int {
	radius := 1
	for _, shift := range s.Shifts {
		for _, distance := range shift.Offset {
			if shift.Window == window {
				radius = max(radius, distance, -distance)
			}
		}
	}
	return radius
}
