package jsonread

import "runtime"

// chunkBytes is roughly how much of a list simdjson gets at once. Its working
// memory is many times its input, and this much keeps that in the cache.
const chunkBytes = 128 << 10

// maxRound is about as many cores as one reader of their tapes can keep busy.
const maxRound = 6

// skim moves past a list by matching brackets and quotes alone. It returns the
// number of elements and where to cut them into chunks, which are right
// provided that the list turns out to be valid.
func (t *text) skim() (n int, cuts []int) {
	data, depth, room := t.data, 0, t.maxDepth-t.depth
	cuts = []int{t.pos}
	for i := t.pos; i < len(data); i++ {
		if depth > 1 {
			if i = pastNumbers(data, i); i == len(data) {
				break
			}
		}
		switch c := data[i]; c {
		case '"':
			for i = stringStop(data, i+1); i < len(data) && data[i] != '"'; i = stringStop(data, i+1) {
				if data[i] == '\\' {
					i++
				}
			}
		case ',':
			if depth == 1 {
				if n++; i-cuts[len(cuts)-1] >= chunkBytes {
					cuts = append(cuts, i)
				}
			}
		case '[', '{':
			if depth++; depth > room {
				t.tooDeep(i)
			}
		case ']', '}':
			if depth--; depth > 0 {
				continue
			}
			if c != ']' {
				Fail(i, "expected ']'")
			}
			if t.pos++; t.Offset() < i {
				n++
			}
			t.pos = i + 1
			return n, append(cuts, i)
		}
	}
	Fail(t.pos, "the list is not closed")
	return 0, nil
}

// Each calls read for every element of the list in f, in order and on the
// calling goroutine. read may be abandoned during any of its reads and called
// again for the same element, so its effects must come last.
//
// Core for core the portable parser is the faster, but it cannot work ahead of
// read. So if simd is set, simdjson parses chunks on the other cores while the
// portable parser takes one chunk in each round. Each returns the number of
// elements that came from simdjson.
func (d *Document) Each(f Field, simd bool, read func(Reader)) (accelerated int) {
	t := d.at(f.Offset)
	if t.Peek() != List {
		t.mismatch(List)
	}
	if f.Len == 0 {
		return 0
	}
	round := 1
	if simd && SIMD {
		round = min(runtime.GOMAXPROCS(0), maxRound)
	}
	// Chunk i has tape i%len(tapes), and two rounds are in flight.
	tapes, chunks := make([]tape, 2*round), len(f.cuts)-1
	start := func(i int) {
		if i < chunks && i%round < round-1 {
			tapes[i%len(tapes)].start(d.data[f.cuts[i]+1 : f.cuts[i+1]])
		}
	}
	for i := range tapes {
		start(i)
		defer tapes[i].wait()
	}
	for i := range chunks {
		done, all := tapes[i%len(tapes)].each(read)
		start(i + len(tapes))
		if accelerated += done; !all {
			t.pos = f.cuts[i] + 1
			t.chunk(f.cuts[i+1], done, read)
		}
	}
	return accelerated
}

// chunk reads the elements up to the offset end, but for the first few.
func (t *text) chunk(end, skip int, read func(Reader)) {
	for n := 0; ; n++ {
		if n < skip {
			Skip(t)
		} else {
			read(t)
		}
		if t.Offset() == end {
			return
		}
		if !t.literal(",") {
			t.unexpected("',' or ']'")
		}
	}
}
