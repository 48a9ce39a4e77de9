package kernels

// Random sets dst[i] to a number uniform in [0, 1) that depends only on key
// and counters[i]. With entities as counters, each entity gets the same number
// whatever its row, tile or worker. Change the key for each further draw; keys
// that differ by one give unrelated numbers.
//
// The number is the top 24 or 53 bits of SplitMix64's output at position
// counters[i], from a seed that is a hash of key. It is no use for secrets.
func Random[F Float, C ~uint64](dst []F, key uint64, counters []C) {
	checkLen("Random", "dst and counters", len(dst), len(counters))
	dst = dst[:len(counters)]
	seed := splitMix(key, 0)
	for i, c := range counters {
		if x := splitMix(seed, uint64(c)); is32[F]() {
			dst[i] = F(int32(x>>40)) * 0x1p-24
		} else {
			dst[i] = F(int64(x>>11)) * 0x1p-53
		}
	}
}

// splitMix returns output i, counting from 0, of the SplitMix64 generator.
func splitMix(seed, i uint64) uint64 {
	x := seed + (i+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
