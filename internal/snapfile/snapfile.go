// Package snapfile holds what packages besides snapshot know of a snapshot file.
package snapfile

// The marks of the format.
const (
	// Magic is how every snapshot begins.
	Magic = "\x89SWATH\r\n"

	// SceneChunk is the type of the chunk that holds a scene's systems and
	// settings. The types below it hold the world.
	SceneChunk = 0x0100
)
