package scene

import (
	"errors"
	"fmt"
	"io"

	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/scene/internal/jsoncodec"
	"github.com/swath-ecs/swath/store"
)

const flushBytes = 64 << 10

func (s *Scene) writeJSON(w io.Writer) error {
	b, err := s.settingsJSON()
	if err != nil {
		return err
	}
	b = append(b, ",\n  \"entities\": ["...)
	n, err := s.writeEntities(w, b, func(b []byte, l *layout, i, row int) ([]byte, string, error) {
		return l.append(appendIndent(b, i), row)
	})
	if err == nil {
		_, err = w.Write(append(appendEnd(nil, n), "\n}\n"...))
	}
	return err
}

// settingsJSON returns all of the scene but its entities, as an unclosed object.
func (s *Scene) settingsJSON() ([]byte, error) {
	if s.loaded == nil && len(s.Systems) > 0 {
		return nil, &Error{Path: "systems", Err: errors.New("only those that a Loader read can be written; save a Scene without Systems")}
	}
	b := fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"dt\": ", version)
	b, err := jsoncodec.AppendFloat(b, s.Dt, 64)
	if err == nil && s.Dt <= 0 {
		err = errors.New("must be greater than zero")
	}
	if err != nil {
		return nil, &Error{Path: "dt", Err: err}
	}
	b = fmt.Appendf(b, ",\n  \"seed\": %d,\n  \"precision\": %q,\n  \"systems\": [", s.World.Seed(), s.Precision)
	for i, system := range s.systems {
		b = append(appendIndent(b, i), system...)
	}
	return appendEnd(b, len(s.systems)), nil
}

// A speller appends entity i, which is a row of a run. With an error it
// returns the key at fault, if one is.
type speller func(b []byte, l *layout, i, row int) (_ []byte, key string, err error)

// writeEntities writes b and then every entity, and returns their number.
func (s *Scene) writeEntities(w io.Writer, b []byte, spell speller) (n int, err error) {
	for l, row := range s.merged {
		var key string
		if err = l.check(s.World, row); err == nil {
			b, key, err = spell(b, l, n, row)
		}
		if err != nil {
			return n, s.entityError(n, l.entities[row], key, err)
		}
		if n++; len(b) >= flushBytes {
			if _, err := w.Write(b); err != nil {
				return n, err
			}
			b = b[:0]
		}
	}
	_, err = w.Write(b)
	return n, err
}

// appendIndent begins element i of a list.
func appendIndent(b []byte, i int) []byte {
	if i > 0 {
		b = append(b, ',')
	}
	return append(b, "\n    "...)
}

// appendEnd ends a list of n elements.
func appendEnd(b []byte, n int) []byte {
	if n > 0 {
		b = append(b, "\n  "...)
	}
	return append(b, ']')
}

func (s *Scene) entityError(i int, e store.Entity, key string, err error) error {
	path, who := fmt.Sprintf("entities[%d]", i), e.String()
	if key != "" {
		path += "." + key
	}
	if names, ok := store.Find[string](s.World.View(), "scene.name"); ok {
		if name, ok := names.Get(e); ok {
			who = jsonread.Quote(name)
		}
	}
	return &Error{Path: path, Err: fmt.Errorf("cannot write entity %s: %w", who, err)}
}

// A layout is how the rows of one run are written.
type layout struct {
	entities []store.Entity
	columns  []column
	err      error // why they cannot be
}

type column struct {
	*component
	values store.Column
	label  []byte // what comes before the value
	tag    bool
}

func (s *Scene) layoutOf(rows store.Rows) *layout {
	l := &layout{entities: rows.Entities()}
	known := make(map[*store.Type]bool)
	for i := range s.components {
		c := &s.components[i]
		if t := c.typ; rows.Has(t) {
			var label []byte
			if len(l.columns) > 0 {
				label = []byte(", ")
			}
			if label, l.err = jsoncodec.AppendString(label, c.key); l.err != nil {
				return l
			}
			l.columns, known[t] = append(l.columns, column{c, t.Read(rows), append(label, ": "...), c.isTag()}), true
		}
	}
	for _, t := range s.World.ComponentsOf(l.entities[0]) {
		if !known[t] && !t.Transient() {
			l.err = fmt.Errorf("its component %q has no key; see scene.RegisterComponent", t.Name())
		}
	}
	return l
}

// check returns the reason why a row cannot be written as text, if any.
func (l *layout) check(w *store.World, row int) error {
	if l.err == nil && !w.Enabled(l.entities[row]) {
		return errors.New("it is disabled, which only a snapshot can express")
	}
	return l.err
}

// append appends a row as JSON, on the terms of a speller.
func (l *layout) append(b []byte, row int) (_ []byte, key string, err error) {
	b = append(b, '{')
	for _, c := range l.columns {
		if b = append(b, c.label...); c.tag {
			b = append(b, "true"...)
		} else if b, err = c.codec.Append(b, c.values.At(row)); err != nil {
			return nil, c.key, err
		}
	}
	return append(b, '}'), "", nil
}
