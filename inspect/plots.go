package inspect

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/swath-ecs/swath/inspect/internal/picture"
	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/store"
)

const (
	maxSeries     = 64
	seriesPerType = 16
	maxSamples    = 512
	// A fast run is sampled only so often, so that a plot spans some seconds and costs little.
	samplePeriod = 40 * time.Millisecond
)

// plots are the recent values of the numbers in resources, and of the count of entities.
type plots struct {
	series    []series
	sampledAt time.Time
}

type series struct {
	ID     string   `json:"id"`
	Frames []uint64 `json:"frames"`
	Values samples  `json:"values"`
}

// samples are written with null for what JSON cannot hold.
type samples []float64

func (s samples) MarshalJSON() ([]byte, error) {
	b := []byte{'['}
	for i, x := range s {
		if i > 0 {
			b = append(b, ',')
		}
		if math.IsNaN(x) || math.IsInf(x, 0) {
			b = append(b, "null"...)
		} else {
			b = strconv.AppendFloat(b, x, 'g', -1, 64)
		}
	}
	return append(b, ']'), nil
}

// sample takes the values at a frame, if they are due or always.
func (p *plots) sample(w *store.World, frame uint64, always bool) {
	now := time.Now()
	if !always && now.Sub(p.sampledAt) < samplePeriod {
		return
	}
	old := p.series
	p.series, p.sampledAt = make([]series, 0, len(old)), now
	add := func(id string, value float64) {
		s := series{ID: id}
		if i := slices.IndexFunc(old, func(s series) bool { return s.ID == id }); i >= 0 {
			s = old[i]
		}
		p.series = append(p.series, s.with(frame, value))
	}
	add("entities", float64(w.Len()))
	for _, t := range w.Resources() {
		if _, _, isField := lattice.Inspect(t); isField || isSwaths(t) {
			continue
		}
		numbers := picture.Numbers(t.GoType())
		for _, m := range numbers[:min(len(numbers), seriesPerType, maxSeries-len(p.series))] {
			add(picture.ID(t.Name(), m.Path), m.Of(t.ReadOne(0).At(0)))
		}
	}
}

// with adds a sample, and drops those that a rewind has made the future.
func (s series) with(frame uint64, value float64) series {
	end, _ := slices.BinarySearch(s.Frames, frame)
	start := max(end+1-maxSamples, 0)
	return series{s.ID, append(s.Frames[start:end], frame), append(s.Values[start:end], value)}
}

func (p *plots) clone() []series {
	all := make([]series, len(p.series))
	for i, s := range p.series {
		all[i] = series{s.ID, slices.Clone(s.Frames), slices.Clone(s.Values)}
	}
	return all
}

// isSwaths reports whether t is part of Swath's workings, as the clock and a neighbour list's record are.
func isSwaths(t *store.Type) bool {
	return strings.HasPrefix(t.Name(), "swath.") || gotype.Of(reflect.PointerTo(t.GoType())).IsHandle()
}
