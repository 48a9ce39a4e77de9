package delta

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
)

// The errors of a [Replica] about a delta wrap one of these.
var (
	// ErrOrder is for a delta that comes late, twice, or before one that it builds on.
	// A network that loses or reorders causes these, and a later delta makes up for them.
	ErrOrder = errors.New("out of order")
	// ErrCorrupt is for a delta that is cut or damaged, and for other data.
	ErrCorrupt = errors.New("damaged")
	// ErrLimit is for a delta that is over [Options.MaxBytes], or too large for any replica.
	ErrLimit = errors.New("over the limit")
	// ErrMismatch is for a sound delta that does not fit the replica: it has another version of
	// the format, a type that the replica lacks or that differs, another feed, or the slot of a local entity.
	ErrMismatch = errors.New("does not fit the replica")
)

const (
	magic         = "SWD"
	formatVersion = 1
	prefixSize    = len(magic) + 1 + 4 // up to and with the length
	checkSize     = 4
	maxSize       = math.MaxInt32
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func refusal(kind error, format string, args ...any) error {
	return fmt.Errorf("delta: %w: %w", kind, fmt.Errorf(format, args...))
}

// beginFrame appends the prefix, which endFrame completes.
func beginFrame(b []byte) []byte {
	return append(append(b, magic...), formatVersion, 0, 0, 0, 0)
}

// endFrame completes the delta that begins at start.
func endFrame(b []byte, start int) ([]byte, error) {
	size := len(b) - start
	if size > maxSize-checkSize {
		return b[:start], refusal(ErrLimit, "a delta cannot have more than %d bytes; filter the feed", maxSize)
	}
	binary.LittleEndian.PutUint32(b[start+prefixSize-4:], uint32(size+checkSize))
	return binary.LittleEndian.AppendUint32(b, crc32.Checksum(b[start:], castagnoli)), nil
}

// frameSize returns the length that a delta's prefix gives.
func frameSize(data []byte, limit int) (int, error) {
	if len(data) < prefixSize {
		return 0, refusal(ErrCorrupt, "it is cut after %d bytes", len(data))
	}
	switch size := binary.LittleEndian.Uint32(data[prefixSize-4:]); {
	case string(data[:len(magic)]) != magic:
		return 0, refusal(ErrCorrupt, "it does not begin with %q", magic)
	case data[len(magic)] != formatVersion:
		return 0, refusal(ErrMismatch, "it has version %d of the format, and this program reads version %d", data[len(magic)], formatVersion)
	case int64(size) > int64(limit):
		return 0, refusal(ErrLimit, "it has %d bytes, and MaxBytes is %d", size, limit)
	case int(size) < prefixSize+checkSize:
		return 0, refusal(ErrCorrupt, "it claims to have only %d bytes", size)
	default:
		return int(size), nil
	}
}

// openFrame returns what is between a delta's prefix and its check.
func openFrame(data []byte, limit int) ([]byte, error) {
	size, err := frameSize(data, limit)
	switch {
	case err != nil:
		return nil, err
	case len(data) != size:
		return nil, refusal(ErrCorrupt, "it has %d bytes, but should have %d", len(data), size)
	case crc32.Checksum(data[:size-checkSize], castagnoli) != binary.LittleEndian.Uint32(data[size-checkSize:]):
		return nil, refusal(ErrCorrupt, "its checksum is wrong")
	}
	return data[prefixSize : size-checkSize], nil
}
