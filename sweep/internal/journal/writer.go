package journal

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"
)

// syncInterval bounds the work that a power cut can undo.
const syncInterval = 2 * time.Second

// A Writer appends to a new file. It is safe for concurrent use.
type Writer struct {
	file  *os.File
	dirty atomic.Bool // some records are not synced
	quit  chan struct{}
	syncs sync.WaitGroup

	mu  sync.Mutex // guards err, and keeps records whole
	err error
}

// Create begins a file in the folder, which must exist.
func Create(folder string, h Header) (*Writer, error) {
	text, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	// The names sort by age, and differ even if two machines' clocks agree.
	name := fmt.Sprintf("%s-%d-of-%d-%.10s%s", time.Now().UTC().Format("20060102-150405.000000"), h.Shard.Index, h.Shard.Count, rand.Text(), extension)
	file, err := os.OpenFile(filepath.Join(folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	w := &Writer{file: file, quit: make(chan struct{})}
	w.syncs.Go(w.syncNowAndThen)
	record := append(make([]byte, frameSize), text...)
	seal(record)
	if w.Write(append([]byte(magic+version), record...)) != nil {
		err := w.Close()
		os.Remove(file.Name())
		return nil, err
	}
	return w, nil
}

// Write hands whole records to the operating system, where they outlive the
// process. After an error it writes no more, since a record may be torn.
func (w *Writer) Write(records []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil {
		_, w.err = w.file.Write(records)
		w.dirty.Store(true)
	}
	return w.err
}

func (w *Writer) syncNowAndThen() {
	for ticks := time.Tick(syncInterval); ; {
		select {
		case <-ticks:
			w.sync()
		case <-w.quit:
			return
		}
	}
}

func (w *Writer) sync() {
	if !w.dirty.Swap(false) {
		return
	}
	// A file server may report a full disk only now.
	err := w.file.Sync()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.err = cmp.Or(w.err, err)
}

// Close syncs and closes the file, and returns the first error that the writer has met.
func (w *Writer) Close() error {
	close(w.quit)
	w.syncs.Wait()
	w.sync()
	return cmp.Or(w.err, w.file.Close())
}
