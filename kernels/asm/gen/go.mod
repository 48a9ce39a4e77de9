// The path puts this module under swathgen, so that it may import the compiler's packages.
module github.com/swath-ecs/swath/swathgen/builtins

go 1.26.0

require github.com/swath-ecs/swath/swathgen v0.0.0

require (
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/tools v0.54.0 // indirect
)

replace github.com/swath-ecs/swath/swathgen => ../../../swathgen
