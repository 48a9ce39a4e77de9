package browsertest_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/swath-ecs/swath/internal/check"
)

// patience is how long a loaded machine may take to show something.
const patience = 30 * time.Second

var stopBrowser = func() {}

// browser starts the one Chromium that all tests share. As root, chromedp adds --no-sandbox.
var browser = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ = chromedp.NewContext(ctx)
	stopBrowser = stop
	return ctx, chromedp.Do(ctx)
})

func TestMain(m *testing.M) {
	defer func() { stopBrowser() }()
	m.Run()
}

// A tab shows a page, and fails its test if that throws or breaks its own policy.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openTab(t *testing.T) tab {
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("SWATH_REQUIRE_TOOLS") != "1" {
		t.Skip("the browser tests need chromium on PATH")
	}
	parent, err := browser()
	check.OK(t, err)
	ctx, closeTab := chromedp.NewContext(parent)
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	check.OK(t, chromedp.Do(ctx))
	messages := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range messages {
			// The network's errors are refusals and the end of the run, which the page deals with.
			if err == nil && message.Source != "network" && (message.IsException() || message.Type == chromedp.ConsoleError) {
				t.Errorf("%s:%d: %v", message.URL, message.Line, message)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		cancel()
		listening.Wait()
	})
	return tab{t, ctx}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check.OK(b.t, chromedp.Do(b.ctx, steps...))
}

func eval[T any](b tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	check.OK(b.t, err)
	return value
}

func query(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

// await waits until an expression, as a string, is as wanted.
func (b tab) await(expression, want string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		got := eval[string](b, "String("+expression+")")
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s is %q, want %q", expression, got, want)
		}
	}
}

func (b tab) awaitText(selector, want string) {
	b.t.Helper()
	b.await(query(selector)+"?.textContent", want)
}

func field(label string) string { return fmt.Sprintf("input[aria-label=%q]", label) }

func (b tab) awaitField(label, want string) {
	b.t.Helper()
	b.await(query(field(label))+"?.value", want)
}

// awaitPicture waits until the canvas shows a frame.
func (b tab) awaitPicture(frame int) {
	b.t.Helper()
	b.await(query("#picture")+".dataset.frame", fmt.Sprint(frame))
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.await(query(selector)+"?.disabled !== true", "true")
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// enter replaces the text of a field as a user would.
func (b tab) enter(selector, text string) {
	b.t.Helper()
	b.click(selector)
	eval[bool](b, query(selector)+".select(), true")
	b.do(chromedp.KeyEvent(text + kb.Enter))
}

// A spot is a place in the window.
type spot struct{ X, Y float64 }

// middleOfOrange returns the middle of the pixels in the colour of the value 2, or zero if there are none.
func (b tab) middleOfOrange() spot {
	b.t.Helper()
	return eval[spot](b, `(() => {
		const canvas = document.getElementById('picture'), box = canvas.getBoundingClientRect();
		const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
		let x = 0, y = 0, n = 0;
		for (let i = 0; i < data.length / 4; i++) {
			const r = data[4 * i], g = data[4 * i + 1], b = data[4 * i + 2], a = data[4 * i + 3];
			if (a > 200 && r > 240 && g > 160 && g < 200 && b < 110) x += i % canvas.width, y += Math.floor(i / canvas.width), n++;
		}
		return n ? {X: box.left + (x / n + 0.5) / devicePixelRatio, Y: box.top + (y / n + 0.5) / devicePixelRatio} : {};
	})()`)
}
