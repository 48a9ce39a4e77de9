//go:build !purego && !race

package shadow

// differingLines is [differingLinesGeneric] in SSE2, which every amd64 has. The chunks have the
// same length, of 1 to 64 whole lines. It prefetches the memory that follows them, which
// then arrives while the caller looks into the lines that differ.
//
//go:noescape
func differingLines(chunk, other []byte) (lines uint64)

// overwriteLine is [overwriteLineGeneric] in SSE2.
//
//go:noescape
func overwriteLine(kept, now *line) (changed uint64)
