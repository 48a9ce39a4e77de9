//go:build !amd64 || purego || race

package shadow

func differingLines(chunk, other []byte) uint64 { return differingLinesGeneric(chunk, other) }

func overwriteLine(kept, now *line) uint64 { return overwriteLineGeneric(kept, now) }
