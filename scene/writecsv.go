package scene

import (
	"errors"
	"io"
)

func (s *Scene) writeCSV(w io.Writer) error {
	spans, err := s.spans()
	if err != nil {
		return &Error{Err: err}
	}
	if len(spans) == 0 {
		return &Error{Err: errors.New("the world has no component that a table has a column for; see motion.Register")}
	}
	rows := rowWriter{spans: spans}
	_, err = s.writeEntities(w, rows.appendHeader(nil), func(b []byte, l *layout, _, row int) ([]byte, string, error) {
		if len(l.columns) == 0 {
			return nil, "", errors.New("it has no components, and an empty row is no entity")
		}
		return rows.append(b, l.entities[row])
	})
	return err
}
