// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"strings"
)

// maxLength keeps the quadratic comparison away from text that is no name.
const maxLength = 128

// Hint returns `; did you mean "x"?` for the [Nearest] name, or nothing.
func Hint(name string, known []string) string {
	if near := Nearest(name, known); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}

// Nearest returns the nearest of the known names, or nothing if none is near.
// The first of equally near names wins.
func Nearest(name string, known []string) string {
	if len(name) > maxLength {
		return ""
	}
	typed := []rune(strings.ToLower(name))
	best, least := "", max(len(typed)/2, 1)+1
	for _, candidate := range known {
		if len(candidate) > maxLength {
			continue
		}
		if d := distance(typed, []rune(strings.ToLower(candidate))); d < least {
			best, least = candidate, d
		}
	}
	if best == "" && len(typed) >= 3 {
		for _, candidate := range known {
			if strings.HasPrefix(strings.ToLower(candidate), string(typed)) {
				return candidate
			}
		}
	}
	return best
}

// IsTypo reports whether name differs from known in at most one letter of four.
func IsTypo(name, known string) bool {
	return len(name) <= maxLength && distance([]rune(name), []rune(known)) <= max(len(known)/4, 1)
}

// distance counts insertions, deletions, substitutions and swaps of neighbours.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			cost := 1
			if a[i] == b[j] {
				cost = 0
			}
			row[j+1] = min(old[j+1]+1, row[j]+1, old[j]+cost)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
