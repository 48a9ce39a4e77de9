package inspect_test

import (
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/inspect"
	"github.com/swath-ecs/swath/internal/check"
)

func TestOnlyThePagesOwnRequestsAreAnswered(t *testing.T) {
	const token = "0123456789abcdef"
	c := newModel(t, 1).paused(t, 1, inspect.Options{Token: token, Hosts: []string{"sim.example"}})
	for _, test := range []struct {
		url, origin string
		status      int
	}{
		{"localhost:7/TOKEN/", "", 200},
		{"127.0.0.1:7/TOKEN/main.js", "", 200},
		{"[::1]:7/TOKEN/api/state", "http://[::1]:7", 200},
		{"SIM.example/debug/swath/TOKEN/api/state", "", 200},
		{"192.0.2.1:7/TOKEN/api/state", "", 200},
		{"localhost:7/TOKEN", "", 302},
		{"localhost:7/", "", 403},
		{"localhost:7/api/state", "", 403},
		{"localhost:7/TOKEN0/api/state", "", 403},
		{"localhost:7/0123456789abcde/main.js", "", 403},
		{"other.example:7/TOKEN/", "", 403},
		{"localhost.other.example/TOKEN/api/state", "", 403},
		{"192.0.2.2:7/TOKEN/api/state", "", 403},
		{"localhost:7/TOKEN/api/state", "http://other.example", 403},
		{"localhost:7/TOKEN/api/state", "http://localhost:8", 403},
		{"localhost:7/TOKEN/api/state", "null", 403},
		{"localhost:7/TOKEN/../handler.go", "", 404},
	} {
		// The request goes straight to the handler, as if it had come in at this address.
		ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.ParseIP("192.0.2.1"), Port: 7})
		r := httptest.NewRequestWithContext(ctx, "GET", "http://"+strings.Replace(test.url, "TOKEN", token, 1), nil)
		r.Header.Set("Origin", test.origin)
		if w := c.send(r); w.Code != test.status || w.Code == 403 && strings.Contains(w.Body.String(), token) {
			t.Errorf("%s from %q: %d %.80s; want %d", test.url, test.origin, w.Code, w.Body, test.status)
		}
	}
}

func TestBadRequestsNameTheirFault(t *testing.T) {
	c := newModel(t, 3).paused(t, 1, inspect.Options{})
	for _, test := range []struct {
		line   string
		status int
		words  string
	}{
		{"GET tabels", 404, `did you mean "tables"`},
		{"GET step", 405, "takes POST"},
		{"GET entities?limt=3", 400, `did you mean "limit"`},
		{"GET entities?limit=501", 400, "from 1 to 500"},
		{"GET entities?limit=1&limit=2", 400, "given twice"},
		{"GET entities?with=test.plcae", 404, `did you mean "test.place"`},
		{"GET entities?without=test.elapsed", 400, "is a resource"},
		{"GET entities?with=test.kind&without=test.kind", 400, "both needs and excludes"},
		{"GET entities?" + strings.Repeat("&with=test.kind", 257), 400, "at most 256"},
		{"GET entities?with=%zz", 400, "the query"},
		{"GET entities?with=" + strings.Repeat("x", 1<<16), 414, "over 65536 bytes"},
		{"GET entity", 400, `"entity" is missing`},
		{"GET entity?entity=7", 400, "such as 7v2"},
		{"GET entity?entity=99v1", 404, "99v1 is not alive"},
		{"GET value?type=test.place", 400, "give an entity"},
		{"GET value?type=test.place&entity=0v1&path=Z", 400, `no field "Z"`},
		{"GET picture", 400, "needs a position"},
		{"GET picture?position=test.kind", 400, "is no position"},
		{"GET picture?position=test.place&colour=test.place+W", 400, "is no colour"},
		{"GET picture?lattice=test.elapsed", 400, "is no lattice"},
		{"GET picture?position=test.place&x0=1&x1=1&y1=2", 400, "is empty"},
		{"GET picture?position=test.place&x0=NaN", 400, "x0 is"},
		{"GET picture?position=test.place&limit=99999999", 400, "limit is"},
		{"POST rate?rate=1e-9", 400, "0 for no limit"},
		{"POST seek?frame=-1", 400, "frame is"},
		{`POST step {"frames": 1.5}`, 400, "whole number"},
		{`POST step {"frames": null}`, 400, "expected a string"},
		{`POST step {"frames"`, 400, "no JSON object"},
		{"POST step " + strings.Repeat(" ", 1<<17), 413, "over 65536 bytes"},
		{"POST edit?type=test.kind&entity=0v1&value=1", 403, "Options.Edit"},
	} {
		c.refuses(test.line, test.status, test.words)
	}
	check.Equal(t, "the frame", c.state("GET state").Frame, 0)
	check.Equal(t, "editable", call[listing](c, "GET value?type=test.elapsed").Rows[0].Editable, false)
}

func TestBadOptionsAreErrors(t *testing.T) {
	m := newModel(t, 0)
	for words, options := range map[string]inspect.Options{
		"a history of -1":    {History: -1},
		"a history of 70000": {History: 70000},
		"a rate of NaN":      {Rate: math.NaN()},
		"at least 16":        {Token: "short"},
		"localhost:7070":     {Address: "http://localhost:7070"},
		"invalid port":       {Address: "70000"},
	} {
		_, err := inspect.Serve(m.scheduler, options)
		check.Error(t, err, "inspect: ", words)
	}
	m.world.SpawnBatch(4_000_000, m.place.Of(vec{}))
	_, err := inspect.New(m.scheduler, inspect.Options{History: 1 << 16})
	check.Error(t, err, "keep at most")
	m.scheduler.Close()
	_, err = inspect.New(m.scheduler, inspect.Options{})
	check.Error(t, err, "closed")
}

func TestServeListensOnLoopbackUntilTheSchedulerCloses(t *testing.T) {
	m := newModel(t, 200_000)
	var log strings.Builder
	in, err := inspect.Serve(m.scheduler, inspect.Options{Address: ":0", Log: &log, Paused: true})
	check.OK(t, err)
	check.Equal(t, "the log", log.String(), "inspector: "+in.URL()+"\n")
	page, err := url.Parse(in.URL())
	check.OK(t, err)
	check.Equal(t, "the host", page.Hostname(), "127.0.0.1")
	done := make(chan error)
	go func() { done <- m.run(3) }()

	// This browser asks for more than a socket holds, and reads the first byte alone.
	stuck, err := net.Dial("tcp", page.Host)
	check.OK(t, err)
	defer stuck.Close()
	fmt.Fprint(stuck, strings.Repeat("GET "+page.Path+"api/picture?position=test.place&colour=test.kind&limit=500000 HTTP/1.1\r\nHost: localhost\r\n\r\n", 8))
	_, err = io.ReadFull(stuck, make([]byte, 1))
	check.OK(t, err)

	response, err := http.Post(in.URL()+"api/resume", "", nil)
	check.OK(t, err)
	response.Body.Close()
	check.Equal(t, "the status", response.StatusCode, http.StatusOK)
	check.OK(t, <-done)
	m.scheduler.Close()
	_, err = io.Copy(io.Discard, stuck) // which ends only if the server hangs up
	t.Log("the stuck connection ended with", err)
}
