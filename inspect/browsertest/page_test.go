package browsertest_test

import (
	"context"
	"io"
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/swath-ecs/swath/inspect"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

type vec struct{ X, Y float32 }

// A herd stands on a grid of 10 by 10. Each frame moves it along X by its pace, and only 37v1 has rank 2.
type herd struct {
	world   *store.World
	place   store.Component[vec]
	rank    store.Component[uint8]
	pace    store.Resource[float32]
	systems []scheduler.System
}

func newHerd() *herd {
	w := store.NewWorld()
	h := &herd{
		world: w, place: store.Register[vec](w, "herd.position"), rank: store.Register[uint8](w, "herd.rank"),
		pace: store.RegisterResource(w, "herd.pace", float32(1)),
	}
	for i := range 100 {
		e := w.Spawn(h.place.Of(vec{float32(i % 10), float32(i / 10)}), h.rank.Of(1))
		if i == 37 {
			h.rank.Set(e, 2)
		}
	}
	h.systems = []scheduler.System{{Name: "walk", Create: h.walk}}
	return h
}

func (h *herd) walk(s *scheduler.Setup) scheduler.Step {
	place, pace := scheduler.Writes(s, h.place), scheduler.ReadsResource(s, h.pace)
	return s.EachTile(func(t scheduler.Tile) {
		for i := range place.In(t) {
			place.In(t)[i].X += *pace
		}
	})
}

// show opens a paused world in a tab. After stop, the test may use the world again.
func show(t *testing.T, w *store.World, options inspect.Options, systems ...scheduler.System) (b tab, stop func()) {
	b = openTab(t)
	s, err := scheduler.New(w, scheduler.Options{Workers: 1}, systems...)
	check.OK(t, err)
	options.Paused, options.Rate, options.Log = true, 60, io.Discard
	in, err := inspect.Serve(s, options)
	check.OK(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer s.Close()
		for ctx.Err() == nil {
			if err := s.Step(1); err != nil {
				t.Error(err)
				return
			}
		}
	}()
	stop = func() {
		cancel()
		in.Close()
		<-done
	}
	t.Cleanup(stop)
	b.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(in.URL()))
	b.awaitText("#status", "paused")
	return b, stop
}

func TestSelectingAndEditing(t *testing.T) {
	h := newHerd()
	b, stop := show(t, h.world, inspect.Options{Edit: true}, h.systems...)
	b.awaitPicture(0)
	at := b.middleOfOrange()
	b.do(chromedp.MouseClickXY(at.X+3, at.Y-3))
	b.await(query("#selected")+".value", "37v1")
	b.awaitField("herd.position X", "7")
	b.awaitField("herd.position Y", "3")

	b.enter(field("herd.rank"), "256")
	b.awaitText("#toast", `herd.rank: "256" does not fit uint8: expected a whole number from 0 to 255`)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.awaitField("herd.rank", "2")
	b.enter(field("herd.position Y"), "4.50")
	b.awaitField("herd.position Y", "4.5")
	b.click("#resources summary")
	b.enter(field("herd.pace"), "3.0")
	b.awaitField("herd.pace", "3")
	b.click("#step")
	b.awaitField("herd.position X", "10")

	stop()
	place, _ := h.place.Get(1<<32 | 37)
	check.Equal(t, "the edited Y", place.Y, 4.5)
	b.awaitText("#status", "disconnected")
}

func TestPanningAndZoomingKeepClicksTrue(t *testing.T) {
	h := newHerd()
	b, _ := show(t, h.world, inspect.Options{}, h.systems...)
	b.awaitPicture(0)
	from := b.middleOfOrange()
	to := spot{from.X - 120, from.Y - 90}
	b.do(chromedp.DragAndDropXY(from.X, from.Y, to.X, to.Y, 3),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseWheel, to.X-40, to.Y, func(p *input.DispatchMouseEventParams) {
			p.DeltaX, p.DeltaY = 1, -math.Ln2/0.002 // a zero would be left out
		}))
	// Zooming in by two, about a point 40 pixels to its left, has moved it 40 to the right.
	to.X += 40
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if at := b.middleOfOrange(); math.Hypot(at.X-to.X, at.Y-to.Y) < 3 {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("the entity is drawn at %v, want %v", at, to)
		}
	}
	check.Equal(t, "the selection after a drag", eval[string](b, query("#selected")+".value"), "")
	b.do(chromedp.MouseClickXY(to.X, to.Y))
	b.awaitField("herd.rank", "2")
	check.Equal(t, "it is read-only", eval[bool](b, query(field("herd.rank"))+".readOnly"), true)
}

func TestSteppingAndGoingBack(t *testing.T) {
	h := newHerd()
	b, _ := show(t, h.world, inspect.Options{History: 3}, h.systems...)
	b.enter("#selected", "0v1")
	b.awaitField("herd.position X", "0")
	at := func(frame int) {
		t.Helper()
		b.awaitText("#frame", strconv.Itoa(frame))
		b.awaitField("herd.position X", strconv.Itoa(frame))
		b.awaitPicture(frame)
	}
	for range 4 {
		b.click("#step")
	}
	b.do(chromedp.KeyEvent(kb.ArrowRight))
	at(5)
	b.await(query("#tiers .system .note")+"?.textContent.startsWith('worst')", "true")
	b.click("#back")
	at(4)
	b.awaitText("#reach", "1 back")

	start := eval[spot](b, "(({left, top}) => ({X: left + 1, Y: top + 2}))("+query("#timeline")+".getBoundingClientRect())")
	b.do(chromedp.MouseClickXY(start.X, start.Y))
	at(2)
	b.await(query("#back")+".disabled", "true")

	b.click("#play")
	b.await(query("#picture")+".dataset.frame > 10", "true")
	b.awaitText("#status", "running")
	b.click("#play")
	b.awaitText("#status", "paused")
	b.awaitField("herd.position X", eval[string](b, query("#frame")+".textContent.replace(',', '')"))
	check.Equal(t, "there is no notice", eval[bool](b, query("#notice")+".hidden"), true)
}

func TestTablesLeadToFilteredPages(t *testing.T) {
	h := newHerd()
	stray := store.Register[struct{}](h.world, "herd.stray")
	h.world.SpawnBatch(60, stray.Of(struct{}{}))
	b, _ := show(t, h.world, inspect.Options{}, h.systems...)
	b.click("#tab-tables")
	b.click("#table-list .card:nth-child(2)")
	b.awaitText("#entity-pager span", "1–50 of 60")
	b.click("#entity-pager .next")
	b.awaitText("#entity-list b", "150v1")
	b.click("#entity-list .card")
	b.awaitText("#values .line", "herd.stray")
	b.click("#filter [data-is=with]")
	b.awaitText("#entity-pager span", "1–50 of 100")
}

func TestALatticesCellsAndAgentsCanBeSelected(t *testing.T) {
	w, shape := store.NewWorld(), lattice.Shape{Width: 200, Height: 100}
	soil, err := lattice.Register(w, "farm.soil", shape, uint8(0))
	check.OK(t, err)
	homes := store.Register[lattice.Cell](w, "farm.home")
	_, err = lattice.NewBoard(homes, shape)
	check.OK(t, err)
	cell := shape.Cell(lattice.Point{X: 150, Y: 20})
	soil.Set(cell, 2)
	w.Spawn(homes.Of(cell - 1))
	w.Spawn(homes.Of(cell))

	b, stop := show(t, w, inspect.Options{Edit: true})
	b.awaitPicture(0)
	at := b.middleOfOrange()
	b.do(chromedp.MouseClickXY(at.X, at.Y))
	b.await(query("#selected")+".value", "1v1")
	b.enter(field("farm.soil Cells[4150]"), "3")
	b.await(query("#legend")+".textContent", "0123")
	stop()
	check.Equal(t, "the cell", soil.Get(cell), 3)
}

func TestNamesAndValuesStayText(t *testing.T) {
	const markup = `<img/src=x/onerror=alert(1)>"'`
	h := newHerd()
	store.Register[string](h.world, "herd."+markup).Add(1<<32, markup)
	store.RegisterResource(h.world, "herd.count"+markup, 0)
	h.systems[0].Name = markup
	b, _ := show(t, h.world, inspect.Options{Title: markup}, h.systems...)
	b.awaitText("#title", markup)
	b.awaitText("#tiers b", markup)
	b.awaitText("#resources summary", "herd.count"+markup)
	b.awaitText("#plots .card:nth-child(2) span", "herd.count"+markup)
	b.click("#tab-tables")
	b.awaitText("#table-list .card:nth-child(2) .chip", "herd."+markup)
	b.click("#table-list .card:nth-child(2)")
	b.awaitText("#entity-pager span", "1–1 of 1")
	b.click("#entity-list .card")
	b.await(query("#values input")+"?.value", markup)
	check.Equal(t, "the images", eval[int](b, "document.images.length"), 1)
	check.Equal(t, "all comes from the server", eval[bool](b, "performance.getEntriesByType('resource').every(r => r.name.startsWith(location.href))"), true)
}
