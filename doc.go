// Package swath is the root of an entity component system for simulations of
// millions of entities. It has no API of its own. Start with docs/tutorial.md and docs/models.md.
//
// # The core
//
//   - [github.com/swath-ecs/swath/store] holds entities and their components.
//   - [github.com/swath-ecs/swath/scheduler] runs systems over them, in parallel
//     and with the same result for any number of workers.
//   - [github.com/swath-ecs/swath/kernels] and the command swathgen give those systems SIMD.
//
// # By task
//
//   - Make atomic changes and undo them: [github.com/swath-ecs/swath/store/txn].
//   - Find entities by value, link or place: [github.com/swath-ecs/swath/store/index],
//     [github.com/swath-ecs/swath/store/relation], [github.com/swath-ecs/swath/spatial].
//   - Join them in a network: [github.com/swath-ecs/swath/graph].
//   - Put them on cells: [github.com/swath-ecs/swath/lattice].
//   - Move them: [github.com/swath-ecs/swath/motion].
//   - Save, load and rewind: [github.com/swath-ecs/swath/snapshot],
//     [github.com/swath-ecs/swath/scene].
//   - Look inside a run: [github.com/swath-ecs/swath/inspect], [github.com/swath-ecs/swath/diff].
//   - Keep replicas up to date: [github.com/swath-ecs/swath/delta].
//   - Run experiments: [github.com/swath-ecs/swath/sweep], [github.com/swath-ecs/swath/record].
//   - Draw: [github.com/swath-ecs/swath/render].
//   - Let others extend a program: [github.com/swath-ecs/swath/plugin],
//     [github.com/swath-ecs/swath/wasm].
//   - Test systems and plugins: [github.com/swath-ecs/swath/conformance].
package swath
