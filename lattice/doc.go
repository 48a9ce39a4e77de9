// Package lattice adds dense grids of cells to a world, in two or three dimensions.
//
// A [Shape] numbers the cells and knows their neighbours. A [Field] holds a value
// for each cell, and is part of the world's state. A [Board] knows which entities
// stand on which cell.
//
//   - Make a field: [Register].
//   - Use it between frames: [Field.Get], [Field.Set], [Field.Read], [Field.Write], [Field.Draw].
//   - Use it in a step: [Reads], [Writes], [Field.Table].
//   - Compute each cell from its neighbours: a kernel that takes a [Near], or [Stencil], or a [Sweep].
//   - Find entities and empty cells: [NewBoard], [Board.On], [Board.RandomEmpty]; in a kernel, [Vacancies].
//   - Move entities in a task: [Moves], then [Mover.Move] or [Mover.Scatter].
//   - Settle competing claims to cells, and find newborns a cell: [Settle], [Place].
//   - Read a field whose type is known only at run time: [Inspect].
//
// The manual is https://github.com/swath-ecs/swath/blob/main/docs/lattices.md.
package lattice
