// Package swath is the root of an entity component system for simulations of
// millions of entities. It has no API of its own.
//
// Package [github.com/swath-ecs/swath/store] holds the data,
// [github.com/swath-ecs/swath/scheduler] runs systems over it, and
// [github.com/swath-ecs/swath/kernels] gives them SIMD.
package swath
