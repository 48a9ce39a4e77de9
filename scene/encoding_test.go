package scene_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scene"
)

func TestTablesAreReadInTheNamedEncoding(t *testing.T) {
	for _, c := range []struct{ encoding, text, want string }{
		{"windows-1250", "name\n\xa3\xf3d\x9f", "Łódź"},
		{"Latin1", "name\n\xc3\xa9", "Ã©"},
		{"shift_jis", "name\n\x83\x7c\x83\x5c", "ポソ"},
		{"utf-16be", toUTF16("\u3000name\n星", binary.BigEndian), "星"},
		// A byte order mark overrides the option.
		{"koi8-r", "\ufeffname\né", "é"},
		{"koi8-r", toUTF16("\ufeffname\né", binary.LittleEndian), "é"},
		// A replacement character that the file really holds is no fault.
		{"", "\ufeff\ufeffname\n\ufffd", "\ufffd"},
		{"", toUTF16("name\n\ufffd😀\ufffd", binary.BigEndian), "\ufffd😀\ufffd"},
		{"gb18030", "name\n\x84\x31\xa4\x37", "\ufffd"},
	} {
		s, err := scene.NewLoader(scene.Options{Encoding: c.encoding}).Parse("t.csv", []byte(c.text))
		check.OK(t, err)
		if got := column(s.World, s.Name); !slices.Equal(got, []string{c.want}) || len(s.Source.Warnings) > 0 {
			t.Errorf("%q in %q: got %q with the warnings %v, want %q", c.text, c.encoding, got, s.Source.Warnings, c.want)
		}
	}
}

func TestUndecodableTablesAreRefusedAtTheFault(t *testing.T) {
	for _, c := range []struct{ encoding, text, want string }{
		{"", "name\na\x81", "t.csv:2:2: invalid UTF-8; save the file in that encoding, or name its own with the Encoding option"},
		{"", "name\n\ufffd\xe9", "t.csv:2:2: invalid UTF-8"},
		{"", "\ufeffname\n\xe9", "t.csv:2:1: invalid UTF-8"},
		{"", toUTF16("name\n\ufffd", binary.LittleEndian) + "\x00\xd8", "t.csv:2:2: invalid UTF-16LE"},
		{"", "n\x00\x00\x00", "UTF-32"},
		{"utf-8", "name\n\xe9", "t.csv:2:1: invalid utf-8"},
		{"shift_jis", "name\n\x83\x7c\x83", "t.csv:2:2: invalid shift_jis"},
		{"klingon", "name\na", `unknown encoding "klingon"`},
	} {
		_, err := scene.NewLoader(scene.Options{Encoding: c.encoding}).Parse("t.csv", []byte(c.text))
		check.Error(t, err, c.want)
	}
}
