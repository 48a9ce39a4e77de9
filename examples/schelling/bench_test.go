package main

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
)

// A plainTown is the model on bare slices, without agents apart from their cells.
type plainTown struct {
	side, wanted   int
	board          []uint8
	empty, unhappy []int32
	random         uint64
	moved          int
}

// below is SplitMix64, which inlines, scaled to [0, n).
func below(state *uint64, n int) int {
	*state += 0x9e3779b97f4a7c15
	x := (*state ^ *state>>30) * 0xbf58476d1ce4e5b9
	i, _ := bits.Mul64((x^x>>27)*0x94d049bb133111eb, uint64(n))
	return int(i)
}

func newPlainTown(c config) *plainTown {
	cells := c.side * c.side
	p := &plainTown{side: c.side, wanted: c.wanted, board: make([]uint8, cells), empty: make([]int32, cells), unhappy: make([]int32, cells+8), random: c.seed}
	for i := range p.empty {
		j := below(&p.random, i+1)
		p.empty[i] = p.empty[j]
		p.empty[j] = int32(i)
	}
	for i, cell := range p.empty[:c.agents()] {
		p.board[cell] = uint8(1 + i%2)
	}
	p.empty = p.empty[c.agents():]
	return p
}

func (p *plainTown) line(y int) []uint8 { return p.board[(y+p.side)%p.side*p.side:][:p.side] }

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

// isUnhappy returns 1 or 0, and has no branch that depends on the board.
func isUnhappy(up, line, down []uint8, left, x, right, wanted int) int {
	own := line[x]
	alike := oneIf(up[left] == own) + oneIf(up[x] == own) + oneIf(up[right] == own) + oneIf(line[left] == own) +
		oneIf(line[right] == own) + oneIf(down[left] == own) + oneIf(down[x] == own) + oneIf(down[right] == own)
	return oneIf(own != 0) & oneIf(alike < wanted)
}

// step looks at one cell at a time.
func (p *plainTown) step() {
	found := 0
	for y := range p.side {
		up, line, down := p.line(y-1), p.line(y), p.line(y+1)
		for left, x := p.side-1, 0; x < p.side; left, x = x, x+1 {
			p.unhappy[found] = int32(y*p.side + x)
			found += isUnhappy(up, line, down, left, x, (x+1)*oneIf(x+1 < p.side), p.wanted)
		}
	}
	p.move(p.unhappy[:found])
}

func (p *plainTown) move(unhappy []int32) {
	board, empty, random := p.board, p.empty, p.random
	for i := range unhappy {
		turn, choice := i+below(&random, len(unhappy)-i), below(&random, len(empty))
		from, to := unhappy[turn], empty[choice]
		unhappy[turn], empty[choice] = unhappy[i], from
		board[to], board[from] = board[from], 0
	}
	p.random, p.moved = random, len(unhappy)
}

// stepTuned knows that there are two kinds with a bit each, and so counts for eight cells in one word.
func (p *plainTown) stepTuned() {
	const ones = 0x0101010101010101
	side, unhappy, found := p.side, p.unhappy, 0
	bias := uint64(16-p.wanted) * ones
	// The first kind counts in the low half of each byte, and the second in the high.
	counts := func(line []uint8, x int) uint64 {
		word := binary.LittleEndian.Uint64(line[x : x+8])
		return word&ones | word&(2*ones)<<3
	}
	column := func(up, line, down []uint8, x int) uint64 {
		return uint64(up[x]&1+line[x]&1+down[x]&1) | uint64(up[x]&2+line[x]&2+down[x]&2)<<3
	}
	for y := range side {
		up, line, down := p.line(y-1), p.line(y), p.line(y+1)
		single := func(x int) {
			unhappy[found] = int32(y*side + x)
			found += isUnhappy(up, line, down, (x+side-1)%side, x, (x+1)%side, p.wanted)
		}
		single(0)
		x := 1
		for before := column(up, line, down, 0); x+9 <= side; x += 8 {
			own := counts(line, x)
			columns := counts(up, x) + own + counts(down, x)
			after := column(up, line, down, x+8)
			alike := (columns<<8 | before) + columns - own + (columns>>8 | after<<56)
			alike &= own * 15
			before = columns >> 56
			content := ((alike|alike>>4)&(15*ones) + bias) >> 4
			for marks := (own | own>>4) &^ content & ones; marks != 0; marks &= marks - 1 {
				unhappy[found] = int32(y*side + x + bits.TrailingZeros64(marks)/8)
				found++
			}
		}
		for ; x < side; x++ {
			single(x)
		}
	}
	p.moveTuned(unhappy[:found])
}

// moveTuned works in stages, so that the cache misses of each overlap.
func (p *plainTown) moveTuned(unhappy []int32) {
	board, empty, random := p.board, p.empty, p.random
	for i, cell := range unhappy {
		j := below(&random, i+1)
		unhappy[i] = unhappy[j]
		unhappy[j] = cell
	}
	var targets [256]int32
	for some := range slices.Chunk(unhappy, len(targets)) {
		for i, from := range some {
			choice := &empty[below(&random, len(empty))]
			targets[i], *choice = *choice, from
		}
		for i, from := range some {
			board[targets[i]], board[from] = board[from], 0
		}
	}
	p.random, p.moved = random, len(unhappy)
}

var published = config{side: 1000, density: 0.8, wanted: 4, steps: 20, seed: 1}

// BenchmarkAgainstPlainGo runs the published model on one worker, in turn with the plain
// versions. The best time of each step counts, and those of the 20 steps are added up.
func BenchmarkAgainstPlainGo(b *testing.B) {
	var best [3][20]float64
	for b.Loop() {
		s, err := published.start(scheduler.Options{Workers: 1})
		check.OK(b, err)
		steps := [...]func(){func() { check.OK(b, s.scheduler.Step(1)) }, newPlainTown(published).step, newPlainTown(published).stepTuned}
		for i, step := range steps {
			for n, known := range best[i] {
				begun := time.Now()
				step()
				best[i][n] = math.Min(cmp.Or(known, math.Inf(1)), float64(time.Since(begun)))
			}
		}
		s.scheduler.Close()
	}
	var total [3]float64
	for i := range best {
		for _, nanoseconds := range best[i] {
			total[i] += nanoseconds
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(total[0]/20/1e6, "ms/step")
	b.ReportMetric(total[1]/total[0], "plain/swath")
	b.ReportMetric(total[2]/total[0], "tuned/swath")
}
