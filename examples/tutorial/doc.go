// Tutorial is the snowfall that docs/tutorial.md builds. It writes snow.swath
// in the working directory.
package main

//go:generate go run -C ../../swathgen . ../examples/tutorial
