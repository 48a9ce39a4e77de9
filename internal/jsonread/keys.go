package jsonread

import (
	"strings"

	"github.com/swath-ecs/swath/internal/suggest"
)

// Duplicate fails because the key at the offset has appeared before.
func Duplicate(offset int, key string) { Fail(offset, "duplicate key %s", Quote(key)) }

// Missing fails because the object at the offset lacks the key.
func Missing(offset int, key string) { Fail(offset, "missing key %q", key) }

// Unknown fails because the name at the offset, a key or some other noun, is
// not among the known ones.
func Unknown(offset int, noun, name string, known []string) {
	hint := suggest.Hint(name, known)
	if hint == "" && len(known) > 0 {
		hint = "; expected one of " + strings.Join(known, ", ")
	}
	Fail(offset, "unknown %s %s%s", noun, Quote(name), hint)
}

// Keys matches the keys of one object after another against a fixed set.
type Keys struct {
	names []string
	seen  []bool
	guess int
}

// NewKeys returns a matcher of the names.
func NewKeys(names []string) *Keys { return &Keys{names: names, seen: make([]bool, len(names))} }

// Reset begins a new object.
func (k *Keys) Reset() {
	clear(k.seen)
	k.guess = 0
}

// Next reads a key and returns its index. It fails on an unknown or repeated one.
func (k *Keys) Next(r Reader) int {
	at, key := r.Offset(), r.Key()
	// Keys tend to come in order, so start after the last one.
	i := k.guess
	for range k.names {
		if i == len(k.names) {
			i = 0
		}
		if k.names[i] == string(key) {
			if k.seen[i] {
				Duplicate(at, k.names[i])
			}
			k.seen[i], k.guess = true, i+1
			return i
		}
		i++
	}
	Unknown(at, "key", string(key), k.names)
	return 0
}

// Seen reports, for each name, whether the object has had it.
func (k *Keys) Seen() []bool { return k.seen }
