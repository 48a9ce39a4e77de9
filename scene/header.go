package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/scene/internal/csvtext"
)

// A binding is where one table has one component.
type binding struct {
	span
	cell    cell
	columns []int // for each of the span's names its place in a row, or absent
}

const absent = -1

// maxListed keeps a wide table from filling the screen with its columns.
const maxListed = 12

// maxLabels bounds the columns of row labels, each of which costs a pass over the rows.
const maxLabels = 4

// A slot is one column of one span.
type slot struct{ span, lane int }

// slotsOf maps the folded names that a header may use to their slots.
func slotsOf(spans []span) map[string]slot {
	slots := make(map[string]slot)
	for i, s := range spans {
		for lane, name := range s.names {
			if s.key == "position" || s.key == "velocity" {
				slots[s.key+"xyz"[lane:lane+1]] = slot{i, lane}
			}
			folded, _ := csvtext.Fold(name)
			slots[folded] = slot{i, lane}
		}
	}
	return slots
}

func columnNames(spans []span) (names []string) {
	for _, s := range spans {
		names = append(names, s.names...)
	}
	return names
}

// bind matches a table's header to the spans, and returns those that it has.
func bind(t *csvtext.Table, spans []span, slots map[string]slot) ([]binding, *csvtext.Fault) {
	bindings := make([]binding, len(spans))
	for i, s := range spans {
		bindings[i] = binding{s, s.newCell(), slices.Repeat([]int{absent}, len(s.names))}
	}
	var unknown, withUnits []csvtext.Cell
	t.Numeric = make([]bool, len(t.Header))
	labels, leading := labelColumns(t)
	for i, h := range t.Header {
		folded, unit := csvtext.Fold(string(h.Text))
		at, ok := slots[folded]
		if !ok {
			if i >= leading && !isTrailing(t.Header, i) {
				unknown = append(unknown, h)
			}
			continue
		}
		b := &bindings[at.span]
		if first := b.columns[at.lane]; first != absent {
			return nil, csvtext.Faultf(h.Offset, "columns %d and %d are both %q; rename or delete one", first+1, i+1, b.names[at.lane])
		}
		if b.columns[at.lane], t.Numeric[i] = i, b.bits != 0; unit != "" {
			withUnits = append(withUnits, h)
		}
	}
	if name := bindings[slots["name"].span].columns; name[0] == absent && len(labels) > 0 {
		name[0], labels = labels[0], labels[1:]
	}
	for _, i := range labels {
		t.Warnings = append(t.Warnings, csvtext.Faultf(t.Header[i].Offset, "skipped the row labels in column %d, since another column has the names", i+1))
	}

	var unused []string
	for _, b := range bindings {
		for lane, column := range b.columns {
			if column == absent {
				unused = append(unused, b.names[lane])
			}
		}
	}
	bindings = slices.DeleteFunc(bindings, func(b binding) bool { return slices.Max(b.columns) == absent })
	for _, b := range bindings {
		if fault := b.checkWhole(t.Header, unknown); fault != nil {
			return nil, fault
		}
	}
	if len(unknown) > 0 {
		t.Warnings = append(t.Warnings, csvtext.Faultf(unknown[0].Offset, "skipped %s: %s",
			csvtext.Count(len(unknown), "unknown column"), listColumns(unknown, unused)))
	}
	if len(withUnits) > 0 {
		t.Warnings = append(t.Warnings, csvtext.Faultf(withUnits[0].Offset, "units are not converted: %s", listColumns(withUnits, nil)))
	}
	if len(t.Header) > 2 && string(t.Header[0].Text) == recordColumns[0] && string(t.Header[2].Text) == recordColumns[2] {
		t.Warnings = append(t.Warnings, csvtext.Faultf(t.Header[0].Offset, "this is a recording, and every row of every frame becomes an entity"))
	}
	return bindings, nil
}

// labelColumns returns the columns that lead a table with the row labels of
// pandas or R, and how many there are with those that only number the rows.
func labelColumns(t *csvtext.Table) (labels []int, n int) {
	for ; n < len(t.Header); n++ {
		// A blank heading gets a name when pandas or readr has read the file.
		folded, _ := csvtext.Fold(string(t.Header[n].Text))
		if folded != "" && folded != "...1" && !strings.HasPrefix(folded, "unnamed:0") || n == maxLabels {
			break
		}
		if t.HasWords(n) {
			labels = append(labels, n)
		}
	}
	return labels, n
}

// isTrailing reports whether column i is what a trailing separator leaves.
func isTrailing(header []csvtext.Cell, i int) bool {
	return len(header[i].Text) == 0 && (i == len(header)-1 || len(header[i+1].Text) == 0)
}

// checkWhole requires every column of a vector but a last one for z.
func (b *binding) checkWhole(header, unknown []csvtext.Cell) *csvtext.Fault {
	lane := slices.Index(b.columns, absent)
	if lane < 0 || lane == 2 && len(b.columns) == 3 {
		return nil
	}
	at := header[slices.Max(b.columns)]
	message := fmt.Sprintf("there is a column %s but no %q", jsonread.Quote(at.Text), b.names[lane])
	if len(unknown) > 0 {
		message += "; unknown: " + listColumns(unknown, b.names[lane:lane+1])
	}
	return &csvtext.Fault{Offset: at.Offset, Err: errors.New(message)}
}

// listColumns names columns, each with the wanted name that it may be meant for.
func listColumns(columns []csvtext.Cell, wanted []string) string {
	var hinted, plain []string
	for _, c := range columns {
		if near := nearestColumn(string(c.Text), wanted); near != "" {
			hinted = append(hinted, fmt.Sprintf("%s (did you mean %q?)", jsonread.Quote(c.Text), near))
		} else {
			plain = append(plain, jsonread.Quote(c.Text))
		}
	}
	all := slices.Concat(hinted, plain)
	if len(all) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(all[:maxListed], ", "), len(all)-maxListed)
	}
	return strings.Join(all, ", ")
}

// nearestColumn is stricter than suggest.Nearest alone, to which any letter is
// near x and "frame" is near "name". It also knows "m" and "mass_kg" for "mass".
func nearestColumn(name string, wanted []string) string {
	name, _ = csvtext.Fold(name)
	var near []string
	sameStart := ""
	for _, w := range wanted {
		switch folded, _ := csvtext.Fold(w); {
		case len(w) <= 2:
			if strings.Contains(name, w[len(w)-1:]) {
				near = append(near, w)
			}
		case suggest.IsTypo(name, folded):
			near = append(near, w)
		case name == "m" && w == "mass", len(name) > 2 && strings.HasPrefix(folded, name), strings.HasPrefix(name, folded):
			sameStart = cmp.Or(sameStart, w)
		}
	}
	return cmp.Or(suggest.Nearest(name, near), sameStart)
}
