package inspect

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// An Inspector serves the page and the API for one scheduler's world. It ends when that
// scheduler closes. Its methods may be called from any goroutine, except for Wait.
type Inspector struct {
	options Options
	queue   *queue
	seats   chan struct{} // one for each request that is being answered
	server  *http.Server  // nil unless it listens itself
	origin  string        // likewise
	closing sync.Once

	// The rest belongs to the goroutine that steps.
	scheduler *scheduler.Scheduler
	detach    func()
	world     *store.World
	clock     store.Resource[scheduler.Clock]
	control   control
	history   history
	costs     costs
	plots     plots
	revision  uint64 // counts frames, rewinds and edits
	notice    string // the last thing that went wrong
}

// New attaches an inspector to s, between frames, in place of any other [scheduler.Monitor].
// The host serves it under any path that ends in a slash, and appends [Inspector.URL] to that.
//
// It fails if an option is out of range, or if there is no room for the history.
func New(s *scheduler.Scheduler, options Options) (*Inspector, error) {
	if err := options.check(); err != nil {
		return nil, fmt.Errorf("inspect: %w", err)
	}
	options.Token = cmp.Or(options.Token, rand.Text())
	options.Title = cmp.Or(options.Title, filepath.Base(os.Args[0]))
	options.Hosts = slices.Clone(options.Hosts)
	in := &Inspector{
		options: options, queue: newQueue(), seats: make(chan struct{}, maxRequests),
		scheduler: s, world: s.World(), clock: scheduler.ClockOf(s.World()),
		control: control{paused: options.Paused, rate: options.Rate},
	}
	if err := in.history.open(in.world, options.History); err != nil {
		return nil, fmt.Errorf("inspect: %w", err)
	}
	detach, err := s.Attach(scheduler.Monitor{Attend: in.attend, Wake: in.queue.wake, Begin: in.begin, End: in.end, Close: in.release})
	if err != nil {
		in.release()
		return nil, err
	}
	in.detach = detach
	return in, nil
}

// Serve is [New] with a server of its own, at [Options.Address]. It prints the URL of the page.
func Serve(s *scheduler.Scheduler, options Options) (*Inspector, error) {
	host, port, err := hostAndPort(options.Address)
	if err != nil {
		return nil, fmt.Errorf("inspect: %w", err)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("inspect: %w", err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	if bound.IP.IsUnspecified() {
		host = "localhost"
	}
	options.Hosts = append(slices.Clip(options.Hosts), host)
	in, err := New(s, options)
	if err != nil {
		listener.Close()
		return nil, err
	}
	in.origin = "http://" + net.JoinHostPort(host, strconv.Itoa(bound.Port))
	in.server = &http.Server{Handler: in, ReadHeaderTimeout: patience, IdleTimeout: time.Minute, MaxHeaderBytes: maxRequestBytes}
	go in.server.Serve(listener) //nolint:errcheck // it fails only when the inspector closes
	fmt.Fprintln(cmp.Or[io.Writer](options.Log, os.Stderr), "inspector:", in.URL())
	return in, nil
}

// URL returns the address of the page, which holds the token. After [New] that is just its path, "/TOKEN/".
func (in *Inspector) URL() string { return in.origin + "/" + in.options.Token + "/" }

// Wait keeps the page working when there are no more frames to run, or one has failed. It takes the
// place of Step, and returns when ctx ends or the inspector closes, with the world at its latest frame.
func (in *Inspector) Wait(ctx context.Context) {
	in.control.finished = true
	defer func() { in.control.finished = false }()
	for ctx.Err() == nil && !in.queue.closed.Load() {
		in.attend()
		select {
		case <-in.queue.wake:
		case <-ctx.Done():
		}
	}
	in.catchUp()
}

// Close ends the inspector and its server, and lets a paused frame go. The scheduler's Close calls it.
// A program that stops when a context ends should add context.AfterFunc(ctx, in.Close).
func (in *Inspector) Close() {
	in.closing.Do(func() {
		in.queue.close()
		if in.server == nil {
			return
		}
		// The answer to the run's last step may be on its way.
		ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
		defer cancel()
		if in.server.Shutdown(ctx) != nil {
			in.server.Close()
		}
	})
}

// release is Close on the goroutine that steps.
func (in *Inspector) release() {
	in.Close()
	in.history.close()
}

func (in *Inspector) frame() uint64 { return in.clock.Get().Frame }
