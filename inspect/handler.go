package inspect

import (
	"bytes"
	"context"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/swath-ecs/swath/internal/suggest"
)

// The bounds on requests.
const (
	maxRequests     = 32 // at once
	maxRequestBytes = 64 << 10
	patience        = 10 * time.Second // for each of reading one, its turn, and writing the answer
)

//go:embed page
var page embed.FS

var pageTypes = map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

// The policy lets the page load only its own files, and makes it an error to turn text into markup.
var headers = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	"Cache-Control":          "no-store",
	"Referrer-Policy":        "same-origin",
	"X-Content-Type-Options": "nosniff",
}

// A failure is an error with a status. Any other error is that of a bad request.
type failure struct {
	status  int
	message string
}

func (f failure) Error() string { return f.message }

func failf(status int, format string, args ...any) error {
	return failure{status, fmt.Sprintf(format, args...)}
}

// ServeHTTP serves the page and the API, at any path that has the token as one of its parts.
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range headers {
		w.Header().Set(name, value)
	}
	// A host's own ResponseWriter may have no deadlines, and then its server's apply.
	deadlines := http.NewResponseController(w)
	_ = deadlines.SetWriteDeadline(time.Now().Add(3 * patience))
	if r.ContentLength != 0 {
		_ = deadlines.SetReadDeadline(time.Now().Add(patience))
	}
	if err := in.serve(w, r); err != nil {
		f, ok := errors.AsType[failure](err)
		if !ok {
			f.status = http.StatusBadRequest
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(f.status)
		_ = json.NewEncoder(w).Encode(map[string]string{"error": err.Error()}) // the browser may have gone
	}
}

func (in *Inspector) serve(w http.ResponseWriter, r *http.Request) error {
	if err := in.checkSource(r); err != nil {
		return err
	}
	parts := strings.Split(r.URL.Path, "/")
	at := slices.IndexFunc(parts, func(part string) bool { return subtle.ConstantTimeCompare([]byte(part), []byte(in.options.Token)) == 1 })
	switch {
	case at < 0:
		return failf(http.StatusForbidden, "the URL has no token, or a wrong one; use the one that the program has printed")
	case at == len(parts)-1:
		w.Header().Set("Location", in.options.Token+"/") // relative, since the host may have stripped a prefix
		w.WriteHeader(http.StatusFound)
		return nil
	}
	rest := strings.Join(parts[at+1:], "/")
	if name, ok := strings.CutPrefix(rest, "api/"); ok {
		return in.serveCall(w, r, name)
	}
	if rest == "" {
		rest = "index.html"
	}
	file, err := page.ReadFile("page/" + rest)
	if err != nil {
		return failf(http.StatusNotFound, "there is no file %q", rest)
	}
	w.Header().Set("Content-Type", pageTypes[path.Ext(rest)]+"; charset=utf-8")
	_, _ = w.Write(file)
	return nil
}

// checkSource refuses another site's page, even if that site's name has been pointed at this machine.
func (in *Inspector) checkSource(r *http.Request) error {
	name := (&url.URL{Host: r.Host}).Hostname()
	ip := net.ParseIP(name)
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	named := func(host string) bool { return strings.EqualFold(host, name) }
	if known := named("localhost") || ip.IsLoopback() || local != nil && local.IP.Equal(ip); !known && !slices.ContainsFunc(in.options.Hosts, named) {
		return failf(http.StatusForbidden, "the inspector does not answer to the host %q; use an IP address, or see Options.Hosts", name)
	}
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host {
		return failf(http.StatusForbidden, "the inspector does not answer pages from %q", origin)
	}
	return nil
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (in *Inspector) serveCall(w http.ResponseWriter, r *http.Request, name string) error {
	e, ok := endpoints[name]
	switch {
	case !ok:
		return failf(http.StatusNotFound, "the API has no %q%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(endpoints))))
	case r.Method != e.method:
		w.Header().Set("Allow", e.method)
		return failf(http.StatusMethodNotAllowed, "api/%s takes %s, not %s", name, e.method, r.Method)
	case len(r.URL.RawQuery) > maxRequestBytes:
		return failf(http.StatusRequestURITooLong, "the query is over %d bytes", maxRequestBytes)
	}
	select {
	case in.seats <- struct{}{}:
		defer func() { <-in.seats }()
	default:
		return failf(http.StatusTooManyRequests, "%d requests are being answered already", maxRequests)
	}
	c, err := newCall(w, r)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	c.ctx, c.lane = ctx, e.lane
	answer, err := e.answer(in, c)
	if err != nil {
		return err
	}
	body := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(body)
	body.Reset()
	start := time.Now()
	if p, ok := answer.(*pictureAnswer); ok {
		p.develop()
		defer films.Put(p.film)
	}
	if err := json.NewEncoder(body).Encode(answer); err != nil {
		return failf(http.StatusInternalServerError, "%v", err)
	}
	if c.competes {
		in.queue.charge(c.lane, time.Since(start)) // this core may be one that the workers want
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", fmt.Sprint(body.Len()))
	_, _ = w.Write(body.Bytes())
	return nil
}
