// Package progress draws a progress bar on a terminal.
package progress

import (
	"io"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

const (
	delay    = 500 * time.Millisecond // shorter runs show no bar
	interval = 100 * time.Millisecond
	cells    = 24
)

// A Bar is a progress bar, or nil for none. It draws from a goroutine
// of its own, so that frames need not read the clock, and without allocating, so
// that it does not show in their count.
type Bar struct {
	w       io.Writer
	unit    string
	total   int64
	columns int
	done    atomic.Int64
	line    []byte
	drawn   int // the width of what is on the screen

	quit, gone chan struct{}
}

// Start returns a bar that counts units, such as "frame", or nil unless w is a terminal.
func Start(w io.Writer, unit string, total int64) *Bar {
	f, ok := w.(*os.File)
	if !ok || total == 0 || !term.IsTerminal(int(f.Fd())) {
		return nil
	}
	columns, _, err := term.GetSize(int(f.Fd()))
	if err != nil || columns <= 0 {
		columns = 80
	}
	p := newBar(w, unit, total, columns)
	go p.animate(time.Now(), time.Tick(interval))
	return p
}

func newBar(w io.Writer, unit string, total int64, columns int) *Bar {
	return &Bar{
		w: w, unit: unit, total: total, columns: columns, line: make([]byte, 0, 128),
		quit: make(chan struct{}), gone: make(chan struct{}),
	}
}

// Set says how many units are done.
func (p *Bar) Set(done int64) {
	if p != nil {
		p.done.Store(done)
	}
}

// Stop erases the bar.
func (p *Bar) Stop() {
	if p != nil {
		close(p.quit)
		<-p.gone
	}
}

func (p *Bar) animate(start time.Time, ticks <-chan time.Time) {
	defer close(p.gone)
	for {
		select {
		case now := <-ticks:
			if elapsed := now.Sub(start); elapsed >= delay {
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

func (p *Bar) draw(elapsed time.Duration) {
	done := p.done.Load()
	share := float64(done) / float64(p.total)
	b := p.line[:0]
	b = append(b, "\r["...)
	for i := range cells {
		if i < int(share*cells) {
			b = append(b, '=')
		} else {
			b = append(b, ' ')
		}
	}
	b = append(append(b, "] "...), p.unit...)
	b = strconv.AppendInt(append(b, ' '), done, 10)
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
func (p *Bar) show(b []byte) {
	width := len(b)
	for len(b) < p.drawn {
		b = append(b, ' ')
	}
	p.drawn = width
	_, _ = p.w.Write(append(b, '\r')) // a run does not fail for want of its bar
}
