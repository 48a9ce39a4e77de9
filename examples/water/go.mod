module example.com/water

go 1.26.0

require github.com/swath-ecs/swath v0.0.0

require (
	github.com/klauspost/cpuid/v2 v2.4.2 // indirect
	golang.org/x/sys v0.50.0 // indirect
	pgregory.net/rapid v1.3.0 // indirect
)

// In a repository of its own, require a release and delete this line.
replace github.com/swath-ecs/swath => ../..
