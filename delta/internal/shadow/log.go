package shadow

import (
	"slices"
	"sort"
)

// A Log says which slots or cells have changed since any version. Only the latest
// change to each matters, so however long it is kept it has at most about two entries for each.
type Log struct {
	// Append to these, and then call Seal. Each key has a value of Size bytes, which may be none.
	Keys   []uint32
	Values []byte
	Size   int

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

// Since returns the keys that have changed after the version, oldest first and some repeatedly, and their values.
func (l *Log) Since(version uint64) (keys []uint32, values []byte) {
	first := l.start(l.firstAfter(version))
	return l.Keys[first:], l.Values[first*l.Size:]
}

// Seal gives the new keys a version, and forgets those up to the horizon. All are below limit.
func (l *Log) Seal(version, horizon uint64, limit int, scratch *Set) {
	if len(l.Keys) > l.start(len(l.marks)) {
		l.marks = append(l.marks, mark{version, len(l.Keys)})
	}
	l.Forget(horizon)
	if len(l.marks) > 1 && len(l.Keys) > 2*l.compact+slack {
		l.dropRepeats(limit, scratch)
	}
}

// Forget drops the keys up to the horizon. Before new keys are appended, that spares moving those.
func (l *Log) Forget(horizon uint64) {
	if first := l.firstAfter(horizon); first > 0 {
		l.drop(first, l.start(first))
	}
}

// drop forgets the first marks and keys.
func (l *Log) drop(marks, keys int) {
	l.marks = slices.Delete(l.marks, 0, marks)
	l.Keys = l.Keys[:copy(l.Keys, l.Keys[keys:])]
	l.Values = l.Values[:copy(l.Values, l.Values[keys*l.Size:])]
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
		for at, start := m.end-1, l.start(i); at >= start; at-- {
			if !seen.Add(l.Keys[at]) {
				continue
			}
			firstKey--
			if firstKey != at {
				l.Keys[firstKey] = l.Keys[at]
				copy(l.Values[firstKey*l.Size:], l.Values[at*l.Size:][:l.Size])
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
