package inspect

import (
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/swath-ecs/swath/inspect/internal/picture"
	"github.com/swath-ecs/swath/inspect/internal/values"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

type typeInfo struct {
	Name       string     `json:"name"`
	Role       store.Role `json:"role"`
	Type       string     `json:"type"`
	Transient  bool       `json:"transient,omitempty"`
	Switchable bool       `json:"switchable,omitempty"`
}

func describeTypes(types []*store.Type) []typeInfo {
	infos := make([]typeInfo, len(types))
	for i, t := range types {
		infos[i] = typeInfo{t.Name(), t.Role(), values.TypeName(t.GoType()), t.Transient(), t.Switchable()}
	}
	return infos
}

func namesOf(types []*store.Type) []string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.Name()
	}
	return names
}

func (in *Inspector) getWorld(c *call) (any, error) {
	type answer struct {
		Components []typeInfo `json:"components"`
		Resources  []typeInfo `json:"resources"`
		picture.Choices
	}
	return in.between(c, func() (any, error) {
		return answer{describeTypes(in.world.Components()), describeTypes(in.world.Resources()), picture.ChoicesOf(in.world.View())}, nil
	})
}

// A span is the page of a list that a call asks for.
type span struct{ offset, limit int }

func (c *call) span() span {
	return span{integer(c, "offset", 0, 0, math.MaxInt32), integer(c, "limit", 50, 1, 500)}
}

func (s span) within(n int) (lo, hi int) {
	lo = min(s.offset, n)
	return lo, lo + min(s.limit, n-lo)
}

func (in *Inspector) getTables(c *call) (any, error) {
	type size struct {
		Entities int   `json:"entities"`
		Disabled int   `json:"disabled"`
		Used     int64 `json:"used_bytes"`
		Reserved int64 `json:"reserved_bytes"`
	}
	type table struct {
		Components []string `json:"components"`
		size
	}
	type answer struct {
		size
		Total  int     `json:"total"`
		Tables []table `json:"tables"`
	}
	span := c.span()
	return in.between(c, func() (any, error) {
		stats, tables := in.world.Stats(), in.world.TableInfos()
		slices.SortStableFunc(tables, func(a, b store.TableInfo) int { return b.Len - a.Len })
		a := answer{size{stats.Entities, stats.Disabled, stats.UsedBytes, stats.ReservedBytes}, len(tables), []table{}}
		lo, hi := span.within(len(tables))
		for _, t := range tables[lo:hi] {
			a.Tables = append(a.Tables, table{namesOf(t.Components), size{t.Len, t.Disabled, t.UsedBytes, t.ReservedBytes}})
		}
		return a, nil
	})
}

// A filter names the components that entities must and must not have.
type filter struct{ with, without []string }

const maxFilter = 256

func (c *call) filter() filter {
	f := filter{c.list("with"), c.list("without")}
	if n := len(f.with) + len(f.without); n > maxFilter {
		c.failf("a filter of %d components; want at most %d", n, maxFilter)
	} else if i := slices.IndexFunc(f.with, func(name string) bool { return slices.Contains(f.without, name) }); i >= 0 {
		c.failf("the filter both needs and excludes %q", f.with[i])
	}
	return f
}

func (f filter) terms(in *Inspector) (terms []store.Term, err error) {
	for i, name := range slices.Concat(f.with, f.without) {
		t, err := in.lookUp(name)
		if err != nil {
			return nil, err
		}
		if role := t.Role(); role == store.RoleResource || role == store.RoleManyToMany {
			return nil, fmt.Errorf("%q is a %s; a filter takes components", name, role)
		}
		if i < len(f.with) {
			terms = append(terms, store.With(t))
		} else {
			terms = append(terms, store.Without(t))
		}
	}
	return terms, nil
}

func (in *Inspector) lookUp(name string) (*store.Type, error) {
	if t := in.world.Lookup(name); t != nil {
		return t, nil
	}
	known := namesOf(append(in.world.Components(), in.world.Resources()...))
	return nil, failf(http.StatusNotFound, "there is no component or resource %.200q%s", name, suggest.Hint(name, known))
}

func (in *Inspector) getEntities(c *call) (any, error) {
	type entity struct {
		ID   string `json:"id"`
		Text string `json:"text"`
	}
	type answer struct {
		Total    int      `json:"total"`
		Entities []entity `json:"entities"`
	}
	filter, span := c.filter(), c.span()
	return in.between(c, func() (any, error) {
		terms, err := filter.terms(in)
		if err != nil {
			return nil, err
		}
		q := in.world.View().Query(append(terms, store.IncludeDisabled())...)
		a := answer{q.Len(), []entity{}}
		for i, end := span.within(a.Total); i < end; i++ {
			e := q.At(i)
			a.Entities = append(a.Entities, entity{e.String(), values.Cut(in.world.Describe(e))})
		}
		return a, nil
	})
}

func (in *Inspector) getPlots(c *call) (any, error) {
	return in.between(c, func() (any, error) {
		if in.idle() || in.plots.series == nil {
			in.plots.sample(in.world, in.frame(), true)
		}
		return map[string][]series{"series": in.plots.clone()}, nil
	})
}

func (in *Inspector) getSchedule(c *call) (any, error) {
	type answer struct {
		Plan    scheduler.Plan `json:"plan"`
		Workers int            `json:"workers"`
		Frame   cost           `json:"frame"`
		Times   []cost         `json:"times"`
	}
	return in.between(c, func() (any, error) {
		return answer{in.scheduler.Plan(), in.scheduler.Workers(), in.costs.frame, append([]cost{}, in.costs.systems...)}, nil
	})
}
