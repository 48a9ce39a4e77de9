package progress

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"
)

func TestProgress(t *testing.T) {
	const line = "\r[======                  ] frame 25 of 100, 6 s left"
	for elapsed, want := range map[time.Duration]string{
		delay / 2:       "",
		2 * time.Second: line + "\r\r" + strings.Repeat(" ", len(line)-1) + "\r",
	} {
		var screen bytes.Buffer
		p, ticks, start := newBar(&screen, "frame", 100, 80), make(chan time.Time), time.Now()
		go p.animate(start, ticks)
		p.Set(25)
		ticks <- start.Add(elapsed)
		p.Stop()
		if screen.String() != want {
			t.Errorf("after %v: got %q, want %q", elapsed, &screen, want)
		}
	}
}

func TestProgressFitsAndDoesNotAllocate(t *testing.T) {
	var screen bytes.Buffer
	p := newBar(&screen, "frame", 1e18, 20)
	p.Set(1)
	p.draw(time.Hour)
	if width := len(strings.Trim(screen.String(), "\r")); width >= 20 {
		t.Errorf("drew %d columns of 20", width)
	}
	p.w = io.Discard
	if n := testing.AllocsPerRun(10, func() { p.draw(time.Hour) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
