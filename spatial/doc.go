// Package spatial finds entities, and plugins' objects, by where they are.
//
// A [Grid] and a [Tree] are copies of one component, arranged for searching. A
// system that declares one with [scheduler.Setup.Consults] finds it up to date:
//
//	grid := spatial.NewGrid(pos, spatial.GridOptions[float32]{CellSize: 2})
//	s.Consults(grid)
//	return s.EachTile(func(t scheduler.Tile) {
//		for _, p := range positions.In(t) {
//			for n := range grid.Within(p, 2) {
//				...
//
// Other code calls Refresh first, which does little if nothing has changed.
//
// [Pairs] are lists of each entity's neighbours. They lead a step to the entities, and
// are brought up to date before it runs; there is nothing to consult or refresh.
//
// # By task
//
//   - Find neighbours: [NewGrid], [Grid.Within], [Grid.Nearest], [Grid.NearestFunc], [Carry].
//   - Add up every entity's neighbours with SIMD: [NewSums], [Sums.Gather].
//   - Apply any formula to every entity's neighbours: [NewPairs], [Neighbors], [NeighborsIn].
//   - Search bounds: [NewTree], [Tree.Overlaps], [Tree.Raycast], [Tree.RaycastAll].
//   - Put a plugin's objects in space: [AddProvider], [Providers.Objects].
//   - Find what is under the pointer: [Picker.Entity], [Picker.Objects].
//
// # Concurrency
//
// Any number of goroutines may search or gather at once. Refresh reads the world,
// and must not run beside a search or another Refresh of the same grid or tree.
// Searches see the state at the last Refresh, and panic before the first. A
// [Neighbor.Slot] and the result of [Carried.Values] last until the next.
//
// Results and their order are the same on every platform. Once warm, searches
// allocate nothing, except to grow a slice that they append to.
package spatial

import "github.com/swath-ecs/swath/scheduler"

var (
	_ scheduler.Index = (*Grid[float32])(nil)
	_ scheduler.Index = (*Carried[float32, int])(nil)
	_ scheduler.Index = (*Sums[float32])(nil)
	_ scheduler.Index = (*Tree[float32])(nil)
)
