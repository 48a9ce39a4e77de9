package main

import (
	"io"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

const (
	progressDelay    = 500 * time.Millisecond // shorter runs show no bar
	progressInterval = 100 * time.Millisecond
	barCells         = 24
)

// A progress is a bar on a terminal, or nil for none. It draws from a goroutine
// of its own, so that frames need not read the clock, and without allocating, so
// that it does not show in their count.
type progress struct {
	w       io.Writer
	total   int64
	columns int
	done    atomic.Int64
	line    []byte
	drawn   int // the width of what is on the screen

	quit, gone chan struct{}
}

func startProgress(w io.Writer, total int64) *progress {
	f, ok := w.(*os.File)
	if !ok || total == 0 || !term.IsTerminal(int(f.Fd())) {
		return nil
	}
	columns, _, err := term.GetSize(int(f.Fd()))
	if err != nil || columns <= 0 {
		columns = 80
	}
	p := newProgress(w, total, columns)
	go p.animate(time.Now(), time.Tick(progressInterval))
	return p
}

func newProgress(w io.Writer, total int64, columns int) *progress {
	return &progress{
		w: w, total: total, columns: columns, line: make([]byte, 0, 128),
		quit: make(chan struct{}), gone: make(chan struct{}),
	}
}

func (p *progress) set(done int64) {
	if p != nil {
		p.done.Store(done)
	}
}

// stop erases the bar.
func (p *progress) stop() {
	if p != nil {
		close(p.quit)
		<-p.gone
	}
}

func (p *progress) animate(start time.Time, ticks <-chan time.Time) {
	defer close(p.gone)
	for {
		select {
		case now := <-ticks:
			if elapsed := now.Sub(start); elapsed >= progressDelay {
				p.draw(elapsed)
			}
		case <-p.quit:
			if p.drawn > 0 {
				p.show(append(p.line[:0], '\r'))
			}
			return
		}
	}
}

func (p *progress) draw(elapsed time.Duration) {
	done := p.done.Load()
	share := float64(done) / float64(p.total)
	b := p.line[:0]
	b = append(b, "\r["...)
	for i := range barCells {
		if i < int(share*barCells) {
			b = append(b, '=')
		} else {
			b = append(b, ' ')
		}
	}
	b = strconv.AppendInt(append(b, "] frame "...), done, 10)
	b = strconv.AppendInt(append(b, " of "...), p.total, 10)
	if done > 0 {
		left := elapsed.Seconds() * (1 - share) / share
		b = append(strconv.AppendFloat(append(b, ", "...), left, 'f', 0, 64), " s left"...)
	}
	// A line that wrapped could not be drawn over.
	p.show(b[:min(len(b), p.columns)])
}

// show writes a carriage return and a line over the last one. It uses no escape
// sequences, which not every console knows.
func (p *progress) show(b []byte) {
	width := len(b)
	for len(b) < p.drawn {
		b = append(b, ' ')
	}
	p.drawn = width
	_, _ = p.w.Write(append(b, '\r')) // a run does not fail for want of its bar
}
