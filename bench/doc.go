// Package bench holds Swath's benchmarks. It has no API.
//
// "go test -bench ." here times each Go contender on each workload. The command
// in ./compare times them beside the peers in ./peers and checks the targets.
package bench
