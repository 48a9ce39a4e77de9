package ordered

import "github.com/swath-ecs/swath/internal/core"

// A Map holds an ordered set of entities under each key. Keys must equal
// themselves. The zero Map is empty.
//
// A key with one entity costs a map entry. The entities of all other keys
// share one Set, so that no key owns memory which another could not reuse.
type Map[K comparable] struct {
	buckets map[K]bucket
	shared  Set[uint32]
	freeIDs []uint32
	lastID  uint32
	len     int
	version uint64
}

type bucket struct {
	xor   core.Entity // of the entities, so the entity itself if there is one
	count uint32
	id    uint32 // the key in shared, if count > 1
}

// Len returns the number of pairs of key and entity.
func (m *Map[K]) Len() int { return m.len }

// Version returns a number that changes with the contents.
func (m *Map[K]) Version() uint64 { return m.version }

// Keys yields the keys that have entities, in no particular order.
func (m *Map[K]) Keys(yield func(K) bool) {
	for key := range m.buckets {
		if !yield(key) {
			return
		}
	}
}

// Count returns the number of entities under key.
func (m *Map[K]) Count(key K) int { return int(m.buckets[key].count) }

// Has reports whether e is under key.
func (m *Map[K]) Has(key K, e core.Entity) bool {
	b := m.buckets[key]
	if b.count <= 1 {
		return b.count == 1 && b.xor == e
	}
	_, found := m.shared.find(pair[uint32]{b.id, rankOf(e)})
	return found
}

// Add puts e under key and reports whether it is new there.
func (m *Map[K]) Add(key K, e core.Entity) bool {
	b := m.buckets[key]
	if b.count == 1 {
		if b.xor == e {
			return false
		}
		b.id = m.newID()
		m.shared.Add(b.id, b.xor)
	}
	if b.count > 0 && !m.shared.Add(b.id, e) {
		return false
	}
	if m.buckets == nil {
		m.buckets = make(map[K]bucket)
	}
	m.buckets[key] = bucket{b.xor ^ e, b.count + 1, b.id}
	m.len++
	m.version++
	return true
}

func (m *Map[K]) newID() (id uint32) {
	if last := len(m.freeIDs) - 1; last >= 0 {
		id, m.freeIDs = m.freeIDs[last], m.freeIDs[:last]
		return id
	}
	m.lastID++
	return m.lastID
}

// Remove takes e from under key and reports whether it was there.
func (m *Map[K]) Remove(key K, e core.Entity) bool {
	switch b := m.buckets[key]; {
	case b.count == 1 && b.xor == e:
		delete(m.buckets, key)
	case b.count > 1 && m.shared.Remove(b.id, e):
		if b.count == 2 {
			m.shared.Remove(b.id, b.xor^e)
			m.freeIDs = append(m.freeIDs, b.id)
		}
		m.buckets[key] = bucket{b.xor ^ e, b.count - 1, b.id}
	default:
		return false
	}
	m.len--
	m.version++
	return true
}

// After returns the first entity under key that follows e, or zero. Every
// entity follows zero.
func (m *Map[K]) After(key K, e core.Entity) (next core.Entity) {
	m.WalkAfter(key, e, func(e core.Entity) bool {
		next = e
		return false
	})
	return next
}

// Walk yields in order the entities under key.
func (m *Map[K]) Walk(key K, yield func(core.Entity) bool) { m.WalkAfter(key, 0, yield) }

// WalkAfter is Walk from the entity that follows last.
func (m *Map[K]) WalkAfter(key K, last core.Entity, yield func(core.Entity) bool) {
	// After a change the key may have another id, or none, so it is looked up again.
	for again := true; again; {
		b, version := m.buckets[key], m.version
		if b.count <= 1 {
			if rankOf(b.xor) <= rankOf(last) || !yield(b.xor) {
				return
			}
			last, again = b.xor, m.version != version
			continue
		}
		again = false
		m.shared.ascend(m.shared.seek(pair[uint32]{b.id, rankOf(last) + 1}), func(id uint32, e core.Entity) bool {
			if id != b.id || !yield(e) {
				return false
			}
			last, again = e, m.version != version
			return !again
		})
	}
}

// Other returns the first entity under key that is not e, or zero.
func (m *Map[K]) Other(key K, e core.Entity) core.Entity {
	if first := m.After(key, 0); first != e {
		return first
	}
	return m.After(key, e)
}

// Clear removes everything, and keeps the memory.
func (m *Map[K]) Clear() {
	clear(m.buckets)
	m.shared.clear()
	m.freeIDs, m.lastID, m.len = m.freeIDs[:0], 0, 0
	m.version++
}
