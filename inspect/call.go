package inspect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/swath-ecs/swath/inspect/internal/values"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/store"
)

// An endpoint is one call of the API. Its function runs on the handler's
// goroutine, and reaches the world only through [Inspector.between].
type endpoint struct {
	method string
	lane   lane
	answer func(*Inspector, *call) (any, error)
}

var endpoints = map[string]endpoint{
	"state":    {http.MethodGet, urgentLane, (*Inspector).getState},
	"world":    {http.MethodGet, readingLane, (*Inspector).getWorld},
	"tables":   {http.MethodGet, readingLane, (*Inspector).getTables},
	"entities": {http.MethodGet, readingLane, (*Inspector).getEntities},
	"entity":   {http.MethodGet, readingLane, (*Inspector).getEntity},
	"value":    {http.MethodGet, readingLane, (*Inspector).getValue},
	"plots":    {http.MethodGet, readingLane, (*Inspector).getPlots},
	"schedule": {http.MethodGet, readingLane, (*Inspector).getSchedule},
	"picture":  {http.MethodGet, drawingLane, (*Inspector).getPicture},
	"pick":     {http.MethodGet, drawingLane, (*Inspector).getPick},
	"edit":     {http.MethodPost, urgentLane, (*Inspector).postEdit},
	"pause":    {http.MethodPost, urgentLane, (*Inspector).postPause},
	"resume":   {http.MethodPost, urgentLane, (*Inspector).postResume},
	"step":     {http.MethodPost, urgentLane, (*Inspector).postStep},
	"seek":     {http.MethodPost, urgentLane, (*Inspector).postSeek},
	"rate":     {http.MethodPost, urgentLane, (*Inspector).postRate},
}

// A call is the parameters of a request. Its methods read them, and keep the first error.
type call struct {
	ctx      context.Context
	params   url.Values
	known    []string // the names that have been asked for
	err      error
	lane     lane
	competes bool // frames were running when it had its turn
}

// newCall takes the parameters from the query, and from a body that is a JSON object.
func newCall(w http.ResponseWriter, r *http.Request) (*call, error) {
	params, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, fmt.Errorf("the query: %w", err)
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, failf(http.StatusRequestEntityTooLarge, "the body is over %d bytes", maxRequestBytes)
	}
	var members map[string]json.RawMessage
	if err == nil && len(body) > 0 {
		err = json.Unmarshal(body, &members)
	}
	if err != nil {
		return nil, fmt.Errorf("the body is no JSON object: %w", err)
	}
	for name, raw := range members {
		text := string(raw)
		if c := raw[0]; c == '{' || c == '[' || c == 'n' || c == '"' && json.Unmarshal(raw, &text) != nil {
			return nil, fmt.Errorf("%q is %.40s; expected a string, a number or a boolean", name, raw)
		}
		params.Add(name, text)
	}
	return &call{params: params}, nil
}

// between has do called between frames, if the parameters were right, and returns its answer.
func (in *Inspector) between(c *call, do func() (any, error)) (answer any, err error) {
	for _, name := range slices.Sorted(maps.Keys(c.params)) {
		if !slices.Contains(c.known, name) {
			return nil, fmt.Errorf("there is no parameter %q%s", name, suggest.Hint(name, c.known))
		}
	}
	if c.err != nil {
		return nil, c.err
	}
	err = in.queue.submit(c.ctx, c.lane, func() (err error) {
		c.competes = !in.idle()
		answer, err = do()
		return err
	})
	return answer, err
}

func (c *call) failf(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

func (c *call) require(names ...string) {
	for _, name := range names {
		if !c.params.Has(name) {
			c.failf("the parameter %q is missing", name)
		}
	}
}

func (c *call) list(name string) []string {
	c.known = append(c.known, name)
	return c.params[name]
}

func (c *call) text(name string) string {
	if len(c.list(name)) > 1 {
		c.failf("the parameter %q is given twice", name)
	}
	return c.params.Get(name)
}

func integer[N int | int64](c *call, name string, absent, least, most N) N {
	text := c.text(name)
	if !c.params.Has(name) {
		return absent
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < int64(least) || n > int64(most) {
		c.failf("%s is %.40q; expected a whole number from %d to %d", name, text, least, most)
	}
	return N(n)
}

// number returns a parameter, or zero if it is absent.
func (c *call) number(name string, least, most float64) float64 {
	text := c.text(name)
	x, err := strconv.ParseFloat(text, 64)
	if c.params.Has(name) && (err != nil || !(x >= least && x <= most)) {
		c.failf("%s is %.40q; expected a number from %v to %v", name, text, least, most)
	}
	return x
}

// entity returns a parameter, or zero if it is absent.
func (c *call) entity(name string) store.Entity {
	text := c.text(name)
	e, err := values.ParseEntity(text)
	if c.params.Has(name) && err != nil {
		c.failf("%s is %.40q; %w", name, text, err)
	}
	return e
}
