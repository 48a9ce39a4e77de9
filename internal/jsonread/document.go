package jsonread

import "github.com/swath-ecs/swath/internal/textfile"

// A Document is a JSON text that can be read in any order.
type Document struct {
	data     []byte
	maxDepth int
}

// Read calls decode with the document in data, which is UTF-8 or UTF-16, and
// the members of the object that it holds. It returns the failure, if any.
//
// The syntax of a list is checked as it is read, so decode must read them all.
func Read(data []byte, maxDepth int, decode func(*Document, []Field)) *Fault {
	data, err := textfile.Decode(data, "")
	if err != nil {
		return faultAfter(data, err)
	}
	d := &Document{data, maxDepth}
	failed := try(func() {
		t := d.at(0)
		fields := t.fields()
		t.end()
		decode(d, fields)
	})
	if failed != nil {
		return d.explain(failed)
	}
	return nil
}

// ReadValue calls decode with the one value in data, which is valid UTF-8, and
// returns the failure, if any.
func ReadValue(data []byte, maxDepth int, decode func(Reader)) error {
	t := &text{data: data, maxDepth: maxDepth}
	if failed := try(func() { decode(t); t.end() }); failed != nil {
		return failed.err
	}
	return nil
}

func (d *Document) at(offset int) *text {
	return &text{data: d.data, pos: offset, maxDepth: d.maxDepth}
}

// At returns a reader of the value at the offset.
func (d *Document) At(offset int) Reader { return d.at(offset) }

// A Field is a member of an object, found but not yet read.
type Field struct {
	Key       string
	KeyOffset int
	Offset    int // of the value
	Len       int // the number of elements, if the value is a list

	// The brackets of a list and the commas that divide it into chunks.
	cuts []int
}

// Fields returns the members of the object at the offset. A key may appear once.
func (d *Document) Fields(offset int) []Field { return d.at(offset).fields() }

func (t *text) fields() []Field {
	var fields []Field
	seen := make(map[string]bool)
	for i := 0; t.Member(i); i++ {
		f := Field{KeyOffset: t.Offset()}
		f.Key = string(t.Key())
		if seen[f.Key] {
			Duplicate(f.KeyOffset, f.Key)
		}
		seen[f.Key] = true
		if f.Offset = t.Offset(); t.Peek() == List {
			f.Len, f.cuts = t.skim()
		} else {
			Skip(t)
		}
		fields = append(fields, f)
	}
	return fields
}

// Line returns the key or value at the offset on one line, spelt as in the document.
func (d *Document) Line(offset int) []byte {
	end := d.at(offset)
	Skip(end)
	var line []byte
	for t := d.at(offset); t.Offset() < end.pos; {
		start, c := t.pos, t.next()
		if c == '"' {
			t.quoted()
		} else {
			t.pos++
		}
		line = append(line, d.data[start:t.pos]...)
		if c == ',' || c == ':' {
			line = append(line, ' ')
		}
	}
	return line
}
