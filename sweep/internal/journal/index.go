package journal

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
)

// maxOpen bounds the files that an index keeps open.
const maxOpen = 256

// An Index knows where in a folder the outcome of each trial is.
type Index struct {
	Files   []File
	Damaged []string // the files with a record that fails its check; the rest of each is ignored
	Differ  []int    // the trials that were done more than once, with different outcomes

	entries []entry
	open    map[int32]*os.File
	buffer  []byte
}

// A File is one that has a whole header.
type File struct {
	Path string
	Header
}

type entry struct {
	offset    int64 // of the record's body
	size, crc uint32
	file      int32
	state     State
	unended   uint8 // how often the trial was started and came to no end
}

// Scan reads the files of a folder, which need not exist. It shows each header to
// accept, which may refuse the folder with an error, or have the file's records skipped.
func Scan(folder string, trials int, accept func(File) (read bool, err error)) (*Index, error) {
	x := &Index{entries: make([]entry, trials), open: make(map[int32]*os.File)}
	names, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, name := range names {
		if filepath.Ext(name.Name()) != extension {
			continue
		}
		if err := x.scanFile(filepath.Join(folder, name.Name()), accept); err != nil {
			return nil, err
		}
	}
	slices.Sort(x.Differ)
	x.Differ = slices.Compact(x.Differ)
	return x, nil
}

func (x *Index) scanFile(path string, accept func(File) (bool, error)) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // its writer could not begin it, and has taken it back
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	r := reader{r: bufio.NewReaderSize(file, 1<<16), size: info.Size()}
	found := File{Path: path}
	if err = r.readHeader(&found.Header); err == nil {
		var read bool
		if read, err = accept(found); err != nil {
			return err
		}
		x.Files = append(x.Files, found)
		for read && err == nil {
			err = x.readRecord(&r)
		}
	}
	switch {
	case errors.Is(err, errDamaged):
		x.Damaged = append(x.Damaged, path)
	case err != nil && !errors.Is(err, io.EOF):
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (x *Index) readRecord(r *reader) error {
	body, crc, err := r.next()
	if err != nil {
		return err
	}
	if len(body) < labelSize {
		return errDamaged
	}
	state, trial := State(body[0]), order.Uint32(body[1:])
	if state > Done || trial >= uint32(len(x.entries)) {
		return errDamaged
	}
	e := &x.entries[trial]
	switch {
	case state != Started:
		e.unended = max(e.unended, 1) - 1
	case e.unended < math.MaxUint8:
		e.unended++
	}
	switch {
	case e.state == Done && state == Done && e.crc != crc:
		x.Differ = append(x.Differ, int(trial))
	case e.state != Done && state >= e.state:
		*e = entry{r.offset - int64(len(body)), uint32(len(body)), crc, int32(len(x.Files) - 1), state, e.unended}
	}
	return nil
}

// State returns how far a trial has come.
func (x *Index) State(trial int) State { return x.entries[trial].state }

// Unended returns how often a trial has been started without coming to an end.
func (x *Index) Unended(trial int) int { return int(x.entries[trial].unended) }

// FileOf returns the file that holds the outcome of a trial.
func (x *Index) FileOf(trial int) *File { return &x.Files[x.entries[trial].file] }

// Read returns the outcome of a trial that is done or has failed. It lasts until the next call.
func (x *Index) Read(trial int) ([]byte, error) {
	e := x.entries[trial]
	file, err := x.file(e.file)
	if err != nil {
		return nil, err
	}
	x.buffer = slices.Grow(x.buffer[:0], int(e.size))[:e.size]
	if _, err = file.ReadAt(x.buffer, e.offset); err == nil && crc32.Checksum(x.buffer, castagnoli) != e.crc {
		err = errDamaged
	}
	if err != nil {
		return nil, fmt.Errorf("trial %d in %s: %w", trial, file.Name(), err)
	}
	return x.buffer[labelSize:], nil
}

func (x *Index) file(i int32) (*os.File, error) {
	if file := x.open[i]; file != nil {
		return file, nil
	}
	if len(x.open) == maxOpen {
		x.Close()
	}
	file, err := os.Open(x.Files[i].Path)
	if err == nil {
		x.open[i] = file
	}
	return file, err
}

// Close closes the files that Read has opened.
func (x *Index) Close() {
	for _, file := range x.open {
		file.Close()
	}
	clear(x.open)
}
