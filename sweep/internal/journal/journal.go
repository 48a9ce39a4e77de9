// Package journal keeps the outcomes of trials in a folder.
//
// Each process appends to a file of its own, which nothing ever rewrites. So no
// lock is needed, not even on a shared file system, and a process that is killed
// can spoil only its own last record.
//
// A file is the line "swath trials 1", and then records. A record is the length
// and the CRC-32C of its body, each in four little-endian bytes, and then the body.
// The first body is a [Header] in JSON. Each other one is a [State] in a byte, the trial's
// number in four, and then what the sweep has to say about the trial.
package journal

import (
	"encoding/binary"
	"hash/crc32"
)

const (
	magic     = "swath trials "
	version   = "1\n"
	extension = ".trials"

	frameSize = 8 // a record's length and CRC
	labelSize = 5 // a body's state and trial

	// MaxOutcome bounds the bytes of one trial.
	MaxOutcome = 1 << 30
)

var (
	order      = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// A State says how far a trial has come. Of several records, the one with the highest counts.
type State uint8

// The states.
const (
	Missing State = iota // in a record, the trial was given up in good order
	Started
	Failed
	Done
)

// A Header says what a file's trials belong to.
type Header struct {
	Plan   map[string]string `json:"plan"`
	Trials int               `json:"trials"`
	Build  Build             `json:"build"`
	Shard  Shard             `json:"shard"`
}

// A Build identifies a program.
type Build struct {
	SHA256 string `json:"sha256"`
	Info   string `json:"info"` // as "go version -m" prints it
}

// A Shard is every Count'th trial. Its Index counts from one.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// Whole is the shard that has every trial.
var Whole = Shard{1, 1}

// ShardOf returns the index of the trial's shard, among so many.
func ShardOf(trial, count int) int { return trial%count + 1 }

// AppendRecord appends a record about a trial.
func AppendRecord(b []byte, state State, trial int, outcome []byte) []byte {
	start := len(b)
	b = append(b, make([]byte, frameSize)...)
	b = order.AppendUint32(append(b, byte(state)), uint32(trial))
	b = append(b, outcome...)
	seal(b[start:])
	return b
}

// seal fills in the length and the CRC of a record.
func seal(record []byte) {
	body := record[frameSize:]
	order.PutUint32(record, uint32(len(body)))
	order.PutUint32(record[4:], crc32.Checksum(body, castagnoli))
}
