package journal

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
)

var errDamaged = errors.New("a record is damaged")

// A reader walks the records of one file. It reports io.EOF for a last one that
// is not whole, since its writer was killed or is still at work.
type reader struct {
	r            *bufio.Reader
	offset, size int64
	buffer       []byte
}

// take returns the next n bytes, which last until the next call.
func (r *reader) take(n int64) ([]byte, error) {
	if n > r.size-r.offset {
		return nil, io.EOF
	}
	r.offset += n
	r.buffer = slices.Grow(r.buffer[:0], int(n))[:n]
	_, err := io.ReadFull(r.r, r.buffer)
	return r.buffer, err
}

func (r *reader) next() (body []byte, crc uint32, err error) {
	frame, err := r.take(frameSize)
	if err != nil {
		return nil, 0, err
	}
	size, crc := order.Uint32(frame), order.Uint32(frame[4:])
	// A power cut can leave zeros, which would pass the check.
	if size == 0 || size > MaxOutcome+labelSize {
		return nil, 0, errDamaged
	}
	if body, err = r.take(int64(size)); err == nil && crc32.Checksum(body, castagnoli) != crc {
		err = errDamaged
	}
	return body, crc, err
}

func (r *reader) readHeader(h *Header) error {
	line, err := r.take(int64(len(magic + version)))
	if err != nil {
		return err
	}
	switch found, ok := strings.CutPrefix(string(line), magic); {
	case !ok:
		return errDamaged
	case found != version:
		return fmt.Errorf("the file has version %q, and this program reads version %s", strings.TrimSpace(found), strings.TrimSpace(version))
	}
	text, _, err := r.next()
	if err != nil {
		return err
	}
	if json.Unmarshal(text, h) != nil || h.Shard.Index < 1 || h.Shard.Index > h.Shard.Count {
		return errDamaged
	}
	return nil
}
