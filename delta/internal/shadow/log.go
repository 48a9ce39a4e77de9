package shadow

import (
	"slices"
	"sort"
)

// A Log says which slots or cells have changed since any version. Only the latest
// change to each matters, so however long it is kept it has at most about two entries for each.
type Log struct {
	Keys []uint32 // oldest first. Append to it, and then call Seal.

	marks   []mark // of the versions that have keys
	compact int    // the number of keys after repeats were last dropped
}

type mark struct {
	version uint64
	end     int // of its keys
}

// slack is the number of needless entries that are not worth dropping.
const slack = 1024

// start returns where the keys of mark i begin.
func (l *Log) start(i int) int {
	if i == 0 {
		return 0
	}
	return l.marks[i-1].end
}

func (l *Log) firstAfter(version uint64) int {
	return sort.Search(len(l.marks), func(i int) bool { return l.marks[i].version > version })
}

// Since returns the keys that have changed after the version, some of them repeatedly.
func (l *Log) Since(version uint64) []uint32 { return l.Keys[l.start(l.firstAfter(version)):] }

// Seal gives the new keys a version, and forgets those up to the horizon. All are below limit.
func (l *Log) Seal(version, horizon uint64, limit int, scratch *Set) {
	if len(l.Keys) > l.start(len(l.marks)) {
		l.marks = append(l.marks, mark{version, len(l.Keys)})
	}
	if first := l.firstAfter(horizon); first > 0 {
		l.drop(first, l.start(first))
	}
	if len(l.marks) > 1 && len(l.Keys) > 2*l.compact+slack {
		l.dropRepeats(limit, scratch)
	}
}

// drop forgets the first marks and keys.
func (l *Log) drop(marks, keys int) {
	l.marks, l.Keys = slices.Delete(l.marks, 0, marks), l.Keys[:copy(l.Keys, l.Keys[keys:])]
	for i := range l.marks {
		l.marks[i].end -= keys
	}
}

// dropRepeats gathers the latest entry of each key at the end, and then drops the rest.
func (l *Log) dropRepeats(limit int, seen *Set) {
	seen.Reset(limit)
	firstKey, firstMark := len(l.Keys), len(l.marks)
	for i, m := range slices.Backward(l.marks) {
		end := firstKey
		for _, key := range slices.Backward(l.Keys[l.start(i):m.end]) {
			if seen.Add(key) {
				firstKey--
				l.Keys[firstKey] = key
			}
		}
		if firstKey < end {
			firstMark--
			l.marks[firstMark] = mark{m.version, end}
		}
	}
	l.drop(firstMark, firstKey)
	l.compact = len(l.Keys)
}
