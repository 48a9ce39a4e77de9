// Package sums has a compiled kernel over neighbours for the tests of package graph.
package sums

import "github.com/swath-ecs/swath/graph"

//go:generate go run -C ../../../swathgen . ../graph/internal/sums

// WeighSystem is the system of the kernel.
var WeighSystem = weighSystem

// weigh is a sum whose bits depend on the order of the edges.
//
//swath:kernel
func weigh(total *float32, near *graph.Neighbors[float32, float32]) {
	sum := *total
	for weight, value := range near.All {
		sum += weight * value
	}
	*total = sum
}
